# Loaded by every bats file with `load common` (from tests/shared: `load ../cli/common`).
# Each test runs in its own empty folder; a file with its own setup() calls enter_scratch itself.
# shellcheck shell=bash disable=SC2154  # bats' run sets status, output and stderr

bats_require_minimum_version 1.5.0

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export PROJECT TAA=${TAA:-$PROJECT/build/taa} TAA_VALIDATE=${TAA_VALIDATE-1}

taa() { "$TAA" "$@"; }

enter_scratch() { cd "$BATS_TEST_TMPDIR" || return; }

setup() { enter_scratch; }

# exits STATUS ARGUMENT...: runs taa and checks its status; leaves $output and $stderr.
exits() {
    run --separate-stderr "$TAA" "${@:2}"
    [[ $status == "$1" ]] && return
    printf 'taa %s\ngave status %s, not %s:\n%s\n' "${*:2}" "$status" "$1" "$stderr"
    return 1
}

# contains TEXT PART...
contains() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] && continue
        printf '"%s" is not in:\n%s\n' "$part" "$1"
        return 1
    done
}

# says PART...: the last run wrote each part to standard error.
says() { contains "$stderr" "$@"; }

# prints PART...: the last run wrote each part to standard output.
prints() { contains "$output" "$@"; }

# json_holds FILE FILTER: the jq filter is true of the file.
json_holds() {
    jq -e "$2" "$1" >/dev/null && return
    printf '%s is not true of:\n%s\n' "$2" "$(head -c 4000 "$1")"
    return 1
}
