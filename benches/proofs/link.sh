#!/usr/bin/env bash
# Links the no-panic proof, then checks that each control fails to, for its own reason.
# The arguments go to `cargo rustc`.
set -euo pipefail
cd "$(dirname "$0")"

arguments=("$@")
link() { cargo rustc --quiet --bin link --features "$1" "${arguments[@]}"; }

must_fail() {
    local output
    if output=$(link "$1" 2>&1); then
        echo "error: the control that $1 was linked, so the proof shows nothing" >&2
        exit 1
    fi
    grep --quiet "$2" <<<"$output" || { echo "$output" >&2; exit 1; }
}

link link
must_fail panics 'undefined.*a_machine_can_panic'
must_fail allocates 'no global memory allocator'
echo "No machine can panic or allocate, and both controls fail: $*"
