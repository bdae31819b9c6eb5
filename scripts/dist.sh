#!/bin/sh
# Builds an archive in dist/ for each OS/ARCH argument, and SHA256SUMS. VERSION overrides the version in the source.
set -eu
cd "$(dirname -- "$0")/.."

version=${VERSION:-$(go run ./cmd/toolcert --version | cut -d' ' -f3)}
rm -rf dist
for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=toolcert_${version}_${os}_$arch
	mkdir -p "dist/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -o "dist/$name/" \
		-ldflags "-s -w -X github.com/toolcert/toolcert/internal/base/version.version=$version" ./cmd/toolcert
	cp -R README.md docs "dist/$name/"
	# One format for all: Windows has had tar since version 10.
	tar -C dist -czf "dist/$name.tar.gz" "$name"
	rm -r "dist/${name:?}"
done
cd dist
if command -v sha256sum >/dev/null; then sha256sum ./*.tar.gz; else shasum -a 256 ./*.tar.gz; fi >SHA256SUMS
ls
