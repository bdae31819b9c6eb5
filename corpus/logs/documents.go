package logs

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
)

// documentName matches the files that people write for other people.
var documentName = regexp.MustCompile(`(?i)^(readme|changelog)(\.txt)?$|\.(md|markdown|rst|adoc)$`)

const onlyQuoted = "a document beside logs, which may only quote an error or a request; name the file to have it judged"

// quotation is an error or a request in a document, or what is said of that document.
type quotation struct {
	path   string
	record Record
	err    error
}

// withoutQuotations passes over the errors and requests in the documents of a folder or an
// archive, if that holds a log too. A whole log inside a document is read like any other.
func withoutQuotations(given string, all Records) Records {
	return func(yield func(Record, error) bool) {
		var held []quotation
		hasLog := false
		for record, err := range all {
			path := pathOf(record, err)
			isLog := err == nil && record.Source.Format != Pasted && record.Source.Format != Request
			_, isPassedOver := errors.AsType[*PassedOver](err)
			inDocument := path != given && documentName.MatchString(filepath.Base(path))
			followsQuotation := len(held) > 0 && held[len(held)-1].path == path
			if inDocument && !isLog && (!isPassedOver || followsQuotation) {
				held = append(held, quotation{path, record, err})
				continue
			}
			hasLog = hasLog || err == nil
			if !yield(record, err) {
				return
			}
		}
		if hasLog {
			held = passedOver(held)
		}
		for _, q := range held {
			if !yield(q.record, q.err) {
				return
			}
		}
	}
}

// passedOver names each document once, in the place of what it holds.
func passedOver(held []quotation) []quotation {
	documents := slices.CompactFunc(held, func(a, b quotation) bool { return a.path == b.path })
	for i, q := range documents {
		documents[i] = quotation{err: &PassedOver{q.path, onlyQuoted}}
	}
	return documents
}

// pathOf is the file that a record or an error is about.
func pathOf(record Record, err error) string {
	passed, isPassedOver := errors.AsType[*PassedOver](err)
	unread, isUnread := errors.AsType[*Error](err)
	switch {
	case isPassedOver:
		return passed.Path
	case isUnread:
		return unread.At.Path
	}
	return record.At.Path
}
