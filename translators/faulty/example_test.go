package faulty_test

import (
	"fmt"

	"github.com/toolcert/toolcert/translators/faulty"
)

// Each translator says which rule it breaks. Its Handler method builds it.
func ExampleAll() {
	for _, translator := range faulty.All() {
		if translator.Name == "no-restore" {
			fmt.Println(translator.Rule, "at level", translator.Level)
		}
	}
	// Output: name-not-restored at level core
}
