#!/usr/bin/env bats
# The ways in which a gate could pass by accident, or fail by one.

load common
load diff

# Limits that any finite difference stays within.
LAX=(--max-off-percent 100)

@test "with no limit, the smallest difference fails, and is placed" {
    exits 1 diff base.png step.png
    prints "step.png at (5, 3): 1 pixel is different" FAILED
    exits 1 diff base.png deep-step.png
    exits 1 diff zero.exr denormal.exr
    exits 1 diff zero.exr denormal.exr --max-error 0
    exits 1 diff zero.exr denormal.exr --tolerance 0
}

@test "the same pixels are equal however they are stored" {
    for pair in base.png:deep.png base.png:opaque.png base.exr:float.exr opaque.exr:base.exr base.exr:layers.exr \
        aovs-a.exr:aovs-b.exr zero.exr:minus-zero.exr nan.exr:half-nan.exr inf.exr:half-inf.exr; do
        exits 0 diff "${pair%:*}" "${pair#*:}"
        prints "1 frame equal"
    done
}

@test "palette, grey, 16-bit and interlaced PNGs equal their RGB" {
    convert() { ffmpeg -v error -i "$1" -pix_fmt "$2" "${@:4}" "$3"; }
    mkdir kinds plain
    convert base.png pal8 kinds/palette.png
    convert base.png gray kinds/grey.png
    convert base.png rgb24 kinds/interlaced.png -flags +ildct
    cp deep.png kinds
    contains "$(pngcheck kinds/*)" palette grayscale 48-bit ", interlaced"
    for name in palette grey; do convert "kinds/$name.png" rgb24 "plain/$name.png"; done
    for name in interlaced deep; do cp base.png "plain/$name.png"; done
    exits 0 diff kinds plain
    prints "4 frames equal"
}

@test "NaN and infinity on one side fail whatever the limits, and are named" {
    exits 1 diff base.exr nan.exr "${LAX[@]}"
    prints "nan.exr at (5, 3): 1 pixel is NaN only in the test"
    exits 1 diff nan.exr base.exr --max-flip 1 --heat-map heat.png
    prints "NaN only in the reference"
    [[ $(pixel heat.png 5 3) == "0 229 255" ]]
    exits 1 diff base.exr nan-alpha.exr "${LAX[@]}"
    exits 1 diff inf.exr nan.exr "${LAX[@]}"
    for other in base minus-inf huge; do
        exits 1 diff inf.exr "$other.exr" "${LAX[@]}"
        prints "infinite on one side only"
    done
}

@test "values that overflow the arithmetic fail each limit" {
    exits 1 diff zero.exr huge.exr --min-psnr 0 --max-error 1e30 --tolerance 1 --max-region-error 0.01 \
        --min-ssim 0.999 --max-flip 1e-4 --json report.json
    json_holds report.json '.frames[0].past_limits | length == 6'
    exits 1 diff huge.exr minus-huge.exr --tolerance 1
}

@test "alpha counts in every metric, also when one side has none" {
    limits=(--min-psnr 30 --max-error 0.1 --tolerance 0.1 --max-region-error 0.1 --min-ssim 0.99 --max-flip 0.1)
    for pair in base.png:faded.png faded.exr:base.exr black.png:clear.png; do
        exits 1 diff "${pair%:*}" "${pair#*:}" "${limits[@]}" --json report.json
        json_holds report.json '.frames[0].past_limits | length == 6'
    done
}

@test "differences above 1 count in every metric, and the tolerance scales with them" {
    mkdir a b
    cp light100.exr a/1.exr && cp light100.exr a/2.exr && cp light100.exr b/1.exr && cp light200.exr b/2.exr
    exits 1 diff a b --min-psnr 0 --max-error 50 --tolerance 0.5 --max-region-error 0.5 --min-ssim 0.9 --max-flip 0.1 \
        --max-flicker 0.1 --json report.json
    json_holds report.json '[.frames[].past_limits | length] == [0, 7]'
    exits 0 diff light100.exr light100-and-a-bit.exr --tolerance 0.001
}

@test "an allowance passes a few pixels slightly off, and a hard limit fails one block" {
    allowance=(--tolerance 0.01 --max-off-percent 0.1)
    exits 1 diff large.png specks.png --tolerance 0.01
    prints "pixels off 0.003% is over"
    exits 0 diff large.png specks.png "${allowance[@]}" --max-region-error 0.05
    exits 0 diff large.png block.png "${allowance[@]}"
    exits 1 diff large.png block.png "${allowance[@]}" --max-region-error 0.6
    prints "at (208, 104): region error 0.60784 is over"
}

