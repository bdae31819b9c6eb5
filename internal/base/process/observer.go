package process

import (
	"context"
	"io"
)

type observerKey struct{}

// WithObserver asks whoever starts a translator under the context to copy all of
// its output to w, from the first byte on.
func WithObserver(ctx context.Context, w io.Writer) context.Context {
	return context.WithValue(ctx, observerKey{}, w)
}

// Observer returns the writer of WithObserver, or nil.
func Observer(ctx context.Context) io.Writer {
	w, _ := ctx.Value(observerKey{}).(io.Writer)
	return w
}
