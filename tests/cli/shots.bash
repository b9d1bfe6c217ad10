# For tests of ranges, resuming and pipes: `load common`, then `load shots`.
# Each test starts with its own copy of `shot`: 16 frames that pan, with a cut at frame 10.
# shellcheck shell=bash

panning_capture() { /usr/bin/python3 -B "$PROJECT/tests/support/panning_capture.py" "$@"; }

setup_file() { panning_capture "$BATS_FILE_TMPDIR/shot" 16 10; }

# These tests run the same passes many times over, so the validation layer is on only where they ask for it.
setup() {
    enter_scratch
    cp -r "$BATS_FILE_TMPDIR/shot" .
    export TAA_VALIDATE=0
}

# shellcheck disable=SC2034  # for the tests
OFFLINE=(--mode offline --window 2)

# edit_log FILTER: changes shot/camera.json with jq.
edit_log() { jq "$1" shot/camera.json >edited.json && mv edited.json shot/camera.json; }

# holds FOLDER FIRST LAST: the folder has these frames of ####.exr and nothing else, hidden or not.
holds() { diff <(ls -A "$1") <(seq -f %04g.exr "$2" "$3"); }

# agrees PART WHOLE: each file in PART has the bytes of its namesake in WHOLE.
agrees() {
    local file
    for file in "$1"/*; do
        cmp "$file" "$2/${file##*/}" || return
    done
}

# eventually COMMAND...: waits up to a minute for the command to succeed.
eventually() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.05
    done
    echo "never true: $*"
    return 1
}
