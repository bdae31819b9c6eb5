#!/bin/sh
# Makes reports/published again: certifies each translator, verifies the certificate, and draws the matrix.
# The certificates themselves stay in $TOOLCERT_CACHE/certificates. Run it as: make published
set -eu
cd "$(dirname -- "$0")/.."

work=${TOOLCERT_CACHE:-.cache}/certificates
published=reports/published
rm -rf "$work"
mkdir -p "$work"
# OmniRoute takes only a key that it has been told of.
TOOLCERT_API_KEY=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
export TOOLCERT_API_KEY

# certify FOLDER NAME VERSION [TARGET...]
certify() {
	folder=$1 name=$2 version=$3
	shift 3
	./toolcert certify --name "$name" --version "$version" --require none --out "$work/$folder" \
		--report "full:$work/$folder.txt" "$@" | tail -n 2
	./toolcert verify "$work/$folder"
}

# route RECIPE NAME VERSION API
route() {
	case $4 in
	chat) model=chat/mock-chat ;;
	responses) model=resp/mock-resp ;;
	anthropic) model=anth/claude-sonnet-4-5 ;;
	gemini) model=gem/gemini-3-pro-preview ;;
	esac
	"recipes/$1.sh" install "$3"
	certify "$1-$3-$4" "$2" "$3" --model "$model" -- "recipes/$1.sh" start "$3"
}

# 9router spends minutes in cooldowns, so its routes wait side by side with the rest.
recipes/9router.sh install 0.5.69
route 9router 9router 0.5.69 chat &
first=$!
route 9router 9router 0.5.69 responses &
second=$!
route 9router 9router 0.5.69 anthropic &
third=$!
certify reference reference "$(./toolcert --version | cut -d' ' -f3)" --translator reference
route codex-rosetta codex-rosetta 0.1.0 chat
for api in chat responses; do
	route opencodex opencodex 2.63.0 "$api"
	route opencodex opencodex 2.100.40 "$api"
	route litellm LiteLLM 1.108.22 "$api"
	route omniroute OmniRoute 3.7.9 "$api"
done
for api in anthropic gemini; do
	route opencodex opencodex 2.100.40 "$api"
	route litellm LiteLLM 1.108.22 "$api"
done
wait "$first"
wait "$second"
wait "$third"

# Nothing published is touched until every run has worked.
rm -f "${published:?}"/*.txt
cp "$work"/*.txt "$published/"
# An earlier version comes first, so that the matrix lists what changed.
./toolcert report "$work/reference" "$work"/opencodex-2.63.0-*/ "$work"/opencodex-2.100.40-*/ "$work"/litellm-*/ "$work"/9router-*/ "$work"/omniroute-*/ "$work"/codex-rosetta-*/ \
	--report "markdown:$published/matrix.md" --report "html:$published/matrix.html"
