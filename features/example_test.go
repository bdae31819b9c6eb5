package features_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/reference"
)

// toolcert's steps run beside your own, in a godog suite that you own.
func ExampleOptions_Open() {
	target := translators.Handler("my-proxy", func(upstream string) http.Handler {
		return reference.New(reference.Options{Upstream: upstream})
	})
	session, err := features.Options{}.Open(context.Background(), target)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	const feature = `Feature: Mine
  Scenario: A greeting
    When the model answers in text
    Then I print where the request went`
	status := godog.TestSuite{
		ScenarioInitializer: func(steps *godog.ScenarioContext) {
			session.Register(steps)
			steps.Step(`^I print where the request went$`, func(ctx context.Context) {
				fmt.Println(features.Exchanges(ctx)[0].UpstreamRequest.Path)
			})
		},
		Options: &godog.Options{Format: "progress", Output: io.Discard, FeatureContents: []godog.Feature{{Name: "mine.feature", Contents: []byte(feature)}}},
	}.Run()
	fmt.Println(status)
	// Output:
	// /v1/chat/completions
	// 0
}
