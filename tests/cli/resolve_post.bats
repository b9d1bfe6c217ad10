#!/usr/bin/env bats
# Motion blur and sharpening in a whole resolve.
load common

render() { exits 0 synth "$1" -o shot --size 97x55 --frames 4 --truth-frames none "${@:2}"; }

# largest_difference ONE.exr OTHER.exr [oiiotool options for the difference]
largest_difference() {
    oiiotool "$1" "$2" --absdiff "${@:3}" --maxchan --printstats | awk '/Stats Max/ { print $3 }'
}

@test "a still scene with Godot's marker for motion is the same with and without blur" {
    render yard --engine godot --camera-speed 0 --freeze
    contains "$(oiiotool --stats shot/motion.0003.exr)" "Min: -1.000000 -1.000000"
    exits 0 resolve shot -o sharp/####.exr
    exits 0 resolve shot -o blurred/####.exr --motion-blur 1
    for frame in 0001 0004; do
        [[ $(largest_difference sharp/$frame.exr blurred/$frame.exr) == 0.000000 ]]
    done
}

@test "neither stage reaches history, and a cut is left sharp" {
    render yard --camera-speed 4 --no-overlay
    jq '.frames[2].cut = true' shot/camera.json >log && mv log shot/camera.json
    exits 0 resolve shot -o plain/####.exr --debug-weight plain/weight.####.exr
    exits 0 resolve shot -o both/####.exr --debug-weight both/weight.####.exr --motion-blur 1 --sharpen 1
    [[ $(largest_difference plain/weight.0004.exr both/weight.0004.exr) == 0.000000 ]]

    exits 0 resolve shot -o blurred/####.exr --motion-blur 1 --blur-tile 20
    [[ $(largest_difference plain/0003.exr blurred/0003.exr) == 0.000000 ]]
    [[ $(largest_difference plain/0004.exr blurred/0004.exr) != 0.00* ]]
    [[ $(largest_difference plain/0003.exr both/0003.exr) != 0.00* ]]
}
