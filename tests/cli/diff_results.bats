#!/usr/bin/env bats
# Reports, heat maps and --accept.

load common
load diff

# unchanged FOLDER: it still holds what `cp -r FOLDER before` saw.
unchanged() { diff -r "$1" before; }

@test "the JSON is strict when PSNR is infinite, and alone on standard output" {
    exits 0 diff base.png deep.png --json -
    /usr/bin/python3 -c 'import json, sys; json.load(sys.stdin, parse_constant=sys.exit)' <<<"$output"
    json_holds <(echo "$output") '.version == 1 and (.summary | .psnr == null and .equal and .ssim == 1)'
    says "1 frame equal"
}

@test "reports list missing frames as failures, and give GPU time by pass" {
    cp -r ten out && rm out/f.0004.png && cp base.png out/f.0009.png
    exits 1 diff ten out --max-flip 0.1 --json report.json --junit report.xml
    json_holds report.json '[.frames[] | select(.passed | not) | [.frame, .test]] == [[4, null], [9, "out/f.0009.png"]]
        and .limits == {"flip_mean": 0.1} and .gpu_passes.diff_flip.count == 1 and .summary.passed == false'
    [[ $(xmllint --xpath 'concat(count(//testcase), " ", count(//failure), " ", //testsuite/@failures)' report.xml) == "10 2 2" ]]
    contains "$(xmllint --xpath 'string(//testcase[9]/failure)' report.xml)" "FLIP" "worst at ("
}

@test "names stay text in JSON, XML, HTML and the terminal" {
    name=$'<script>"&\'%s\\]]> é\n\e[31m\xff\xef\xbf\xbf.png'
    mkdir a b && cp base.png "a/$name" && cp step.png "b/$name"
    exits 1 diff a b --json report.json --junit report.xml --html report.html
    [[ $output != *$'\e'* ]]
    [[ $(jq -j '.frames[0].name' report.json) == $'<script>"&\'%s\\]]> é\n\e[31m\xef\xbf\xbd\xef\xbf\xbf.png' ]]
    contains "$(xmllint --xpath 'string(//testcase/@name)' report.xml)" $'<script>"&\'%s\\]]> é\n'
    [[ $(grep -c '<script>' report.html) == 1 ]]
}

@test "the page keeps the worst frames that fit its size" {
    cp -r ten out && cp base.png out/f.0006.png
    exits 1 diff ten out --html all.html
    [[ $(grep -c 'id="heat-' all.html) == 10 ]]
    exits 1 diff ten out --html small.html --html-size 0
    sed -n 's|.*id="test-0">\(.*\)</script>|\1|p' small.html | base64 -d >kept.png
    [[ $(grep -c 'id="heat-' small.html) == 1 ]]
    exits 0 diff base.png kept.png
}

@test "--quiet speaks only of failure" {
    exits 0 diff base.png deep.png --quiet
    [[ -z $output$stderr ]]
    exits 1 diff base.png step.png --quiet
    prints FAILED
}

@test "no report or heat map replaces a picture, or another report" {
    cp -r ten before && cp -r ten out && ln -s ten/f.0001.png link.json
    for option in --heat-map=ten '--heat-map=out/../ten/f.####.png' --json=ten/f.0001.png --html=link.json; do
        exits 2 diff ten out "$option"
    done
    unchanged ten
    exits 2 diff ten out --json report --junit report
    exits 2 diff ten out --heat-map heat.png
    says "several frames one name"
}

@test "--accept copies new and changed frames, and only those" {
    cp -r ten out && cp base.png out/f.0003.png && cp narrow.png out/f.0004.png && cp step.png out/f.0011.png
    untouched=$(stat -c %i ten/f.0001.png)
    exits 0 diff ten out --accept
    says "accepted 3 of 11"
    diff -r ten out
    [[ $(stat -c %i ten/f.0001.png) == "$untouched" ]]
}

@test "--accept starts a reference that does not exist, under the names asked for" {
    exits 0 diff new/folder ten --accept
    diff -r new/folder ten
    exits 0 diff 'named/g_##.png' ten --accept
    cmp named/g_07.png ten/f.0007.png
    exits 0 diff one.exr base.exr --accept
    cmp one.exr base.exr
}

@test "--accept changes nothing when the test is incomplete, broken, misnamed or the reference itself" {
    cp -r ten before
    attempt() {
        rm -rf out && cp -r ten out && cp base.png out/f.0001.png
        eval "$1"
        exits 2 diff ten "${3:-out}" --accept
        says "$2"
        unchanged ten
    }
    attempt 'rm out/f.0010.png' "has no match for ten/f.0010.png"
    attempt 'rm out/*' "has no match"
    attempt 'head -c -40 base.png >out/f.0011.png' f.0011.png
    attempt 'cp nan.exr out' "nan.exr holds NaN"
    attempt 'rm out/* && cp base.png out/other.0001.png' "other names"
    attempt : "on both sides" ./ten
    exits 2 diff 'new/####.png' 'out/f.####.exr' --accept
    exits 2 diff new.png base.exr --accept
    [[ ! -e new && ! -e new.png ]]
}

@test "--accept keeps to --frames, and a settings file cannot ask for it" {
    mkdir out && cp base.png out/f.0002.png && cp base.png out/f.0003.png && cp -r ten before
    echo '{"version": 1, "accept": true}' >settings.json
    exits 2 diff ten out --frames 2 --settings settings.json
    unchanged ten
    exits 0 diff ten out --frames 2 --accept
    cp base.png before/f.0002.png
    unchanged ten
}
