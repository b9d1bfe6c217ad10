#!/usr/bin/env bats
# No input is overwritten, no output is lost to another, and a run that must stop leaves only whole frames.
load common
load shots

@test "an output that would overwrite an input is refused, however it is spelt" {
    ln -s shot link
    for pattern in shot/color.####.exr ./shot//depth.%04d.exr new/../shot/motion.####.exr link/color.####.exr \
        "$PWD/{shot}/color.#.exr" shot/truth.####.exr shot/normal.####.exr shot/color.00##.exr; do
        exits 2 resolve shot -o "$pattern"
        says "would overwrite"
    done
    exits 2 resolve shot --frames 3 -o shot/color.0009.exr
    exits 2 resolve shot --format y4m -o shot/camera.json
    says "would overwrite"
    diff -r shot "$BATS_FILE_TMPDIR/shot"
    exits 0 resolve shot -o shot/resolved.####.exr --frames 1
}

@test "so is one that the capture reaches through links" {
    mkdir store
    mv shot/color.0002.exr store/0002.exr
    ln -s ../store/0002.exr shot/color.0002.exr
    exits 2 resolve shot -o store/####.exr
    says "would overwrite" color.0002.exr
}

@test "several frames may not share a name" {
    exits 2 resolve shot -o out.png
    says "####"
    exits 2 resolve shot -o out.png --chunk 1/16
    exits 2 resolve shot -o out/####.png -o ./out/%04d.png
    says "two outputs"
    exits 2 resolve shot -o out/####.png --debug-weight out/####.png
    [[ ! -e out && ! -e out.png ]]
    exits 0 resolve shot -o out.png --frames 3
    pngcheck out.png
}

@test "shots may not share a name either, nor overwrite each other's inputs" {
    cp -r shot 'take #2'
    exits 2 resolve shot 'take #2' -o out/####.exr
    says "{shot}"
    mkdir day2 && cp -r shot day2
    exits 2 resolve shot day2/shot -o 'out/{shot}/####.exr'
    says "both called"
    cp -r shot shot2
    exits 2 resolve shot shot2 -o '{shot}2/color.####.exr'
    says "would overwrite"
    [[ ! -e out ]]
}

@test "shots in one call come out as they do alone" {
    panning_capture 'take #2 %d' 4
    TAA_VALIDATE=1 exits 0 resolve shot 'take #2 %d' -o 'both/{shot}/####.exr'
    exits 0 resolve 'take #2 %d' -o alone/####.exr
    holds both/shot 1 16
    diff -r alone 'both/take #2 %d'
}

@test "a full disk ends the run with status 3 and leaves no part of a file" {
    # A limit on a file's size fails a write half way, as a full disk does.
    run -3 bash -c "ulimit -f 4; MESA_SHADER_CACHE_DISABLE=true '$TAA' resolve shot -o out/####.exr -o all.y4m"
    contains "$output" out/0001.exr
    [[ -z $(ls -A out) && ! -e all.y4m ]]
    run -3 bash -c "'$TAA' resolve shot -o - --format y4m >/dev/full"
    contains "$output" "No space left"
}

@test "a frame that breaks late leaves the frames before it, and no stream file" {
    exits 0 resolve shot -o whole/####.exr
    size=$(stat -c %s shot/color.0006.exr)
    head -c 200 /dev/zero | dd of=shot/color.0006.exr bs=1 seek=$((size - 300)) conv=notrunc status=none
    exits 2 resolve shot -o out/####.exr -o all.y4m --no-check
    says "frame 6" color.0006.exr
    holds out 1 5
    agrees out whole
    [[ ! -e all.y4m ]]
}

@test "a closed pipe ends the run quietly" {
    panning_capture long 40 # more than the pipe holds
    "$TAA" resolve long -o - --format gbrpf32le --quiet 2>errors | head -c 10 >start
    [[ $(stat -c %s start) == 10 && ! -s errors ]]
}

@test "SIGINT ends a run whose reader has stalled" {
    panning_capture long 60
    mkfifo stalled
    exec {reader}<>stalled
    env --default-signal=INT "$TAA" resolve long -o - --format gbrpf32le -o out/####.exr \
        >stalled 2>errors &
    eventually test -e out/0032.exr # about as many frames as fill the pipe
    kill -INT $!
    wait $! || status=$?
    exec {reader}<&-
    [[ $status == 130 ]]
    contains "$(<errors)" interrupted
    oiiotool --stats out/* >/dev/null
}
