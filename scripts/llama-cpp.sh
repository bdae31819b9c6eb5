#!/bin/sh
# Runs survey and live against a real llama.cpp server with SmolLM2-135M-Instruct. See docs/endpoints.md.
#
#   scripts/llama-cpp.sh [LLAMA_SERVER [MODEL.gguf]]
#
# What is not given is fetched into $TOOLCERT_CACHE: the server from conda-forge, with micromamba, and the
# model from Hugging Face. The results go to $TOOLCERT_CACHE/llama-cpp. PORT and TOOLCERT name the port and the binary.
# On a busy machine, THREADS=1 is much faster.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
cache=${TOOLCERT_CACHE:-$root/.cache}
toolcert=${TOOLCERT:-$root/toolcert}
port=${PORT:-8790}
build=9222
model=SmolLM2-135M-Instruct
server=${1:-$cache/llama.cpp-$build/bin/llama-server}
weights=${2:-$cache/$model.gguf}
out=$cache/llama-cpp

fail() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 2
}

[ -x "$toolcert" ] || fail "$toolcert is not there; run: make build"
mkdir -p "$out"
if [ $# -lt 1 ] && [ ! -e "$server" ]; then
	command -v micromamba >/dev/null || fail "needs micromamba on the PATH, or the path of a llama-server"
	micromamba create --yes --quiet --prefix "$cache/llama.cpp-$build" --override-channels --channel conda-forge "llama.cpp=$build=cpu*"
fi
if [ $# -lt 2 ] && [ ! -e "$weights" ]; then
	python3 -m venv "$cache/gguf"
	# Wheels only: building from source would run a package's code with the user's real HOME.
	"$cache/gguf/bin/python" -m pip install --quiet --only-binary :all: gguf huggingface_hub
	HF_HUB_DISABLE_TELEMETRY=1 "$cache/gguf/bin/python" "$root/scripts/to_gguf.py" "HuggingFaceTB/$model" "$weights.part"
	mv "$weights.part" "$weights"
fi

# So small a model rambles, so each answer is cut at 96 tokens.
home=$(mktemp -d)
env -i HOME="$home" "$server" --model "$weights" --host 127.0.0.1 --port "$port" \
	--jinja -c 32768 -np 1 -n 96 --offline --no-webui --threads "${THREADS:--1}" </dev/null >"$out/server.log" 2>&1 &
child=$!
trap 'kill "$child" 2>/dev/null || true; rm -rf "$home"' EXIT
trap 'exit 130' HUP INT TERM
until grep -q 'is listening on' "$out/server.log"; do
	kill -0 "$child" 2>/dev/null || fail "the server ended; see $out/server.log"
	sleep 1
done

url=http://127.0.0.1:$port/v1
"$toolcert" survey "$url" --model "$model" --out "$out/profile.yaml"
# A fault (1) and a model that fails its controls (3) are results here, and not errors.
"$toolcert" live "$url" --model "$model" --report terminal --report "json:$out/live.json" || [ $? -ne 2 ]
