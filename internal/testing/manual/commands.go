package manual

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// mainCommand comes first, since most of the shared flags are its own.
const mainCommand = "run"

// targetHelp begins the last paragraph of several commands' help. The manual has a section in its place.
const targetHelp = "\n\nTARGET is one of:"

func commands(root *cobra.Command) string {
	isMain := func(command *cobra.Command) bool { return command.Name() == mainCommand }
	ordered := slices.Concat(lists.Only(root.Commands(), isMain), lists.Without(root.Commands(), isMain))
	page := commandPage{describedUnder: map[flag]string{}}
	for _, command := range ordered {
		page.addHelp(command)
		page.addFlags(command)
	}
	return page.text.String()
}

type flag struct{ form, meaning string }

type commandPage struct {
	text strings.Builder
	// describedUnder names the first command that has each flag.
	describedUnder map[flag]string
}

func (p *commandPage) addHelp(command *cobra.Command) {
	help, _, _ := strings.Cut(cmp.Or(command.Long, sentence(command.Short)), targetHelp)
	fmt.Fprintf(&p.text, "## %s\n\n", command.Name())
	p.text.WriteString(codeBlock(fmt.Sprintf("toolcert %s\n\n%s\n\nExamples:\n%s", command.Use, strings.TrimSpace(help), command.Example)))
}

// addFlags describes the flags that are new, and only names those that an earlier command has too.
func (p *commandPage) addFlags(command *cobra.Command) {
	var rows [][]string
	var shared []flag
	for _, f := range flagsOf(command) {
		if p.describedUnder[f] != "" {
			shared = append(shared, f)
			continue
		}
		p.describedUnder[f] = command.Name()
		rows = append(rows, []string{code(f.form), f.meaning})
	}
	if len(rows) > 0 {
		p.text.WriteString(table([]string{"Flag", "Meaning"}, rows))
	}
	for _, group := range lists.Group(shared, func(f flag) string { return p.describedUnder[f] }) {
		names := lists.Map(group, func(f flag) string { return strings.Fields(f.form)[0] })
		fmt.Fprintf(&p.text, "As for [%[1]s](#%[1]s): %[2]s.\n\n", p.describedUnder[group[0]], codeList(names))
	}
}

// flagsOf reads the two columns that --help prints.
func flagsOf(command *cobra.Command) []flag {
	var flags []flag
	for line := range strings.Lines(command.Flags().FlagUsages()) {
		form, meaning, _ := strings.Cut(strings.TrimSpace(line), "  ")
		flags = append(flags, flag{form, strings.TrimSpace(meaning)})
	}
	return flags
}
