#!/usr/bin/env bats
# shellcheck disable=SC2154  # bats' run sets output

load common

small() { taa synth "$@" --size 48x27 --quiet; }

channels() { oiiotool --info -v "$1" | sed -n 's/.*channel list: //p'; }

@test "--list prints a name a line, and an unknown scene lists them" {
    exits 0 synth --list
    local scenes=("${lines[@]}")
    ((${#scenes[@]} >= 6))
    exits 2 synth plaz -o c
    says '"plaz"' "${scenes[@]}"
    [[ ! -e c ]]
}

@test "bad usage is refused before the device is opened" {
    export VK_ICD_FILENAMES=/none
    exits 2 synth -o c
    says "name a scene"
    exits 2 synth plaza
    says "-o FOLDER"
    for size in 0x10 99999x10 16384x16384 wide; do
        exits 2 synth plaza -o c --size "$size"
        says size
    done
    exits 2 synth plaza -o c --size 8000x4000 --truth-scale 3
    says "truth of 24000x12000"
    exits 2 synth plaza -o c --frames 8 --truth-frames 2,9
    says "--truth-frames" "no frame 9" "1-8"
    exits 2 synth plaza -o c --truth-frames first
    says "--truth-frames"
    [[ ! -e c ]]
}

@test "a capture has the native files, channels and jitter" {
    small arena -o c --frames 3 --truth-samples 2 --jitter-phases 2
    [[ $(find c -type f | wc -l) == 22 ]]
    for expected in "color:R, G, B" "depth:Z" "motion:R, G" "normal:R, G, B" "reactive:Y" "overlay:R, G, B, A" "truth:R, G, B"; do
        [[ $(channels "c/${expected%:*}.0003.exr") == "${expected#*:}" ]]
    done
    json_holds c/camera.json '.version == 1 and [.frames[].frame] == [1, 2, 3]'
    json_holds c/camera.json '[.frames[].jitter[] * 12 | round] == [0, -2, -3, 2, 0, -2]'
}

@test "truth goes to the frames asked for, at its own size, and buffers can be left out" {
    small arena -o c --frames 5 --truth-frames "1, 3-4" --truth-samples 1 --truth-scale 2 --no-normal --no-reactive --no-overlay
    [[ $(cd c && echo truth* ./*.0002.exr) == "truth.0001.exr truth.0003.exr truth.0004.exr ./color.0002.exr ./depth.0002.exr ./motion.0002.exr" ]]
    [[ $(oiiotool c/truth.0001.exr --echo '{TOP.width}x{TOP.height}') == 96x54 ]]
}

@test "the seed alone decides the bytes" {
    small jumble -o a --frames 2 --truth-samples 2 --threads 1
    small jumble -o b --frames 2 --truth-samples 2 --threads 5
    diff -r a b
    small jumble -o b --frames 2 --truth-samples 2 --seed 2
    run ! cmp -s a/depth.0001.exr b/depth.0001.exr
}

@test "the tour has cuts and exposure changes" {
    taa synth tour -o c --size 1x1 --frames 21 --truth-frames none
    json_holds c/camera.json '[.frames[] | select(.cut)] | length == 1'
    json_holds c/camera.json '[.frames[].exposure] | unique | length > 10'
}

@test "an earlier synthetic capture is replaced whole, and other files stay" {
    small arena -o c --frames 3 --truth-samples 1
    cp c/color.0001.exr c/keep.exr
    small plaza -o c --frames 1 --truth-frames none
    [[ $(cd c && echo *) == "camera.json color.0001.exr depth.0001.exr keep.exr motion.0001.exr normal.0001.exr reactive.0001.exr" ]]
}

@test "a capture from elsewhere is never overwritten" {
    mkdir frames log
    oiiotool --create 4x4 3 -o frames/color.0007.exr
    exits 2 synth plaza -o frames
    says frames/color.0007.exr "another folder"
    [[ $(echo frames/*) == frames/color.0007.exr ]]
    echo mine >log/camera.json
    exits 2 synth plaza -o log
    [[ $(<log/camera.json) == mine ]]
}

@test "each engine's capture holds what that engine is documented to store" {
    local engine engines=(native blender unreal unreal-mrq unity-urp unity-hdrp godot bevy falcor fsr xess)
    for engine in "${engines[@]}"; do
        small arena -o "$engine" --engine "$engine" --frames 2 --camera-speed 3 --seed 2 --truth-frames none
    done
    /usr/bin/python3 "$PROJECT/tests/cli/synth_conventions.py" "${engines[@]}"
}

@test "a multilayer capture resolves to the same pictures as separate files" {
    small arena -o apart --frames 3 --truth-frames none
    small arena -o together --frames 3 --truth-frames none --multilayer --exr-compression piz
    [[ $(find together -type f | wc -l) == 4 ]]
    taa resolve apart -o apart.out/r.####.exr
    taa resolve together -o together.out/r.####.exr
    idiff -fail 0 apart.out/r.0003.exr together.out/r.0003.exr
}

peak_kilobytes() {
    TAA_VALIDATE='' /usr/bin/python3 -c 'import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)' "$TAA" "$@"
}

@test "memory does not grow with the frame count" {
    [[ -z ${SANITIZE-} ]] || skip "the sanitizer holds on to freed memory"
    local options=(synth showroom --size 16x9 --truth-frames none --threads 2 --quiet) short long
    short=$(peak_kilobytes "${options[@]}" -o short --frames 10)
    long=$(peak_kilobytes "${options[@]}" -o long --frames 70)
    [[ -e long/camera.json ]]
    ((long < short + 20000))
}
