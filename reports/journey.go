package reports

import "github.com/toolcert/toolcert/internal/judging/judge"

// stop is a place on a tool's way from the client's request back to the client.
type stop struct {
	Label, Name string
	// Offered is the name that would have been right, where a replayed call or a choice has another.
	Offered string
	// Broken marks the hop that leads to this stop, and Past the stops after it.
	Broken, Past bool
}

// journeyOf is nil for a finding that is about no one tool.
func journeyOf(f judge.Finding) []stop {
	j := f.Journey
	if j == nil {
		return nil
	}
	const offered, called, dispatched = 1, 2, 3
	broken := dispatched
	switch {
	case f.Side == judge.UpstreamSide:
		broken = offered
	case j.Called != "" || j.Dispatched != "":
		// The model called something, so the fault is on the way back.
	case j.Offered == "":
		broken = offered
	default:
		broken = called
	}
	stops := []stop{
		{Label: "Declared", Name: j.Declared}, {Label: "Seen upstream", Name: j.Offered},
		{Label: "Called by the model", Name: j.Called}, {Label: "Dispatched", Name: j.Dispatched},
	}
	if j.Sent != "" {
		stops[offered] = stop{Label: "Sent upstream in its place", Name: j.Sent, Offered: j.Offered}
	}
	for i := range stops {
		stops[i].Broken, stops[i].Past = i == broken, i > broken
	}
	return stops
}
