package main

import "errors"

const (
	exitConforms    = 0
	exitFails       = 1
	exitBadInput    = 2
	exitCouldNotRun = 3
)

// exitError carries an exit code. Any other error is bad usage or input.
type exitError struct {
	code  int
	cause error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// errFails ends a command whose report has already said what does not conform.
var errFails error = &exitError{code: exitFails}

func couldNotRun(cause error) error { return &exitError{exitCouldNotRun, cause} }

func exitCode(err error) int {
	if err == nil {
		return exitConforms
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	return exitBadInput
}
