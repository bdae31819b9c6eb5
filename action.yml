name: toolcert
description: Check that Codex works through a proxy
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: >-
      A shell command that starts the proxy in the foreground. {port} and {upstream}, or $PORT and
      $TOOLCERT_UPSTREAM, say where it listens and where its provider is.
  proxy:
    description: The base URL of a proxy that is already running, in place of command
  listen:
    description: With proxy, the address at which it expects its provider, such as 127.0.0.1:9100
  level:
    description: core, codex or hardened
    default: codex
  reach:
    description: everyday, occasional or other-clients, or several with commas. The default is all.
  baseline:
    description: A file of known failures
  model:
    description: The model to ask the proxy for
  api-key:
    description: The key that the proxy asks of its clients
  args:
    description: More arguments for toolcert run, one a line
  working-directory:
    description: Where the command runs, and what the other paths are relative to
    default: .
  reports:
    description: The directory for result.json, junit.xml and report.html
    default: toolcert-reports

runs:
  using: composite
  steps:
    # setup-go changes PATH for the rest of the job, so it runs only where there is no Go at all.
    - id: go
      shell: bash
      run: command -v go || echo "missing=true" >> "$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing == 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build toolcert
      shell: bash
      env:
        GOTOOLCHAIN: auto
        GOWORK: "off"
        GOFLAGS: -buildvcs=false
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/toolcert/" ./cmd/toolcert

    - name: Judge the proxy
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        IN_COMMAND: ${{ inputs.command }}
        IN_PROXY: ${{ inputs.proxy }}
        IN_LISTEN: ${{ inputs.listen }}
        IN_LEVEL: ${{ inputs.level }}
        IN_REACH: ${{ inputs.reach }}
        IN_BASELINE: ${{ inputs.baseline }}
        IN_MODEL: ${{ inputs.model }}
        IN_API_KEY: ${{ inputs.api-key }}
        IN_ARGS: ${{ inputs.args }}
        IN_REPORTS: ${{ inputs.reports }}
      run: |
        # With no target toolcert judges its own translator, which would pass whatever the proxy does.
        if [[ -z $IN_COMMAND && -z $IN_PROXY ]]; then
          echo "::error title=toolcert::Set the command input, or proxy and listen"
          exit 2
        fi
        scratch=$(mktemp -d "$RUNNER_TEMP/toolcert-XXXXXX")
        args=(
          --name "$GITHUB_REPOSITORY"
          --report "json:$IN_REPORTS/result.json" --report "junit:$IN_REPORTS/junit.xml"
          --report "html:$IN_REPORTS/report.html"
          --report "markdown:$scratch/summary" --report "github:$scratch/annotations"
          ${IN_LEVEL:+--level "$IN_LEVEL"} ${IN_BASELINE:+--baseline "$IN_BASELINE"} ${IN_MODEL:+--model "$IN_MODEL"}
          ${IN_REACH:+--reach "$IN_REACH"} ${IN_PROXY:+--proxy "$IN_PROXY"} ${IN_LISTEN:+--listen "$IN_LISTEN"}
        )
        while read -r arg; do
          if [[ -n $arg ]]; then args+=("$arg"); fi
        done <<< "${IN_ARGS//$'\r'/}"
        if [[ -n $IN_COMMAND ]]; then args+=(-- bash -c "$IN_COMMAND"); fi
        if [[ -n $IN_API_KEY ]]; then export TOOLCERT_API_KEY=$IN_API_KEY; fi
        unset IN_API_KEY

        # The report quotes the proxy, so the runner must not take any of it for a command.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        status=0
        "$RUNNER_TEMP/toolcert/toolcert" run "${args[@]}" 2>&1 || status=$?
        echo "::$token::"

        if [[ -f $scratch/summary ]]; then
          cat "$scratch/summary" >> "$GITHUB_STEP_SUMMARY"
          cat "$scratch/annotations"
        fi
        exit "$status"
