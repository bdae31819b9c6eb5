package main

func (b *bench) commands() error { return nil }
