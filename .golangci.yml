version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 25
    misspell:
      # OpenAI's own error text has this spelling.
      ignore-rules: [preceeding]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test joins a few short strings, and += reads better there.
      - {path: _test\.go, linters: [modernize], text: ^stringsbuilder}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/toolcert/toolcert]
