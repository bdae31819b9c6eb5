package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/playing/budget"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/translators"
)

// A reasoning model on a small machine can take this long.
const modelTimeout = 2 * time.Minute

// endpointFlags are what the commands share that spend the user's money.
type endpointFlags struct {
	model, apiKey string
	headers       []string
	timeout, pace time.Duration
	maxRequests   int
	dryRun        bool
}

func (f *endpointFlags) register(cmd *cobra.Command, maxRequests int) {
	flags := cmd.Flags()
	flags.StringVar(&f.model, "model", "", "the model to ask for")
	flags.StringVar(&f.apiKey, "api-key", "", "the endpoint's `KEY` (or set TOOLCERT_API_KEY); without one, none is sent")
	flags.StringArrayVar(&f.headers, "header", nil, "a header to send, as `'Name: value'`; repeatable")
	flags.DurationVar(&f.timeout, "timeout", modelTimeout, "how long one request may take")
	flags.DurationVar(&f.pace, "pace", 0, "the least time between two requests, such as 2s")
	flags.IntVar(&f.maxRequests, "max-requests", maxRequests, "stop after this many requests, and keep what is known by then")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list what would be asked, and send nothing")
}

// endpoint is where to ask. The flags win over what it holds.
type endpoint struct {
	address, query, model, key string
	header                     http.Header
}

// connect checks the flags, and sends nothing. It returns the base URL without any key that the address held.
func (f *endpointFlags) connect(cmd *cobra.Command, to endpoint) (_ *play.Harness, base string, err error) {
	options := play.Options{
		Model: cmp.Or(strings.TrimSpace(f.model), to.model), APIKey: strings.TrimSpace(cmp.Or(f.apiKey, to.key, os.Getenv(play.KeyVariable))),
		Timeout: f.timeout, Pace: f.pace, Secrets: secrets(),
		Budget: &budget.Budget{Max: f.maxRequests, Waiting: func(wait time.Duration) {
			fmt.Fprintf(cmd.ErrOrStderr(), "The endpoint has a rate limit; waiting %s.\n", wait.Round(time.Second))
		}},
	}
	switch {
	case options.Model == "":
		return nil, "", errors.New("name the model with --model")
	case f.timeout <= 0 || f.pace < 0:
		return nil, "", errors.New("--timeout and --pace must be times such as 30s")
	case f.maxRequests < 1:
		return nil, "", errors.New("--max-requests must be at least 1")
	case !headerValue.MatchString(options.APIKey):
		return nil, "", errors.New("the API key holds a control character")
	}
	if options.Header, err = parseHeaders(f.headers); err != nil {
		return nil, "", err
	}
	for name, values := range to.header {
		if options.Header[name] == nil {
			options.Header[name] = values
		}
	}
	address, query, _ := strings.Cut(to.address, "?")
	if base, err = translators.BaseURL(address); err != nil {
		return nil, "", err
	}
	return play.Connect(strings.TrimSuffix(base+"?"+cmp.Or(query, to.query), "?"), options), base, nil
}

// announce says what will be sent before anything is.
func (f *endpointFlags) announce(cmd *cobra.Command, harness *play.Harness, base, howMany string) {
	verb := "Sending"
	if f.dryRun {
		verb = "A run would send"
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s to %s, for the model %s: %s; at most %d.\n", verb, display.Line(secrets().Mask(base)), display.Line(harness.Model), howMany, f.maxRequests)
}
