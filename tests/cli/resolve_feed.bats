#!/usr/bin/env bats
# taa resolve -: the log comes on standard input while the capture is being made.
load common
load shots

log_lines() { jq -c ".frames[$1 - 1:$2][]" shot/camera.json; }

# Starts the run on an empty folder; `dump` then plays the engine.
start_feed() {
    mkdir live
    mkfifo feed
    env --default-signal=INT "$TAA" resolve - --folder live -o out/####.exr --print-files "$@" \
        <feed >names 2>errors &
    resolver=$!
    exec {feed}>feed
}

dump() {
    for number in $(seq -f %04g "$1" "$2"); do
        cp shot/*."$number".exr live
    done
    log_lines "$1" "$2" >&"$feed"
}

@test "frames are resolved as they arrive" {
    exits 0 resolve shot -o whole/####.exr
    start_feed
    dump 1 4
    eventually grep -q 0004 names
    holds out 1 4
    dump 5 5
    eventually grep -q 0005 names
    dump 6 16
    exec {feed}>&-
    wait "$resolver"
    diff -r whole out
    diff names <(ls out/*)
}

@test "offline, a frame waits for its window, a cut or the end" {
    exits 0 resolve shot -o whole/####.exr "${OFFLINE[@]}"
    start_feed "${OFFLINE[@]}"
    dump 1 7
    eventually grep -q 0005 names
    holds out 1 5
    dump 8 10
    eventually grep -q 0009 names
    holds out 1 9
    dump 11 16
    exec {feed}>&-
    wait "$resolver"
    diff -r whole out
}

@test "a feed that starts still is checked again at its first motion" {
    rm -r shot
    panning_capture right 12 --still 5
    panning_capture shot 12 --still 5 --sign -1
    exits 0 resolve right -o whole/####.exr --frames 12
    exits 2 resolve - --folder shot -o wrong/####.exr --motion-direction to-previous < <(log_lines 1 12)
    holds wrong 1 5
    start_feed
    dump 1 5
    eventually grep -q 0005 names
    dump 6 6
    eventually grep -q 0006 names
    dump 7 12
    exec {feed}>&-
    wait "$resolver"
    contains "$(<errors)" from-previous
    idiff -fail 0 -warn 0 whole/0012.exr out/0012.exr
}

@test "SIGINT ends the wait for a frame" {
    start_feed
    dump 1 4
    eventually grep -q 0004 names
    kill -INT "$resolver"
    wait "$resolver" || status=$?
    [[ $status == 130 ]]
    contains "$(<errors)" interrupted
    holds out 1 4
}

@test "a range ends the run without waiting for more" {
    exits 0 resolve shot -o whole/####.exr
    start_feed --frames 5-6
    dump 1 6
    wait "$resolver"
    holds out 5 6
    agrees out whole
}

@test "lines may have a byte order mark, CRLF and blanks, and the last needs no line break" {
    exits 0 resolve shot -o whole/####.exr
    { printf '\xef\xbb\xbf' && log_lines 1 16 | sed 's/$/\r\n/' | head -c -3; } >lines
    exits 0 resolve - --folder shot -o out/####.exr <lines
    diff -r whole out
}

@test "a feed can be resumed" {
    exits 0 resolve shot -o whole/####.exr
    cp -r whole out
    rm out/0012.exr
    exits 0 resolve - --folder shot -o out/####.exr --resume --report report.json < <(log_lines 1 16)
    json_holds report.json '.shots[0] | .frames.written == 1 and .frames.kept == 15 and .frames.read == 3'
    diff -r whole out
}

@test "a broken line stops the run after the frames before it" {
    exits 2 resolve - --folder shot -o out/####.exr < <(log_lines 1 5 && echo '{"frame": 6, "jit')
    says "line 6"
    holds out 1 5
}

@test "what a feed cannot do is refused" {
    exits 2 resolve - --folder shot -o out/####.exr </dev/null
    says "without a frame"
    exits 2 resolve - --folder shot -o out/####.exr --chunk 1/2 </dev/null
    says --frames
    exits 2 resolve - --folder shot -o out.exr </dev/null
    says "####"
    exits 2 resolve - --folder shot -o shot/color.####.exr < <(log_lines 1 16)
    says "would overwrite"
    exits 2 resolve - --folder shot -o out/####.exr --frames 20-30 < <(log_lines 1 16)
    says 1-16
    exits 2 resolve - --folder shot -o out/####.exr </dev/zero
    says "one frame a line"
}
