#!/usr/bin/env bats
# The check on other renderers' files.
load ../cli/common
load ../cli/cases

# tests/cli runs the same passes under the validation layer.
setup_file() { export TAA_VALIDATE=0; }

@test "no shared capture raises an alarm" {
    for name in courtyard fence runner neon blender-raw; do
        exits 0 inspect "$SHARED/captures/$name" --json found.json
        json_holds found.json '.flags == "" and .problems == [] and all(.conventions[]; .verdict == "confirmed")'
    done
}

@test "no synthetic scene raises an alarm, moving or still" {
    for scene in $(taa synth --list); do
        for speed in 0 3; do
            taa synth "$scene" -q -o "$scene" --size 96x54 --frames 9 --truth-samples 0 --camera-speed "$speed"
            raises_no_alarm "$scene"
        done
    done
}

@test "Blender's own files gain 3 dB with no flags" {
    local raw=$SHARED/captures/blender-raw
    exits 0 resolve "$raw" -o 'out/####.exr'
    read -r before < <("$SHARED/tools/score" "$raw" "$raw/####.exr" | grep -oP 'warm\D*\K[0-9.]+')
    read -r after < <("$SHARED/tools/score" "$raw" 'out/####.exr' | grep -oP 'warm\D*\K[0-9.]+')
    jq -en "$after >= $before + 3"
}

@test "shared captures rewritten in other conventions are never silently wrong" {
    for name in courtyard fence runner neon; do
        support convention_sweep "$SHARED/captures/$name" --count 10 --seed "${#name}"
    done
    support convention_sweep "$SHARED/captures/fence" --count 10 --no-matrices
}

@test "an empty Blender pass stops a sequence where things move" {
    for number in 1 2 3 4; do
        oiiotool "$SHARED/real/blender-probe/motion_blur_on.exr" --cshift "+$((4 * number))-$number" -o "$number.exr"
    done
    exits 2 resolve . -o 'out/####.exr'
    says "Vector" "is empty" "--motion-source camera"
}

@test "the box resolves" {
    exits 0 resolve "$SHARED/real/box" -o 'out/#.exr'
    [[ ${stderr?} != *warning* ]]
}

@test "the beach ball's vectors do not fit its pictures" {
    exits 2 resolve "$SHARED/real/openexr/beachball.####.exr" -o 'out/#.png'
    says "do not fit the pictures" "--no-check"
}

@test "Arm's log contradicts itself" {
    exits 2 inspect "$SHARED/real/arm-camera-log/0002_camcut.json"
    prints "contradicts itself" "infinite far plane" "10, 15, 45, 75"
}
