package client

import "fmt"

// Model is a way of finding the tool that a returned call names.
type Model string

// The models.
const (
	Codex Model = "codex" // the exact (namespace, name) pair, as every Codex since 0.121
	Flat  Model = "flat"  // the joined name, namespace__name
	Bare  Model = "bare"  // the local name alone
)

// Named returns the model with that name.
func Named(name string) (Model, error) {
	if model := Model(name); model == Codex || model == Flat || model == Bare {
		return model, nil
	}
	return "", fmt.Errorf("unknown client %q: use codex, flat or bare", name)
}
