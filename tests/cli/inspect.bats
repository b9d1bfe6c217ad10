#!/usr/bin/env bats
load common
load cases

@test "it lists what the capture holds and bears out its conventions" {
    exits 0 inspect "$CASES/slope" --strict
    prints "1-8 (8)" "64x64" "perspective projection from 0.1 to 1000" "motion.####.exr: float R G" \
        "motion-y          down           confirmed: the pictures fit better at"
}

@test "JSON on standard output is all that goes there" {
    taa inspect "$CASES/pan-uv" --json - >found.json
    json_holds found.json '.resolves and .flags == "--motion-unit uv --motion-y up" and .frame_count == 8'
    json_holds found.json '.conventions | .["motion-unit"].verdict == "found" and .["jitter-x"].verdict == "confirmed"'
}

@test "it says what the data cannot decide" {
    exits 0 inspect "$CASES/still" --json found.json
    json_holds found.json '.conventions["motion-direction"].verdict == "undecided"'
}

@test "the flags that it prints and the log that it writes need no check" {
    resolved pan
    exits 0 inspect "$CASES/pan-uv" --engine native --json found.json --write-log corrected.json
    json_holds found.json '(.resolves | not) and .conventions["motion-y"].verdict == "contradicted"'
    read -ra flags < <(jq -r .flags found.json)
    resolved pan-uv --engine native --no-check "${flags[@]}"
    exits 0 resolve corrected.json --no-check -o 'corrected/####.exr' --exr-type float
    within 1e-4 pan pan-uv corrected
}

@test "it finds an unflagged cut, and the corrected log has it" {
    exits 0 inspect "$CASES/pan-cut" --json found.json --write-log corrected.json
    json_holds found.json '.unflagged_cuts == [5] and .problems[0].kind == "unflagged-cut"'
    exits 0 inspect corrected.json --strict --json found.json
    json_holds found.json '.cuts == [5]'
}

@test "it counts NaN and infinity, unless --quick" {
    exits 2 inspect "$CASES/nan-motion" --strict --json found.json
    json_holds found.json '.resolves and .non_finite == [{frame: 3, buffer: "motion", pixels: 2}]'
    exits 0 inspect "$CASES/nan-motion" --strict --quick
}

@test "it gives the step of coarse values in scene units and in pixels" {
    # At distance z, a half just below 1 steps by 2^-11 z^2 / near.
    exits 0 inspect "$CASES/slope-half" --json found.json
    json_holds found.json '.precision | (.depth_step / (.depth * .depth / 204.8) - 1 | fabs) < 0.01'
    exits 0 inspect "$CASES/pan-coarse" --json found.json
    json_holds found.json '(.precision.motion_step - 1920 / 2048 | fabs) < 1e-3 and (.resolves | not)'
}

@test "it flags a projection with the jitter in it, and takes the jitter out" {
    exits 0 inspect "$CASES/slope-jittered-projection" --json found.json
    json_holds found.json '.flags == "" and [.problems[].kind] == ["log-jittered-projection"]'
}

@test "a log without its pictures is still described" {
    cp "$CASES/slope/camera.json" .
    exits 2 inspect camera.json
    prints "1-8 (8)" "perspective projection"
    says "color"
}
