#!/usr/bin/env bats
# taa resolve's options, settings files, reports, batches and pipes.
# shellcheck disable=SC2154  # bats sets stderr
load common

setup() {
    enter_scratch
    cp -r "$PROJECT/testdata/tiny" shot
    frames=$(jq '.frames | length' shot/camera.json)
}

# The pixels alone: a file also holds a fingerprint of its settings.
pixels() { TAA_VALIDATE=0 taa resolve shot --quiet --no-check --frames 1-4 -o - --format gbrpf32le "$@" | cksum; }

@test "an option that cannot take effect is refused before any work" {
    while IFS='|' read -r options lacks; do
        # shellcheck disable=SC2086  # several words
        exits 2 resolve shot -o 'out/#.exr' $options
        says "has no effect without $lacks"
    done <<'END'
--scale 2|--mode offline
--window 3|--mode offline
--mode offline --blend 0.2|--mode realtime
--mode offline --preset textbook|--mode realtime
--mode offline --frames 2 --preroll 1|--mode realtime
--preroll 1|--frames
--rectify clip --gamma 2|--rectify variance
--rectify off --rectify-space ycocg|--rectify clamp
--no-depth-rejection --depth-tolerance 0.1|--depth-rejection
--blur-tile 16|--motion-blur
--tone-map aces --debug-weight out/#.png|a PNG
--png-depth 16|a PNG
--fps 24|a Y4M
--format png|-o -
--folder shot|the capture -
END
    [[ ! -e out ]]
}

@test "each real-time option reaches the picture" {
    set -o pipefail
    base=(--weights fixed --rectify variance)
    plain=$(pixels "${base[@]}")
    while read -ra options; do
        changed=$(pixels "${base[@]}" "${options[@]}")
        [[ $changed != "$plain" ]] || { echo "${options[*]} changed nothing" && return 1; }
    done <<'END'
--weights learned
--preset textbook
--dilation off
--history-filter bilinear
--rectify off
--rectify-space ictcp
--gamma 0.5
--blend 0.6
--velocity-blend 0.5
--luminance-blend 1
--no-hdr-weights
--sharpen 0.5
--motion-blur 2
END
}

@test "flags override the settings file, which overrides the preset" {
    echo '{"version": 1, "captures": ["shot"], "output": "file/#.png", "blend": 0.3, "sharpen": 0.25}' >settings.json
    exits 0 resolve --settings settings.json --preset textbook --sharpen 0.5 --frames 1 --report run.json
    json_holds run.json '.settings | .blend == 0.3 and .sharpen == 0.5 and .["history-filter"] == "bilinear"'
    says 'settings.json sets blend, which overrides --preset'
    [[ -f file/1.png ]]
}

