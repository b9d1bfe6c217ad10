# For the tests of `taa diff`: `load common`, then `load diff`. Each test starts with its own copy of a set of
# tests/support/diff_cases.py, the one that DIFF_CASES names.
# shellcheck shell=bash

setup_file() { cd "$BATS_FILE_TMPDIR" && /usr/bin/python3 -B "$PROJECT/tests/support/diff_cases.py" "${DIFF_CASES:-gate}"; }

# The gate's tests run the same passes many times over, so the validation layer is for the metrics' tests.
setup() {
    enter_scratch
    cp -r "$BATS_FILE_TMPDIR"/* .
    [[ $DIFF_CASES == metrics ]] || export TAA_VALIDATE=0
}

# pixel FILE X Y: the 8-bit values of a PNG's pixel, as "R G B".
pixel() {
    ffmpeg -v error -i "$1" -vf "crop=1:1:$2:$3" -f rawvideo -pix_fmt rgb24 - | od -An -tu1 | xargs
}
