// Package gauge measures what the judge misses. Its test records right exchanges, spoils the
// translator's two messages in every mechanical way, and has each result judged.
//
// Goals: a mutant that passes has a reason in survivors.yaml; the mutator shares no code with the readers.
//
// Non-goals: faults that take several changes at once, which are those of package faulty.
package gauge
