#!/bin/sh
# Makes reports/published again: certifies each translator, verifies the certificate, and draws the matrix.
# The certificates themselves stay in $TOOLCERT_CACHE/certificates. Run it as: make published
set -eu
cd "$(dirname -- "$0")/.."

work=${TOOLCERT_CACHE:-.cache}/certificates
published=reports/published
rm -rf "$work"
mkdir -p "$work"

# certify FOLDER NAME VERSION [TARGET...]
certify() {
	folder=$1 name=$2 version=$3
	shift 3
	echo "== $folder"
	./toolcert certify --name "$name" --version "$version" --require none --out "$work/$folder" \
		--report "terminal:$work/$folder.txt" "$@" | tail -n 3
	./toolcert verify "$work/$folder"
	folders="${folders:-} $folder"
}

# both_routes RECIPE NAME VERSION
both_routes() {
	"recipes/$1.sh" install "$3"
	certify "$1-$3-chat" "$2" "$3" --model chat/mock-chat -- "recipes/$1.sh" start "$3"
	certify "$1-$3-responses" "$2" "$3" --model resp/mock-resp -- "recipes/$1.sh" start "$3"
}

certify reference reference "$(./toolcert --version | cut -d' ' -f3)" --translator reference
both_routes opencodex opencodex 2.63.0
both_routes opencodex opencodex 2.100.40
both_routes litellm LiteLLM 1.108.22
both_routes 9router 9router 0.5.69

# Nothing published is touched until every run has worked.
rm -f "${published:?}"/*.txt
set --
for folder in $folders; do
	cp "$work/$folder.txt" "$published/"
	set -- "$@" "$work/$folder"
done
./toolcert report "$@" --report "markdown:$published/matrix.md" --report "html:$published/matrix.html"
