#!/usr/bin/env bats
# The shaders of `taa diff` against plain references and known answers.

# shellcheck disable=SC2034  # for diff.bash
DIFF_CASES=metrics
load common
load diff

matches_reference() { /usr/bin/python3 -B "$PROJECT/tests/support/diff_reference.py" "$1"; }

@test "every metric matches its definition, at odd sizes, with alpha and on HDR, whatever the thread count" {
    exits 1 diff a b --tolerance 0.03 --json report.json
    json_holds report.json '.summary.compared == 34'
    matches_reference report.json
    exits 1 diff a b --tolerance 0.03 --json again.json --threads 1
    cmp <(jq .frames report.json) <(jq .frames again.json)
}

@test "FLIP follows the viewing distance" {
    for ppd in 10 150; do
        exits 1 diff ppd/a ppd/b --tolerance 0.03 --ppd "$ppd" --json report.json
        matches_reference report.json
    done
}

@test "ghosting is the error in the uncovered strip alone, at any scale, and everywhere at a cut" {
    for scale in 1 2; do
        exits 1 diff "square$scale"/{a,b} --capture square --engine native --no-check --json report.json
        # shellcheck disable=SC2016  # jq's variables
        json_holds report.json '[.frames[].ghosting] as [$first, $second, $third, $cut] | $first == null and
            ([$second - 0.2, $third - 0.2, $cut - (80 * 0.2 + 135 * 0.4) / 1395] | map(fabs) | max < 1e-6)'
    done
}

@test "ghosting reads the capture's frame before a range" {
    exits 1 diff square1/{a,b} --frames 3 --capture square --engine native --no-check --max-ghosting 0.19
    prints "ghosting 0.2 is over"
}

@test "heat maps show where, each in its own metric" {
    exits 1 diff square1/{a,b} --heat-map 'flip/##.png'
    [[ $(ls flip) == "$(seq -f %02g.png 4)" ]]
    [[ $(pixel flip/02.png 40 5) == "0 0 0" && $(pixel flip/02.png 40 30) != "0 0 0" ]]

    # 0.2 lies 30% of the way from the ramp's colour for 0.1 to that for 1.
    exits 1 diff square1/{a,b} --heat-map ghosts --heat-metric ghosting --capture square --engine native --no-check
    [[ $(pixel ghosts/2.png 5 10) == "249 168 97" && $(pixel ghosts/2.png 40 30) == "36 40 44" ]]
    exits 1 diff square1/{a,b} --heat-map flicker --heat-metric flicker
    [[ $(pixel flicker/2.png 1 10) == "249 168 97" && $(pixel flicker/2.png 40 30) == "0 0 0" ]]
}
