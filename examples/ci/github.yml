# Copy to .github/workflows/toolcert.yml. It expects toolcert as a submodule at tools/toolcert.
name: toolcert
on: [push, pull_request]
permissions:
  contents: read

jobs:
  toolcert:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true

      # Build your proxy here.

      - uses: ./tools/toolcert
        with:
          command: ./my-proxy --port {port} --upstream {upstream}
          baseline: toolcert-baseline.txt

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: toolcert-reports
          path: toolcert-reports
