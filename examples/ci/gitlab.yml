# Copy into .gitlab-ci.yml. It expects toolcert as a submodule at tools/toolcert.
toolcert:
  image: golang:1.26
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - GOWORK=off go build -C tools/toolcert -o /tmp/toolcert ./cmd/toolcert
    # Build your proxy here.
    - >-
      /tmp/toolcert run --baseline toolcert-baseline.txt
      --report junit:toolcert-reports/junit.xml
      --report html:toolcert-reports/report.html
      --report json:toolcert-reports/result.json
      -- ./my-proxy --port {port} --upstream {upstream}
  artifacts:
    when: always
    paths: [toolcert-reports]
    reports:
      junit: toolcert-reports/junit.xml
