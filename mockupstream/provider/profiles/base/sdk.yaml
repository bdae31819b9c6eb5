# What the official SDK requires of any request. Every named provider has these rules.
extends: base/shapes
rules:
  - check: call-shape
    param: "{path}"
    source: github.com/openai/openai-go/v3 v3.105.0
    date: 2026-11-19
