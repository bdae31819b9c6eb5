package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// judgingFlags say how logs are judged where there is no target.
type judgingFlags struct{ profile, client, level string }

func (f *judgingFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.profile, "profile", "strict", "judge by the rules of the provider with this `NAME`, or in this .yaml file")
	flags.StringVar(&f.client, "client", string(client.Codex), "how the client finds a tool: `codex`, flat or bare")
	flags.StringVar(&f.level, "level", string(judge.Codex), "apply the rules up to this `LEVEL`: core, codex or hardened")
}

func (f *judgingFlags) setting() (judge.Setting, error) {
	profile, badProfile := provider.Find(f.profile)
	model, badClient := client.Named(f.client)
	level, badLevel := judge.LevelNamed(f.level)
	return judge.Setting{Profile: profile, Client: model, Level: level}, errors.Join(badProfile, badClient, badLevel)
}
