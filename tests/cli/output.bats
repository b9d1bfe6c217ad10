#!/usr/bin/env bats
# The commands of docs/output.md, judged by ffmpeg, oiiotool and pngcheck.
load common

resolve() { taa resolve "$PROJECT/testdata/tiny" --frames 1-2 --quiet "$@"; }

# rgb FFMPEG-ARGUMENT...: decodes to 8-bit RGB.
rgb() { ffmpeg -nostdin -v error -xerror "$@" -f rawvideo -pix_fmt rgb24 -; }

# near CODES A B: two files of bytes have one length and differ by at most CODES.
near() {
    /usr/bin/python3 -c '
import sys
a, b = (open(path, "rb").read() for path in sys.argv[2:])
worst = max(abs(x - y) for x, y in zip(a, b, strict=True))
sys.exit(f"off by {worst}" if worst > int(sys.argv[1]) else 0)' "$@"
}

@test "a PNG is its EXR as an sRGB viewer shows it" {
    resolve -o '#.png' -o '#.exr'
    pngcheck -v 2.png | grep sRGB
    iinfo -v 2.exr | grep 'half openexr'
    oiiotool 2.exr --colorconvert linear sRGB -d uint8 -o viewed.png
    idiff -fail 0.004 -warn 0.004 viewed.png 2.png
}

@test "every pipe that ffmpeg reads shows the PNGs' colours" {
    resolve -o '#.png'
    rgb -i %d.png >expected
    resolve -o - --format rgb24 | cmp - expected
    resolve -o - --format png >stream
    rgb -f image2pipe -i stream | cmp - expected
    for depth in 8 10; do
        resolve -o - --format y4m --y4m-depth $depth >stream
        near 2 <(rgb -i stream) expected
    done
    resolve -o - --format gbrpf32le >stream
    near 1 expected <(rgb -f rawvideo -pixel_format gbrpf32le -video_size 64x36 -i stream \
        -vf zscale=transferin=linear:transfer=iec61966-2-1,format=gbrp)
}

@test "the colour's attributes reach the EXR" {
    cp -r "$PROJECT/testdata/tiny" capture
    oiiotool capture/color.0001.exr --attrib owner 'Studio é' \
        --attrib:type=timecode smpte:TimeCode 01:02:03:04 -o capture/color.0001.exr
    for compression in zip piz; do
        taa resolve capture --frames 1-1 -o '#.exr' --exr-compression $compression
        contains "$(iinfo -v 1.exr)" 'Studio é' 01:02:03:04 "$compression"
    done
}

@test "one run writes every debug picture" {
    resolve -o '#.png' --debug-rejection 'rejection#.exr' --debug-weight 'weight#.exr' \
        --debug-motion 'motion#.png' --debug-tile-max 'tile#.png' --debug-neighbour-max 'neighbour#.png'
    contains "$(iinfo --stats rejection1.exr)" 'Min: 1.000000 0.999'
    contains "$(iinfo --stats weight1.exr)" 'Max: 0.000000'
    iinfo --stats weight2.exr | grep -E 'Avg: 0\.[1-9]'
    pngcheck motion2.png tile2.png neighbour2.png
}
