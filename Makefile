# Only test, build and dist need no more than Go, and race a C compiler too. The rest install what they need into TOOLCERT_CACHE.
export TOOLCERT_CACHE ?= $(CURDIR)/.cache

GOLANGCI_VERSION := 2.12.2
GOLANGCI_HOME := $(TOOLCERT_CACHE)/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI_LINT := $(GOLANGCI_HOME)/bin/golangci-lint
ACTIONLINT := $(TOOLCERT_CACHE)/actionlint-v1.7.12/actionlint
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# The race detector makes a test ten times slower, so it gets only the packages that share state between goroutines.
# The reference is among them through features and runner, which send it many requests at once.
CONCURRENT := ./corpus/recorder ./features ./internal/base/process ./internal/playing/play ./internal/running/runner \
	./mockupstream ./translators ./wire/socket

.PHONY: build test race lint dist bench opencodex published manifest docs

build:
	go build -o toolcert ./cmd/toolcert

# The tests, the compiler and the linter make much garbage and keep little, so fewer collections save a fifth of their time.
test race lint: export GOGC ?= 400
lint: export GOMEMLIMIT ?= 3GiB
# The tests check against two large SDKs, which compile in half the time without inlining. No debugger reads these builds, and lint runs go vet.
test race lint: export GOFLAGS := $(shell go env GOFLAGS) -vet=off -gcflags=all=-dwarf=false \
	'-gcflags=github.com/openai/...=-l -dwarf=false' '-gcflags=github.com/anthropics/...=-l -dwarf=false'

test:
	go test ./...
	go test -C examples/goproxy ./...

race:
	go test -race -short $(CONCURRENT)

lint: $(GOLANGCI_LINT) $(ACTIONLINT)
	$(GOLANGCI_LINT) run ./...
	cd examples/goproxy && $(GOLANGCI_LINT) run ./...
	go vet ./...
	$(ACTIONLINT) examples/ci/github.yml

# Building the linter takes over a minute, so conda-forge's build is taken where micromamba is at hand.
$(GOLANGCI_LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --prefix $(GOLANGCI_HOME) --override-channels --channel conda-forge golangci-lint=$(GOLANGCI_VERSION)
else
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)
endif

$(ACTIONLINT):
	GOBIN=$(@D) go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

manifest:
	go test ./internal/scenarios/release -run TestThisVersionHasItsManifest -write-manifest

docs:
	go test ./cmd/toolcert -run TestManualIsCurrent -write-manual

dist:
	scripts/dist.sh $(PLATFORMS)

bench:
	go run ./bench

# opencodex fails some scenarios, so exit code 1 is a result here and not an error.
opencodex: build
	recipes/opencodex.sh install
	./toolcert run --model chat/mock-chat -- recipes/opencodex.sh start || [ $$? -eq 1 ]
	./toolcert run --model resp/mock-resp -- recipes/opencodex.sh start || [ $$? -eq 1 ]

published: build
	scripts/publish.sh
