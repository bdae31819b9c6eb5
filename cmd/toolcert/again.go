package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/toolcert/toolcert/internal/plain"
	"github.com/toolcert/toolcert/internal/play"
)

// again returns a shell command of the given words and this TARGET. In place of
// the key and the headers' values it has shell variables.
func (f *targetFlags) again(words ...string) string {
	line := []string{plain.Shell(words...)}
	f.flags.VisitAll(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case !flag.Changed || flag.Name == "jobs":
		case flag.Name == "api-key":
			line = append(line, `--api-key "$TOOLCERT_API_KEY"`)
		case flag.Name == "header":
			for i, header := range f.headers {
				name, _, _ := strings.Cut(header, ":")
				line = append(line, fmt.Sprintf(`--header %s"$HEADER_%d"`, plain.Shell(name+": "), i+1))
			}
		case flag.Value.Type() == "bool":
			line = append(line, "--"+flag.Name+strings.TrimPrefix("="+value, "=true"))
		case flag.Name == "proxy":
			line = append(line, plain.Shell("--proxy", userInfo.ReplaceAllString(value, "//")))
		default:
			line = append(line, plain.Shell("--"+flag.Name, value))
		}
	})
	if f.command != nil {
		line = append(line, "--")
	}
	for _, word := range f.command {
		line = append(line, f.withoutKey(word))
	}
	return strings.Join(line, " ")
}

var userInfo = regexp.MustCompile(`//[^/]*@`)

func (f *targetFlags) withoutKey(word string) string {
	key := f.key()
	if key == "" || len(key) < play.MinSecretLength && word != key && !strings.HasSuffix(word, "="+key) {
		return plain.Shell(word)
	}
	parts := strings.Split(word, key)
	for i, part := range parts {
		if part != "" || word == "" {
			parts[i] = plain.Shell(part)
		}
	}
	return strings.Join(parts, `"$TOOLCERT_API_KEY"`)
}
