// Package docs holds the pages on requirements, so that the binary can explain a rule.
package docs

import "embed"

// Requirements has the folder requirements.
//
//go:embed requirements/*.md
var Requirements embed.FS
