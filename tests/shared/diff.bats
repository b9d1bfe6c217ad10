#!/usr/bin/env bats
# `taa diff` against other people's figures and tools.

load ../cli/common

FLIP=$SHARED/real/flip

@test "LDR-FLIP gives NVIDIA's mean" {
    exits 1 diff "$FLIP"/ldr_{reference,test}.png --json report.json
    json_holds report.json '.summary.flip_mean - 0.045412 | fabs < 1e-5'
}

@test "HDR-FLIP gives NVIDIA's exposures and mean" {
    exits 1 diff "$FLIP"/hdr_{reference,test}.exr --json report.json
    json_holds report.json '(.summary.flip_mean - 0.138888 | fabs < 1e-4) and (.frames[0].flip_exposures |
        .count == 6 and (.first + 2.5434 | fabs < 1e-3) and (.last - 3.1737 | fabs < 1e-3))'
}

@test "PSNR and SSIM agree with scikit-image" {
    for pair in ldr_%s.png hdr_%s.exr; do
        exits 1 diff "$FLIP/${pair/\%s/reference}" "$FLIP/${pair/\%s/test}" --json report.json
        /usr/bin/python3 - <<'END'
import json
import OpenImageIO as oiio
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

report = json.load(open("report.json"))
a, b = (oiio.ImageBuf(report[side]).get_pixels(oiio.FLOAT).astype(float) for side in ("reference", "test"))
psnr = peak_signal_noise_ratio(a, b, data_range=1)
ssim = structural_similarity(a, b, data_range=1, channel_axis=2, gaussian_weights=True, use_sample_covariance=False)
assert abs(report["summary"]["psnr"] - psnr) < 1e-4, psnr
assert abs(report["summary"]["ssim"] - ssim) < 1e-5, ssim
END
    done
}

@test "a Blender capture resolved with no rejection ghosts, and its input flickers" {
    export TAA_VALIDATE=0
    capture=$SHARED/captures/runner
    gate=(--capture "$capture" --frames 12-13 --max-ghosting 0.08 --max-flicker 0.07)
    taa resolve "$capture" --frames 12-13 -o 'good/####.exr'
    taa resolve "$capture" --frames 12-13 -o 'trails/####.exr' --weights fixed --rectify off --no-depth-rejection \
        --no-normal-rejection
    exits 0 diff "$capture/truth.####.exr" good "${gate[@]}"
    exits 1 diff "$capture/truth.####.exr" trails "${gate[@]}"
    prints "worst frame" "; ghosting"
    exits 1 diff "$capture/truth.####.exr" "$capture/color.####.exr" "${gate[@]}"
    [[ $output == *": flicker"* && $output != *"; ghosting"* ]]
}
