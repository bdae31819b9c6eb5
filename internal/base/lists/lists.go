// Package lists has the few operations on slices that package slices lacks. None changes its input.
package lists

import (
	"cmp"
	"slices"
)

// Map converts each element. It returns nil for no elements.
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(list))
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

// Without leaves out the elements that match.
func Without[T any](list []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), matches)
}

// Distinct sorts the elements, and keeps each once.
func Distinct[T cmp.Ordered](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }

// Group gathers the elements that share a key. Groups and their elements keep the order of the list.
func Group[T any, Key comparable](list []T, keyOf func(T) Key) [][]T {
	var groups [][]T
	places := map[Key]int{}
	for _, element := range list {
		key := keyOf(element)
		if _, seen := places[key]; !seen {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], element)
	}
	return groups
}

// Only keeps the elements that match. It returns nil if none does.
func Only[T any](list []T, matches func(T) bool) []T {
	var kept []T
	for _, element := range list {
		if matches(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// First returns the first element that matches, if one does.
func First[T any](list []T, matches func(T) bool) (first T, found bool) {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i], true
	}
	return first, false
}

// Head is the first n elements, or all if there are fewer.
func Head[T any](list []T, n int) []T { return list[:min(len(list), n)] }
