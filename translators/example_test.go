package translators_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/translators"
)

// A target is told its upstream when it starts. features.Run does this for you.
func ExampleHandler() {
	target := translators.Handler("my-proxy", func(upstream string) http.Handler {
		fmt.Println("upstream:", upstream)
		return http.NotFoundHandler()
	})
	running, err := target.Start(context.Background(), "http://127.0.0.1:8787/v1")
	if err != nil {
		log.Fatal(err)
	}
	defer running.Stop()
	fmt.Println("on loopback:", strings.HasPrefix(running.URL, "http://127.0.0.1:"))
	// Output:
	// upstream: http://127.0.0.1:8787/v1
	// on loopback: true
}
