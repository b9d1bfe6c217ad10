# For tests on the captures of tests/support/case_captures.py: `load common`, then `load cases`.
# shellcheck shell=bash

# support SCRIPT ARGUMENT...
support() { /usr/bin/python3 -B "$PROJECT/tests/support/$1.py" "${@:2}"; }

# They are made once for all the files of a run.
setup_file() {
    export CASES=$BATS_RUN_TMPDIR/cases
    [[ -d $CASES ]] || support case_captures "$CASES"
}

# resolved CASE OPTION...: resolves into a folder of the same name.
resolved() { exits 0 resolve "$CASES/$1" -o "$1/####.exr" --exr-type float "${@:2}"; }

# refused CASE OPTION...
refused() {
    exits 2 resolve "$CASES/$1" -o "refused/####.exr" "${@:2}"
    [[ ! -e refused ]] || [[ -z $(ls -A refused) ]]
}

# within LIMIT FOLDER OTHER...
within() { support largest_difference "$@"; }

# raises_no_alarm CAPTURE
raises_no_alarm() {
    exits 0 inspect "$1" --json found.json
    jq '{capture, flags, problems}' found.json >alarms.json
    json_holds alarms.json '.flags == "" and .problems == []'
}
