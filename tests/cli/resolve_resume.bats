#!/usr/bin/env bats
# --resume redoes what is missing or out of date, and nothing else.
load common
load shots

# redoes "NAME..." OPTION...: a resumed run writes just these files, and ends like a fresh one.
redoes() {
    exits 0 resolve shot -o out/####.exr --resume --verbose "${@:2}"
    # shellcheck disable=SC2154  # set by exits
    diff <(sed -n 's|.*wrote out/||p' <<<"$stderr" | xargs) <(xargs <<<"$1")
    rm -rf fresh
    exits 0 resolve shot -o fresh/####.exr "${@:2}"
    agrees fresh out
}

frames() { seq -f %04g.exr "$1" "$2"; }

@test "only missing, foreign and cut-off files are redone" {
    redoes "$(frames 1 16)"
    before=$(stat -c %i out/0002.exr)
    rm out/0004.exr
    cp out/0006.exr out/0007.exr
    truncate -s -1 out/0012.exr
    : >out/0013.exr
    redoes "0004.exr 0007.exr 0012.exr 0013.exr"
    [[ $(stat -c %i out/0002.exr) == "$before" ]]
    exits 0 resolve shot -o out/####.exr --resume --report report.json --print-files
    json_holds report.json '.shots[0] | .frames.kept == 16 and .frames.read == 0'
    diff <(echo "$output") <(ls out/*)
}

@test "a changed input redoes the frames that depend on it, whatever its size and time" {
    exits 0 resolve shot -o out/####.exr
    touch shot/*
    cp -p shot/color.0001.exr shot/color.0007.exr
    redoes "$(frames 7 9)" --no-check
    edit_log '.frames[14].exposure = 2'
    redoes "$(frames 15 16)" --no-check
}

@test "offline, a changed input redoes the frames whose window holds it" {
    exits 0 resolve shot -o out/####.exr "${OFFLINE[@]}"
    cp shot/color.0001.exr shot/color.0008.exr
    redoes "$(frames 6 9)" "${OFFLINE[@]}" --no-check
}

@test "other settings redo everything" {
    exits 0 resolve shot -o out/####.exr --no-check --frames 1-3
    options=(--no-check --frames 1-3)
    for option in --sharpen=0.3 --blend=0.3 --motion-blur=1 --blur-tile=8 --exr-type=float --motion-y=up \
        --jitter=none; do
        options+=("$option")
        redoes "$(frames 1 3)" "${options[@]}"
    done
}

@test "each output is judged by itself" {
    exits 0 resolve shot -o out/####.exr -o out/####.png --frames 1-2
    redoes "0001.png 0002.png" -o out/####.png --frames 1-2 --tone-map agx
}

@test "frames made with a short preroll are not taken for exact ones" {
    exits 0 resolve shot -o out/####.exr --frames 8-11 --preroll 1
    redoes "" --frames 8-11 --preroll 1
    redoes "0008.exr 0009.exr" --frames 8-11
}

@test "killed at 50 random moments, a resumed run leaves only whole files and ends with the same bytes" {
    panning_capture long 60 20 40
    exits 0 resolve long -o whole/####.exr -o whole/####.png --no-check
    RANDOM=8
    mkfifo names
    killed=0
    while ((killed < 50)); do
        "$TAA" resolve long -o out/####.exr -o out/####.png --no-check --resume --verbose 2>names &
        # Some files into the work and then some time more, so that the moment suits any machine's speed.
        exec {log}<names
        wanted=$((RANDOM % 6 + 1))
        while ((wanted > 0)) && read -r -u $log line; do
            [[ $line != *"wrote out/"* ]] || wanted=$((wanted - 1))
        done
        read -r -t "0.00$((RANDOM % 4))$((RANDOM % 9 + 1))" -u $log -d '' _ || true
        kill -KILL $! 2>/dev/null || true
        status=0
        wait $! || status=$?
        exec {log}<&-
        diff -r whole out | grep -v '^Only in whole' && false
        if ((status == 0)); then
            diff -r whole out
            rm -r out
        else
            [[ $status == 137 ]]
            killed=$((killed + 1))
        fi
    done
    exits 0 resolve long -o out/####.exr -o out/####.png --no-check --resume
    diff -r whole out
}
