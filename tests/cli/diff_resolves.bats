#!/usr/bin/env bats
# `taa diff` on what `taa resolve` makes.

load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    TAA_VALIDATE=0 taa synth arena -o capture --size 128x72 --frames 8 --truth-samples 16 --quiet
    TAA_VALIDATE=0 taa resolve capture -o 'golden/frame.####.png' -o 'linear/frame.####.exr' --overlay none --quiet
}

setup() {
    enter_scratch
    cp -r "$BATS_FILE_TMPDIR"/* .
    export TAA_VALIDATE=0
}

@test "against the truth, a resolve passes, one with no rejection ghosts, and the input flickers" {
    gate=(--capture capture --frames 5- --max-ghosting 0.12 --max-flicker 0.11 --json report.json)
    exits 0 diff 'capture/truth.####.exr' linear "${gate[@]}"
    taa resolve capture -o 'trails/####.exr' --overlay none --weights fixed --rectify off --no-depth-rejection \
        --no-normal-rejection
    exits 1 diff 'capture/truth.####.exr' trails "${gate[@]}"
    json_holds report.json 'all(.frames[]; .past_limits | contains(["ghosting"]))'
    exits 1 diff 'capture/truth.####.exr' 'capture/color.####.exr' "${gate[@]}"
    json_holds report.json 'all(.frames[1:][]; .past_limits | contains(["flicker"]))'
}

@test "a capture that does not fit the frames, or uncovers nothing, is refused" {
    cp golden/frame.0008.png golden/frame.0009.png
    exits 2 diff golden golden --capture capture
    says --capture 1-8
    exits 2 diff golden/frame.0002.png golden/frame.0003.png --capture capture
    /usr/bin/python3 -B "$PROJECT/tests/support/panning_capture.py" flat 4
    exits 2 diff golden golden --frames 1-4 --capture flat
    says "not the capture's 64x40"
    exits 2 diff 'flat/color.####.exr' 'flat/color.####.exr' --capture flat --max-ghosting 0.1
    says "uncovers nothing"
}

@test "the CI recipe of docs/diff.md runs as written, and catches a regression" {
    # shellcheck disable=SC2016  # the backquotes are Markdown's
    awk '/^## /{inside = /In CI/} inside && /^```$/{code = 0} code; inside && /^```sh$/{code = 1; print "#--"}' \
        "$PROJECT/docs/diff.md" | csplit -s -z - '/^#--$/' '{*}'
    rm -r golden
    PATH=$(dirname "$TAA"):$PATH
    bash -e xx01 # makes the golden frames
    bash -e xx00
    xmllint --noout report/diff.xml
    [[ -s report/diff.html ]]

    taa synth arena -o capture --size 128x72 --frames 8 --truth-frames none --seed 2
    run -1 bash -e xx00
    grep -q '<failure' report/diff.xml
}
