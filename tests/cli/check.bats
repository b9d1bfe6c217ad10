#!/usr/bin/env bats
# What resolve makes of captures in other conventions, with faults, and with nothing wrong.
load common
load cases

@test "NaN and infinity are filled in, counted, and gone without a trace" {
    resolved grey
    for buffer in color depth motion; do
        resolved "nan-$buffer"
        says "frame 3: $buffer has NaN or infinity in $([[ $buffer == depth ]] && echo 1 || echo 2) pixel"
    done
    within 0 grey nan-color nan-depth nan-motion
}

@test "a sky with zero vectors moves with the camera" {
    resolved stars
    resolved stars-unwritten
    within 1e-3 stars stars-unwritten
}

@test "jitter in the vectors is found and removed, in any unit" {
    resolved still
    says "cannot decide motion-unit" "taking the native convention"
    resolved still-uv
    resolved still-jittered
    says "found --motion-jitter included"
    resolved still-jittered-uv
    says "found --motion-unit uv" "found --motion-y up"
    within 1e-4 still still-uv still-jittered still-jittered-uv
}

@test "Godot's marker is no motion, and so no blur" {
    resolved still
    resolved still-marked --motion-blur 0.5
    says "found --motion-unwritten minus-one"
    within 0 still still-marked
}

@test "linear, 0..1 and reversed depth give one result" {
    resolved square-linear
    for kind in device reversed; do
        resolved "square-$kind"
        says "found --depth-kind $kind"
    done
    within 2e-3 square-linear square-device square-reversed
}

@test "depth in another unit and a flipped view-projection are set right" {
    resolved slope
    resolved slope-centimetres
    says "found --depth-scale 0.01"
    resolved slope-vulkan
    says "found --clip-y down"
    within 1e-3 slope slope-centimetres slope-vulkan
}

@test "coarse depth resolves, and coarse motion does not" {
    resolved slope-half
    says "depth comes in steps"
    refused pan-coarse
    says "steps of 0.94 pixels" "32-bit"
}

@test "a Halton sequence is found where there is no log" {
    resolved pan
    mv pan logged
    resolved pan --log none
    says "found --jitter halton"
    within 1e-4 logged pan
}

@test "a declaration that the data contradicts stops the run, unless --no-check" {
    refused pan-uv --engine native
    says "use --motion-unit uv --motion-y up"
    refused pan --motion-direction from-previous
    says "the command line" "--motion-direction to-previous"
    refused slope --depth-kind reversed
    says "--depth-kind linear"
    resolved pan-uv --engine native --no-check
}

@test "an empty pass stops the run where things move" {
    for name in square-empty slope-empty pan-empty; do
        refused "$name"
        says "motion.####.exr" "is empty" "--motion-source camera"
    done
    resolved slope
    resolved slope-empty --motion-source camera
    within 1e-3 slope slope-empty
}

@test "vectors of the wrong length stop the run" {
    refused pan-tripled
    says "do not fit the pictures" "--motion-scale 0.33"
}

@test "vectors that have nothing to do with a pan stop the run" {
    refused pan-unrelated
    says "do not fit the pictures"
}

@test "vectors with their axes swapped stop the run, however slow" {
    for name in pan-swapped drift-swapped; do
        refused "$name"
        says "do not fit the pictures" "--motion-channels G,R"
        resolved "$name" --motion-channels G,R
    done
    resolved pan
    within 0 pan pan-swapped
}

@test "alpha that is not coverage cannot hide a PNG, and stays in the EXR" {
    resolved horizon -o 'opaque/####.png'
    for name in alpha-zero alpha-inverted alpha-depth; do
        resolved "$name" -o "$name-png/####.png"
        says "not coverage"
        exits 0 diff opaque "$name-png"
        exits 1 diff horizon "$name"
    done
    resolved clean/glowing-sky -o 'glow/####.png'
    exits 1 diff opaque glow
}

@test "what matters and cannot be decided stops a run that has no convention to fall back on" {
    local from=$CASES/clean/noise
    local files=(--log none --color "$from/color.####.exr" --depth "$from/depth.####.exr" --motion "$from/motion.####.exr")
    exits 2 resolve "${files[@]}" -o 'out/####.exr'
    says "several conventions" "--engine"
    exits 0 resolve "${files[@]}" -o 'out/####.exr' --engine native
}

@test "every range adopts the same convention" {
    resolved pan-late-uv
    mv pan-late-uv whole
    resolved pan-late-uv --frames 1-2
    says "found --motion-unit uv"
    within 0 pan-late-uv whole
}

@test "a stream is checked again at its first motion" {
    resolved pan-late-uv
    jq -c '.frames[]' "$CASES/pan-late-uv/camera.json" >frames.jsonl
    cp "$CASES"/pan-late-uv/*.exr .
    exits 0 resolve - -o 'streamed/####.exr' --exr-type float <frames.jsonl
    says "cannot decide motion-unit" "found --motion-unit uv"
    within 0 pan-late-uv streamed
    exits 2 resolve - -o 'declared/####.exr' --engine native <frames.jsonl
    says "frame 6" "--motion-unit uv"
}

@test "noise, flat, tiny and short captures raise no alarm" {
    for capture in "$CASES"/clean/*; do
        raises_no_alarm "$capture"
    done
}

@test "test cards raise no alarm, however fine, and a wrong jitter sign on them is still found" {
    cards() { TAA_VALIDATE=0 support card_sweep --frames 9 "$@"; }
    [[ $(cards 0.5 2 --count 16) == *" 0 refused, 0 changed" ]]
    [[ $(cards 2 12 --count 16) == "16 kept, "* ]]
    [[ $(cards 6 12 --count 8 --flip-jitter) == [01]" kept, "* ]]
}

@test "the matrices decide where the pictures are moire" {
    raises_no_alarm "$CASES/moire"
    exits 0 inspect "$CASES/moire-backwards" --json found.json
    json_holds found.json '.conventions["motion-direction"] | .value == "from-previous" and .verdict == "found"'
}

@test "a few slow things before a still camera show the unit of motion" {
    TAA_VALIDATE=0 taa synth plaza -q -o plaza --seed 83001 --size 384x216 --frames 12 --camera-speed 0 \
        --truth-samples 0
    for file in plaza/motion.*.exr; do
        oiiotool "$file" --divc 384,216 -o "$file"
    done
    jq '{version, frames: [.frames[] | {frame, jitter}]}' plaza/camera.json >log.json
    mv log.json plaza/camera.json
    exits 0 inspect plaza --quick --json found.json
    json_holds found.json '.flags == "--motion-unit uv"'
}

@test "a fast thing's outline does not outvote the camera on the kind of depth" {
    taa synth plaza -q -o plaza --seed 81001 --size 192x108 --frames 9 --truth-samples 0
    raises_no_alarm plaza
}

@test "shiny things that spin before a still camera raise no alarm" {
    taa synth alley -q -o alley --seed 70004 --size 256x144 --truth-samples 0
    raises_no_alarm alley
}

@test "a capture rewritten in other conventions is never silently wrong" {
    export TAA_VALIDATE=0
    taa synth plaza -q -o plaza --size 96x54 --frames 9 --truth-samples 16 --truth-frames 8-9
    raises_no_alarm plaza
    support convention_sweep plaza --count 6
}