@test "limits hold for each frame, not for the mean" {
    cp -r ten out
    cp base.png out/f.0007.png
    exits 1 diff ten out --max-flip 0.2 --json report.json
    json_holds report.json '.summary | .flip_mean < 0.2 and .failed == 1 and .worst_frame.frame == 7'
}

@test "ten frames against nine, eleven and none fail and name the frames" {
    cp -r ten nine && rm nine/f.0004.png
    cp -r ten eleven && cp base.png eleven/f.0011.png
    mkdir none
    exits 1 diff ten nine "${LAX[@]}"
    prints "missing from the test: frame 4 (f.0004.png)"
    exits 1 diff 'ten/f.####.png' eleven/f.%04d.png "${LAX[@]}"
    prints "missing from the reference: frame 11"
    for nothing in none never-made 'none/f.####.png'; do
        exits 1 diff ten "$nothing" "${LAX[@]}"
        prints "no frames in the test" "frames 1-10"
    done
    exits 1 diff none ten
    prints "no frames in the reference"
}

@test "nothing against nothing is refused" {
    mkdir none
    exits 2 diff none none
    says "no frames"
    exits 2 diff 'ten/g.####.png' 'ten/h.####.png'
    exits 2 diff base.png absent.png
    exits 2 diff "" ""
    exits 2 diff ten ten --frames 9-12
    says "they have 1 to 10"
    exits 2 diff ten ten --frames 20-
}

@test "a folder's every picture counts: other sequences, single files and subfolders" {
    mkdir -p a/shot && cp -r ten a/shot && cp base.exr base.png a && cp -r a b
    exits 0 diff a b/
    prints "12 frames equal"
    cp step.png b/shot/ten/f.0002.png && mv b/base.exr b/other.exr
    exits 1 diff a b
    prints "worst frame: shot/ten/f.0002.png" "from the test: base.exr" "from the reference: other.exr"
}

@test "one sequence pairs with another by number, whatever the name and padding" {
    mkdir out
    for number in {1..10}; do cp "ten/f.$(printf %04d "$number").png" "out/take_$number.png"; done
    exits 0 diff ten out
    rm out/take_1.png
    exits 0 diff ten out --frames 2-
    exits 2 diff ten/f.0002.png out
    cp base.png 'bug#12.png'
    exits 0 diff base.png 'bug#12.png'
}

@test "different sizes fail whatever the limits" {
    exits 1 diff base.exr narrow.exr "${LAX[@]}"
    prints "24x16 in the reference, 23x16 in the test"
}

@test "depth, motion and layers are compared in full" {
    for channels in Z RG XYZ; do exits 1 diff "$channels-a.exr" "$channels-b.exr"; done
    exits 1 diff aovs-a.exr aovs-b.exr --layer spec
    exits 2 diff aovs-a.exr base.exr --layer spec
    says base.exr "has B, G, R"
    exits 2 diff base.png step.png --layer spec
}

@test "PNG against EXR is refused" {
    exits 2 diff base.png base.exr "${LAX[@]}"
    says "write both sides in one format"
}

@test "broken files are refused, even when both sides have the same bytes" {
    for name in base.png base.exr; do
        head -c -40 "$name" | tee "a-$name" >"b-$name"
        exits 2 diff "a-$name" "b-$name"
        says "-$name"
    done
}

@test "the same files on both sides are equal, with a warning" {
    ln -s ten link
    exits 0 diff ten link
    says "the very same files"
    cp -r ten copy
    exits 0 diff ten copy
    [[ ${stderr?} != *warning* ]]
}

@test "files with the same bytes need no device" {
    cp -r ten copy
    exits 0 diff ten copy --device 'no such device' --max-flicker 0 --json report.json
    json_holds report.json '.summary | .equal and .ssim == 1 and .flip_mean == 0 and .flicker == 0'
}

@test "a limit that is no number, or that nothing could exceed, is refused" {
    for limit in nan -0.1 inf 5 "" 0,01; do exits 2 diff base.png step.png --max-flip "$limit"; done
    for option in min-psnr min-ssim max-error tolerance max-off-percent max-region-error max-flicker; do
        for limit in nan -1 inf; do exits 2 diff base.exr float.exr "--$option" "$limit"; done
    done
    for option in max-error tolerance max-region-error max-flicker; do
        exits 2 diff base.png step.png "--$option" 2
        says "would let any PNG pass"
    done
}

@test "a limit on what cannot be measured is refused" {
    exits 2 diff base.png step.png --max-flicker 0.1 --json report.json
    says "--max-flicker cannot be checked"
    [[ ! -e report.json ]]
    exits 2 diff tiny.png tiny.png --min-ssim 0.5
    says "SSIM needs 11"
    exits 2 diff ten ten --max-ghosting 0.1
    says --capture
    exits 2 diff aovs-a.exr aovs-b.exr --color-layer spec
    says "needs --capture"
}
