package result

import "fmt"

// Tries says how often a question was asked, and how many of the answers gave a finding.
type Tries struct {
	Missed int `json:"missed"`
	Asked  int `json:"asked"`
}

// Occasions says for a reader in which plays or tries the finding was given. It is empty if there is nothing to say.
func (f Finding) Occasions() string {
	if f.Tries.Asked == 0 {
		return f.When
	}
	return fmt.Sprintf("in %d of %d tries", f.Tries.Missed, f.Tries.Asked)
}
