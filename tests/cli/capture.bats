#!/usr/bin/env bats
# Captures as users bring them, through taa resolve.

load common

setup() {
    enter_scratch
    cp -r "$PROJECT/testdata/tiny" shot
}

edit_log() { jq "$@" "$PROJECT/testdata/tiny/camera.json" >shot/camera.json; }

# matches ARGUMENT...: the last frame is that of the untouched capture, to rounding.
matches() {
    exits 0 resolve "$PROJECT/testdata/tiny" --no-check -o 'clean/####.exr'
    exits 0 resolve "$@" -o 'out/####.exr'
    oiiotool --fail 0.004 --warn 0.004 clean/0008.exr out/0008.exr --diff
}

# stops PART...: status 2, a message with each part, and nothing written.
stops() {
    exits 2 resolve shot -o 'out/####.png'
    says "$@"
    [[ -z $(ls -A out 2>/dev/null) ]]
}

@test "a log of column-major view-projections, as shuffled JSON Lines from Windows" {
    # shellcheck disable=SC2016  # jq's variables
    edit_log -c '.frames | reverse[] | . as $f | {frame, jitter, view_projection:
        [range(4) as $c | [range(4) as $r | [range(4) as $k | $f.projection[$r*4+$k] * $f.view[$k*4+$c]] | add]]}'
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' shot/camera.json
    matches shot
}

@test "patterns and a named jitter sequence stand in for the log" {
    mkdir 'prise n°2'
    for frame in {1..8}; do
        cp "shot/color.000$frame.exr" "prise n°2/a $frame.exr"
        cp "shot/depth.000$frame.exr" "prise n°2/b $frame.exr"
        cp "shot/motion.000$frame.exr" "prise n°2/c $frame.exr"
    done
    edit_log 'del(.frames[].view, .frames[].projection)'
    exits 0 resolve shot --no-check -o 'clean/####.exr'
    exits 0 resolve --color 'prise n°2/a %d.exr' --depth 'prise n°2/b #.exr' --motion 'prise n°2/c ####.exr' \
        --jitter halton --jitter-phases 8 -o 'out/####.exr'
    oiiotool --fail 0.004 --warn 0.004 clean/0008.exr out/0008.exr --diff
}

@test "buffers may be the parts of one file" {
    for frame in 000{1..8}; do
        oiiotool "shot/color.$frame.exr" --attrib oiio:subimagename Beauty \
            "shot/depth.$frame.exr" --chnames R --attrib oiio:subimagename Depth \
            "shot/motion.$frame.exr" --attrib oiio:subimagename MotionVectors \
            --siappendall -o "shot/aov_$frame.exr"
        rm shot/{color,depth,motion}."$frame".exr
    done
    matches shot
}

@test "a missing file stops the run before any work, unless a policy is chosen" {
    rm shot/motion.0007.exr
    stops 'frame 7' shot/motion.0007.exr '--gaps cut'
    exits 0 resolve shot --gaps cut -o 'out/#.png'
    [[ $(echo out/*) == 'out/1.png out/2.png out/3.png out/4.png out/5.png out/6.png out/8.png' ]]
}

@test "a size that changes stops the run before any work" {
    oiiotool shot/depth.0008.exr --resample 32x18 -o shot/depth.0008.exr
    stops 'frame 8' 'shot/depth.0008.exr is 32x18' 64x36
}

@test "a broken log stops the run before any work" {
    edit_log '.frames[4].jitter = [0]'
    stops shot/camera.json 'frame 5' '"jitter" must be'
    head -c 1000 "$PROJECT/testdata/tiny/camera.json" >shot/camera.json
    stops shot/camera.json 'ends too early'
}

@test "a missing channel's message lists those present" {
    exits 2 resolve shot --motion-channels U,V -o 'out/####.png'
    says shot/motion.0001.exr '(has G, R)' --motion-channels
}
