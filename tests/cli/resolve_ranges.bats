#!/usr/bin/env bats
# Parts of a capture come out as in the whole run.
load common
load shots

parts_match_the_whole() {
    TAA_VALIDATE=1 exits 0 resolve shot -o whole/####.exr "$@"
    holds whole 1 16
    for chunk in 1 2 3 4 5; do
        exits 0 resolve shot -o chunks/####.exr --chunk $chunk/5 "$@"
    done
    diff -r whole chunks
    for range in 9-10 16-16 6-6; do
        exits 0 resolve shot -o $range/####.exr --frames $range "$@"
        holds $range "${range%-*}" "${range#*-}"
        agrees $range whole
    done
}

@test "ranges and chunks have the whole run's bytes in real-time mode" {
    parts_match_the_whole --motion-blur 1 --sharpen 0.5
}

@test "ranges and chunks have the whole run's bytes in offline mode" {
    parts_match_the_whole "${OFFLINE[@]}" --motion-blur 1 --sharpen 0.5
}

@test "a range reads back to its cut, or its window, and no further" {
    exits 0 resolve shot -o out/####.exr --frames 13-14 --report report.json
    json_holds report.json '.shots[0] | .frames.read == 5 and .frames.written == 2'
    exits 0 resolve shot -o out/####.exr --frames 5 --report report.json "${OFFLINE[@]}"
    json_holds report.json '.shots[0] | .frames.read == 5 and .frames.written == 1'
}

@test "bytes do not depend on the thread count" {
    for mode in --mode=realtime "${OFFLINE[*]}"; do
        for threads in 1 7; do
            # shellcheck disable=SC2086  # the mode is several words
            exits 0 resolve shot -o $threads/####.exr -o $threads/####.png -o $threads/all.y4m $mode \
                --threads $threads
        done
        diff -r 1 7
    done
}

@test "from a cut on, frames are those of a capture that starts there" {
    exits 0 resolve shot -o whole/####.exr
    exits 0 resolve shot -o whole-offline/####.exr "${OFFLINE[@]}"
    rm shot/*.000?.exr
    edit_log '.frames |= .[9:] | .frames[0].cut = false'
    exits 0 resolve shot -o tail/####.exr
    exits 0 resolve shot -o tail-offline/####.exr "${OFFLINE[@]}"
    holds tail 10 16
    agrees tail whole
    agrees tail-offline whole-offline
}

@test "up to a cut, offline frames are those of a capture that ends there" {
    exits 0 resolve shot -o whole/####.exr "${OFFLINE[@]}"
    rm shot/*.001?.exr
    edit_log '.frames |= .[:9]'
    exits 0 resolve shot -o head/####.exr "${OFFLINE[@]}"
    holds head 1 9
    agrees head whole
}

@test "--preroll replays only so many frames, and is exact where it reaches the cut" {
    exits 0 resolve shot -o whole/####.exr
    exits 0 resolve shot -o short/####.exr --frames 8 --preroll 2 --report report.json
    json_holds report.json '.shots[0].frames.read == 3'
    run ! idiff -fail 0 -warn 0 short/0008.exr whole/0008.exr
    exits 0 resolve shot -o long/####.exr --frames 13-16 --preroll 5
    agrees long whole
}

@test "a range past the end says which frames exist, and writes nothing" {
    exits 2 resolve shot -o out/####.exr --frames 15-24
    says 1-16
    [[ ! -e out ]]
}

@test "chunks divide a range, and may be empty" {
    for chunk in 1 2 3; do
        exits 0 resolve shot -o out/####.exr --frames 3-4 --chunk $chunk/3
    done
    says "chunk 3/3 is empty"
    holds out 3 4
}

@test "a malformed chunk is refused" {
    for chunk in 0/4 5/4 1 1/ /2 1/0 1/2x 1.5/2 -1/2 1/99999999999999999999; do
        exits 2 resolve shot -o out/####.exr --chunk=$chunk
        says "I from 1 to N"
    done
}

@test "a broken header in the frames to be read stops the run before it writes" {
    head -c 20 shot/depth.0001.exr >shot/depth.0014.exr
    exits 2 resolve shot -o out/####.exr
    says "frame 14" depth.0014.exr
    [[ ! -e out ]]
}
