package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
)

const targetHelp = `TARGET is one of:
  (nothing)                  for run and fuzz: the reference translator, in each style
  --translator NAME          a built-in one; see 'toolcert list translators'
  --proxy URL --listen ADDR  a running proxy whose upstream is http://ADDR/v1
  -- COMMAND ARGS...         a proxy to start and stop. {port} and {upstream} in ARGS, and PORT and
                             TOOLCERT_UPSTREAM in its environment, say where to listen and where the mock is.
                             {origin} is {upstream} without its /v1`

// More would only exhaust open files.
const maxJobs = 256

// targetFlags say which translator to judge, and how to talk to it.
type targetFlags struct {
	translator, proxy, listen   string
	model, apiKey               string
	headers                     []string
	profile, client             string
	setup                       string
	reject, noKey               bool
	jobs                        int
	timeout, startTimeout, pace time.Duration

	flags   *pflag.FlagSet
	command []string // set by split
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.flags = pflag.NewFlagSet("target", pflag.ContinueOnError)
	f.flags.StringVar(&f.translator, "translator", "", "judge the built-in translator `NAME`")
	f.flags.StringVar(&f.proxy, "proxy", "", "judge the running proxy at this base `URL`, such as http://127.0.0.1:8317/v1")
	f.flags.StringVar(&f.listen, "listen", "", "the `ADDR` of the mock upstream, such as 127.0.0.1:8787")
	f.flags.StringVar(&f.model, "model", "", "the model to ask for (default \""+play.DefaultModel+"\", or the only one that the proxy lists)")
	f.flags.StringVar(&f.apiKey, "api-key", "", "the `KEY` that the proxy expects (or set TOOLCERT_API_KEY)")
	f.flags.BoolVar(&f.noKey, "no-key", false, "send no key, for a proxy that refuses one that it does not know")
	f.flags.StringVar(&f.setup, "setup", "", "a shell `COMMAND` to run once the proxy listens, with TOOLCERT_PROXY, TOOLCERT_ORIGIN, TOOLCERT_UPSTREAM and TOOLCERT_API_KEY set")
	f.flags.DurationVar(&f.pace, "pace", 0, "the least time between two requests, for a proxy with a rate limit, such as 200ms")
	f.flags.StringArrayVar(&f.headers, "header", nil, "a header to send, as `'Name: value'`; repeatable")
	f.flags.StringVar(&f.profile, "profile", "", "the provider that the mock plays, by name or as a .yaml file; see 'toolcert list profiles' (default \"strict\")")
	f.flags.StringVar(&f.client, "client", string(client.Codex), "how the client finds a tool: codex, flat or bare")
	f.flags.BoolVar(&f.reject, "reject", false, "let the mock send its rejections, and not only record them")
	f.flags.IntVar(&f.jobs, "jobs", runner.DefaultJobs, "how many scenarios or cases run at once")
	f.flags.DurationVar(&f.timeout, "timeout", play.DefaultTimeout, "how long one request may take")
	f.flags.DurationVar(&f.startTimeout, "start-timeout", play.DefaultStartTimeout, "how long COMMAND may take to listen; at least --timeout, if only that is given")
	cmd.Flags().AddFlagSet(f.flags)
}

// split takes the command after "--" off the arguments, and returns the rest.
func (f *targetFlags) split(cmd *cobra.Command, args []string) ([]string, error) {
	// An unset shell variable would make a flag fall back to its default, and judge something else.
	for _, name := range []string{"proxy", "translator", "profile", "model", "level", "reach", "setup"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && strings.Trim(flag.Value.String(), "[] \t") == "" {
			return nil, fmt.Errorf("--%s is empty; if it comes from a variable, is that set?", name)
		}
	}
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		return args, nil
	}
	f.command = args[dash:]
	if len(f.command) == 0 || f.command[0] == "" {
		return nil, errors.New("a command must follow --")
	}
	return args[:dash], nil
}

// require is for the commands whose result would mislead if it were the reference's.
func (f *targetFlags) require(cmd *cobra.Command) error {
	if f.given() {
		return nil
	}
	return fmt.Errorf("%s needs a TARGET: -- COMMAND, --proxy URL --listen ADDR, or for toolcert's own, --translator %s", cmd.Name(), builtin.Reference)
}

// given reports whether a TARGET was named.
func (f *targetFlags) given() bool { return f.translator != "" || f.proxy != "" || f.command != nil }

// neededLevel is the level at which a built-in translator's fault shows, if the default would hide it.
func (f *targetFlags) neededLevel() string {
	if builtin.Level(f.translator) == judge.Hardened {
		return string(judge.Hardened)
	}
	return ""
}

// options checks the flags and turns them into a run's options. Call split first.
func (f *targetFlags) options() (runner.Options, error) {
	key := strings.TrimSpace(cmp.Or(f.apiKey, os.Getenv(play.KeyVariable)))
	options := runner.Options{Jobs: f.jobs, Options: play.Options{
		Reject: f.reject, Model: f.model, APIKey: key, Timeout: f.timeout, StartTimeout: f.startTimeout, Secrets: secrets(),
		NoKey: f.noKey, Setup: f.setup, Pace: f.pace,
	}}
	if !f.flags.Changed("start-timeout") {
		options.StartTimeout = max(f.startTimeout, f.timeout)
	}
	switch {
	case f.jobs < 1 || f.jobs > maxJobs:
		return options, fmt.Errorf("--jobs must be between 1 and %d", maxJobs)
	case f.timeout <= 0 || f.startTimeout <= 0:
		return options, errors.New("a timeout must be more than 0, such as 30s")
	case f.pace < 0:
		return options, errors.New("--pace must be a time such as 200ms")
	case f.noKey && f.apiKey != "":
		return options, errors.New("give one of --no-key and --api-key")
	case !headerValue.MatchString(options.APIKey):
		return options, errors.New("the API key holds a control character")
	}
	var failures [5]error
	options.Header, failures[0] = parseHeaders(f.headers)
	options.Client, failures[1] = client.Named(f.client)
	if f.profile != "" {
		options.Profile, failures[2] = provider.Find(f.profile)
	}
	_, failures[3] = loopback.Address(f.listen)
	failures[4] = f.addTargets(&options)
	return options, cmp.Or(failures[:]...)
}

func (f *targetFlags) addTargets(options *runner.Options) (err error) {
	var target translators.Target
	switch {
	case f.proxy != "" && f.command != nil, f.translator != "" && (f.proxy != "" || f.command != nil):
		return errors.New("give one target: --translator, --proxy, or a command after --")
	case f.proxy != "":
		target, err = translators.URL(f.proxy, f.listen)
	case f.command != nil:
		target = translators.Command(f.command)
		target.Listen = f.listen
	case f.listen != "":
		return errors.New("--listen needs --proxy URL, or a command after --")
	default:
		options.Targets, options.Profile, err = builtin.Targets(cmp.Or(f.translator, builtin.Reference), options.Profile)
		return err
	}
	options.Targets = []translators.Target{target}
	return err
}

var (
	headerName  = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
	headerValue = regexp.MustCompile(`^[^\x00-\x08\x0a-\x1f\x7f]*$`)
)

func parseHeaders(flags []string) (http.Header, error) {
	header := http.Header{}
	for i, flag := range flags {
		name, value, found := strings.Cut(flag, ":")
		if !found || !headerName.MatchString(name) || !headerValue.MatchString(value) {
			return nil, fmt.Errorf("--header number %d is not of the form 'Name: value'", i+1)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}
