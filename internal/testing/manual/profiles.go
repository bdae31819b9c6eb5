package manual

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

const profileFolder = "mockupstream/provider/profiles/"

// keys are those of a profile's file, or of one of its rules. They are read without a type, so that a new key needs no code here.
type keys = map[string]any

type profileFile struct {
	Summary string
	Rules   []keys
	Others  keys `yaml:",inline"`
}

// unlisted are the keys that a section shows in another way, or leaves to the file: the sources and the provider's wording.
var unlisted = []string{"check", "api", "source", "date", "status", "message", "type", "param", "code", "envelope", "unknown"}

// profiles has a section for each profile, and then one for each file that profiles extend.
func profiles(repository fs.FS) (string, error) {
	paths := lists.Map(provider.All(), func(profile *provider.Profile) string { return profileFolder + profile.Name + ".yaml" })
	for _, pattern := range []string{"base/*.yaml", "base/*/*.yaml"} {
		bases, err := fs.Glob(repository, profileFolder+pattern)
		if err != nil {
			return "", err
		}
		paths = append(paths, bases...)
	}
	var sections strings.Builder
	for _, path := range paths {
		text, err := fs.ReadFile(repository, path)
		if err != nil {
			return "", err
		}
		var file profileFile
		err = yaml.Unmarshal(text, &file)
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		sections.WriteString(file.section(path))
	}
	return sections.String(), nil
}

func (f profileFile) section(path string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(path, profileFolder), ".yaml")
	var text strings.Builder
	fmt.Fprintf(&text, "### [%s](../../%s)\n\n", name, path)
	if f.Summary != "" {
		fmt.Fprintf(&text, "%s.\n\n", f.Summary)
	}
	for _, setting := range settings(f.Others) {
		fmt.Fprintf(&text, "- %s\n", setting)
	}
	for _, rules := range lists.Group(f.Rules, apiOf) {
		fmt.Fprintf(&text, "- **Rules on %s:** %s\n", apiOf(rules[0]), strings.Join(lists.Map(rules, describeRule), ", "))
	}
	return text.String() + "\n"
}

func apiOf(rule keys) string {
	name, named := rule["api"].(string)
	if !named {
		return "every API"
	}
	return name
}

func describeRule(rule keys) string {
	check := code(fmt.Sprint(rule["check"]))
	return strings.TrimSpace(check + " " + describeValue(rule))
}

// settings spells the keys with their values, in the order of the keys. It leaves out those that are unlisted or empty.
func settings(all keys) []string {
	var spelled []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		value := describeValue(all[key])
		if value != "" && !slices.Contains(unlisted, key) {
			spelled = append(spelled, key+": "+value)
		}
	}
	return spelled
}

func describeValue(value any) string {
	switch value := value.(type) {
	case keys:
		spelled := settings(value)
		if len(spelled) == 0 {
			return ""
		}
		return "(" + strings.Join(spelled, "; ") + ")"
	case []any:
		return strings.Join(lists.Map(value, describeValue), ", ")
	case string:
		return code(value)
	default:
		return fmt.Sprint(value)
	}
}
