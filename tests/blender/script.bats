#!/usr/bin/env bats
# formats/blender/taa_blender.py, run by Blender on scenes whose settings are wrong for a capture.

load ../cli/common

in_blender() { blender -b --factory-startup --python-exit-code 2 "$@"; }

# render VARIANT OPTION...: makes the folder `shot`.
render() {
    [[ -f $1.blend ]] || in_blender -P "$PROJECT/tests/blender/scene.py" -- "$1" "$PWD/$1.blend" >/dev/null
    in_blender "$1.blend" -P "$PROJECT/formats/blender/taa_blender.py" -- shot --samples 1 "${@:2}" >/dev/null
}

verify() { /usr/bin/python3 "$PROJECT/tests/blender/verify.py" shot; }

# psnr FILE: against the truth of frame 8.
psnr() {
    oiiotool "$1" --ch 0,1,2 shot/truth.0008.exr --diff | sed -n 's/.*Peak SNR = //p'
}

# resolves_well: with no flags, the last frame is 3 dB nearer the truth than its input.
resolves_well() {
    exits 0 resolve shot -o 'out/####.exr'
    awk -v input="$(psnr shot/0008.exr)" -v result="$(psnr out/0008.exr)" \
        'BEGIN { print input, result; exit !(input > 0 && result > input + 3) }'
}

@test "a scene with a moving object becomes a capture that resolves" {
    render plain --truth 8
    resolves_well
}

@test "jitter and matrices fit the pixels: portrait, tall pixels, a scaled and shifted camera" {
    render portrait --frames 1-4
    verify
}

@test "jitter and matrices fit the pixels: an orthographic camera" {
    render orthographic --truth 8
    verify
    resolves_well
}

@test "a zoom, which the vectors lack, is put back" {
    render zoom --truth 8
    verify
    resolves_well
}

@test "an animated lens shift keeps the jitter" {
    render shift --truth 8
    verify
    resolves_well
}

@test "a change of camera is a cut" {
    render cut --frames 3-6
    verify
    json_holds shot/camera.json '[.frames[] | select(.cut) | .frame] == [5]'
}

@test "an earlier capture is replaced only when asked, and then wholly" {
    render plain --frames 1-2 --size 32x18
    run -2 render plain --frames 1
    prints --overwrite
    render plain --frames 1 --overwrite
    [[ $(ls -A shot) == $'0001.exr\ncamera.json' ]]
}

@test "a panoramic camera is refused" {
    run -2 render panorama
    prints panoramic
    [[ ! -e shot ]]
}
