package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// again returns a shell command of the given words and this TARGET. In place of
// each key and of the headers' values it has shell variables.
func (f *targetFlags) again(words ...string) string {
	line := []string{display.Shell(words...)}
	f.flags.VisitAll(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case !flag.Changed || flag.Name == "jobs":
		case flag.Name == "api-key":
			line = append(line, `--api-key "$`+play.KeyVariable+`"`)
		case flag.Name == "header":
			for i, header := range f.headers {
				name, _, _ := strings.Cut(header, ":")
				line = append(line, fmt.Sprintf(`--header %s"$%s_%d"`, display.Shell(name+": "), play.HeaderVariable, i+1))
			}
		case flag.Value.Type() == "bool":
			line = append(line, "--"+flag.Name+strings.TrimPrefix("="+value, "=true"))
		case flag.Name == "setup":
			line = append(line, secrets().Shell("--setup", value))
		case flag.Name == "proxy":
			line = append(line, secrets().Shell("--proxy", userInfo.ReplaceAllString(value, "//")))
		default:
			line = append(line, display.Shell("--"+flag.Name, value))
		}
	})
	if f.command != nil {
		line = append(line, "--", secrets().Shell(f.command...))
	}
	return strings.Join(line, " ")
}

// userInfo matches a user and a password in a URL, which toolcert never sends.
var userInfo = regexp.MustCompile(`//[^/]*@`)
