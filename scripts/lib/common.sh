# shellcheck shell=bash
# Sourced by the scripts in the folder above.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
deps=$root/.deps
# shellcheck disable=SC2034
python=$deps/venv/bin/python

say() {
    printf 'lightwell: %s\n' "$*" >&2
}

die() {
    say "$*"
    exit 1
}

# Prints the comment at the top of the running script.
usage() {
    sed -n '2,/^$/s/^# \{0,1\}//p' "$0"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}
