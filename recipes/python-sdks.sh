#!/bin/sh
# Installs OpenAI's Python SDK and mistral-common, and prints the path of their Python, and nothing else.
# With that path in TOOLCERT_PYTHON, the tests have both check the mock and the reference.
# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

install_it() {
	need python3
	python3 -m venv "$dir"
	# Wheels only: building from source would run a package's code with the user's real HOME.
	"$dir/bin/python" -m pip install --quiet --only-binary :all: "openai==$version" mistral-common==1.13.1
}

main python-sdks 3.77.0 install >&2
printf '%s\n' "$dir/bin/python"