@test "a report describes its run and repeats it" {
    exits 0 resolve shot -o 'out/#.png' -o 'out/#.exr' --debug-weight 'out/weight#.png' --sharpen 0.123456789 \
        --tone-map agx --motion-y down --threads 1 --report run.json
    json_holds run.json ".version == 1 and .taa_version == \"$(taa --version | cut -d ' ' -f 2)\"
        and .status == \"done\" and (.device.name | length > 0) and .threads == 1
        and .first_frame_seconds > 0 and .first_frame_seconds <= .wall_seconds and .cpu_seconds.encode > 0
        and (.shots[0] | .name == \"shot\" and .frames.written == $frames and .repairs == []
            and .conventions[\"motion-y\"] == \"down\" and any(.gpu_passes[]; .count == $frames))"
    mv out first
    exits 0 resolve --settings run.json --report -
    diff -r first out
    diff <(jq .settings run.json) <(jq .settings <<<"$output")
}

@test "a report records what the check adopted" {
    jq '.frames[].jitter[1] *= -1' "$PROJECT/testdata/tiny/camera.json" >shot/camera.json
    exits 0 resolve shot -o 'out/#.png' --report run.json
    json_holds run.json '.shots[0].adopted["jitter-y"] == "up"'
}

@test "a report never replaces an input, and a path that cannot be written stops the run early" {
    echo '{"sharpen": 0.5}' >settings.json
    for path in shot/camera.json settings.json shot/color.0001.exr out/1.png shot settings.json/run.json; do
        exits 2 resolve shot -o 'out/#.png' --settings settings.json --report $path
    done
    diff -r shot "$PROJECT/testdata/tiny"
    json_holds settings.json '. == {sharpen: 0.5}'
    [[ ! -e out ]]
}

@test "bad shots do not stop a batch, and each good one has the bytes of a run of its own" {
    cp -r shot 'last #1'
    cp -r shot truncated
    truncate --size -100 truncated/color.0003.exr
    exits 2 resolve shot missing truncated 'last #1' -o 'out/{shot}/#.png' --report run.json
    says '2 of 4 shots failed: missing, truncated' color.0003.exr
    [[ $(grep -c 'taa: using ' <<<"$stderr") == 1 ]]
    json_holds run.json '[.shots[].status] == ["done", "failed", "failed", "done"] and .status == "failed"'
    exits 0 resolve 'last #1' -o 'alone/#.png'
    diff -r alone 'out/last #1'
}

@test "shots that would share files are refused, also by --dry-run, which writes nothing" {
    cp -r shot other
    exits 2 resolve shot other -o 'out/#.png'
    says '{shot}'
    exits 2 resolve shot other -o 'out/#.png' --dry-run
    exits 2 resolve shot missing -o 'out/{shot}/#.png' --dry-run
    says 'shot: ready' '1 of 2 shots failed: missing'
    exits 0 resolve shot other -o 'out/{shot}/#.png' --dry-run
    [[ ! -e out ]]
}

@test "a fault in the options is said once, not for each shot" {
    cp -r shot other
    exits 2 resolve shot other -o 'out/{shot}/#.png' --chunk 0/4
    [[ $stderr == 'taa: error: --chunk '* && $stderr != *$'\n'* ]]
}

@test "a batch stops when the disk refuses two shots in a row" {
    cp -r shot second
    cp -r shot third
    run -3 bash -c "ulimit -f 1; '$TAA' resolve shot second third -o 'out/{shot}/#.exr' 2>&1 | cat; exit \${PIPESTATUS[0]}"
    prints '1 of 3 shots were not started after 2 failed: shot, second'
    [[ -z $(find out -type f) ]]
}

@test "finished files are named for xargs, kept ones too" {
    exits 0 resolve shot -o 'a b/#.png' --no-check --frames 1-2 --print-files
    [[ $output == $'a b/1.png\na b/2.png' ]]
    exits 0 resolve shot -o 'a b/#.png' --no-check --frames 2-3 --print-files --resume
    [[ $output == $'a b/2.png\na b/3.png' ]]
    [[ $(taa resolve shot -o $'a\nb/#.png' --no-check --print0 | xargs -0 -n 1 pngcheck | grep -c '^OK') == "$frames" ]]
    exits 2 resolve shot -o $'a\nb/#.png' --no-check --print-files
    says --print0
}

@test "standard output carries one thing" {
    exits 2 resolve shot -o - --format y4m --print0
    exits 2 resolve shot -o - --format y4m --report -
    exits 2 resolve shot -o 'out/#.png' --print-files --report -
    exits 2 resolve shot shot -o - --format y4m
    says 'only one shot'
    exits 2 resolve shot -o -
    says --format
}

@test "one run feeds ffmpeg and writes files" {
    set -o pipefail
    taa resolve shot -o - --format rgb24 -o 'out/#.png' --no-alpha >frames.rgb
    ffmpeg -v error -i out/%d.png -f rawvideo -pix_fmt rgb24 - | cmp - frames.rgb
}

@test "a closed pipe ends the run quietly" {
    mkfifo pipe
    exec 7<>pipe
    exec 8>pipe 7<&- # now it has no reader
    for options in '-o - --format y4m' '-o out/#.png --print-files'; do
        # shellcheck disable=SC2086  # several words
        taa resolve shot --quiet --no-check $options >&8 2>messages || status=$?
        [[ $status == 141 && ! -s messages ]]
        status=0
    done
}
