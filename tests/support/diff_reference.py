"""diff_reference.py REPORT: checks each frame of a `taa diff` JSON report against the metrics' definitions.

Everything here is done the plain way: in double precision, with whole two-dimensional windows."""
import json
import sys

import numpy as np
import OpenImageIO as oiio
from numpy.lib.stride_tricks import sliding_window_view

XYZ = np.array([[0.41238656, 0.35759149, 0.18045049],
                [0.21263682, 0.71518298, 0.07218020],
                [0.01933062, 0.11919716, 0.95037259]])
WHITE = XYZ.sum(axis=1)


def load(path):
    """The stored values as RGBA."""
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    pixels = oiio.ImageBuf(path, 0, 0, config).get_pixels(oiio.FLOAT).astype(np.float64)
    return pixels if pixels.shape[2] == 4 else np.dstack([pixels, np.ones(pixels.shape[:2])])


def windows(plane, kernel):
    return np.einsum("yxij,ij->yx", sliding_window_view(plane, kernel.shape), kernel)


def convolve(plane, kernel):
    return windows(np.pad(plane, len(kernel) // 2, "edge"), kernel)


def grid(radius):
    return np.meshgrid(np.arange(-radius, radius + 1), np.arange(-radius, radius + 1))


def ssim(a, b):
    x, y = grid(5)
    kernel = np.exp(-(x * x + y * y) / 4.5)
    kernel /= kernel.sum()
    mean_a, mean_b = windows(a, kernel), windows(b, kernel)
    variances = windows(a * a + b * b, kernel) - mean_a ** 2 - mean_b ** 2
    covariance = windows(a * b, kernel) - mean_a * mean_b
    return np.mean((2 * mean_a * mean_b + 1e-4) * (2 * covariance + 9e-4)
                   / ((mean_a ** 2 + mean_b ** 2 + 1e-4) * (variances + 9e-4)))


def hunt_lab(rgb):
    t = rgb @ XYZ.T / WHITE
    f = np.where(t > (6 / 29) ** 3, np.cbrt(t), t * 841 / 108 + 4 / 29)
    lightness = 116 * f[..., 1] - 16
    a, b = 500 * (f[..., 0] - f[..., 1]), 200 * (f[..., 1] - f[..., 2])
    return np.stack([lightness, 0.01 * lightness * a, 0.01 * lightness * b], -1)


def hyab(difference):
    return (abs(difference[..., 0]) + np.hypot(difference[..., 1], difference[..., 2])) ** 0.7


def perceive(rgb, ppd):
    """The filtered colour, and the strengths of edges and points."""
    x, y, z = np.moveaxis(rgb @ XYZ.T / WHITE, -1, 0)
    across, down = grid(int(np.ceil(3 * np.sqrt(0.04 / (2 * np.pi ** 2)) * ppd)))
    degrees_squared = (across ** 2 + down ** 2) / ppd ** 2

    def blur(plane, *terms):
        kernel = sum(a * np.sqrt(np.pi / b) * np.exp(-np.pi ** 2 * degrees_squared / b) for a, b in terms)
        return convolve(plane, kernel / kernel.sum())

    luma = (blur(116 * y - 16, (1, 0.0047)) + 16) / 116
    cx, cz = blur(500 * (x - y), (1, 0.0053)), blur(200 * (y - z), (34.1, 0.04), (13.5, 0.025))
    seen = np.clip(np.dstack([luma + cx / 500, luma, luma - cz / 200]) * WHITE @ np.linalg.inv(XYZ).T, 0, 1)

    sigma = 0.5 * 0.082 * ppd
    across, down = grid(int(np.ceil(3 * sigma)))
    gaussian = np.exp(-(across ** 2 + down ** 2) / (2 * sigma ** 2))
    strengths = []
    for kernel in (-across * gaussian, (across ** 2 / sigma ** 2 - 1) * gaussian):
        kernel = kernel / np.where(kernel > 0, kernel[kernel > 0].sum(), -kernel[kernel < 0].sum())
        strengths.append(np.hypot(convolve(y, kernel), convolve(y, kernel.T)))
    return hunt_lab(seen), np.array(strengths)


def ldr_flip(a, b, ppd):
    (lab_a, features_a), (lab_b, features_b) = perceive(a, ppd), perceive(b, ppd)
    widest = hyab(hunt_lab(np.array([0., 1, 0])) - hunt_lab(np.array([0., 0, 1])))
    colour = np.interp(hyab(lab_a - lab_b) / widest, [0, 0.4, 2.2], [0, 0.95, 1.1])
    return colour ** (1 - np.sqrt(abs(features_a - features_b).max(axis=0) / np.sqrt(2)))


def aces(light):
    x = 0.6 * np.maximum(light, 0)
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)


def exposures(a, b):
    for picture in (a, b):
        light = np.sort(picture[..., :3] @ [0.2126, 0.7152, 0.0722], axis=None)
        if light[-1] > 0:
            light = light if light[len(light) // 2] > 0 else light[light > 0]
            bright = max(np.roots([2.51 - 0.85 * 2.43, 0.03 - 0.85 * 0.59, -0.85 * 0.14])) / 0.6
            first, last = np.log2(bright / light[[-1, len(light) // 2]])
            return np.linspace(first, last, np.clip(int(np.ceil(last - first)), 2, 32))
    return [0]


def flip(a, b, is_hdr, is_transparent, ppd):
    def show(picture, stops, background):
        rgb, alpha = picture[..., :3], picture[..., 3:]
        shown = aces(rgb * 2 ** stops) if is_hdr else alpha * np.where(
            rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        return np.clip(shown + background * (1 - alpha), 0, 1)

    return np.max([ldr_flip(show(a, stops, background), show(b, stops, background), ppd)
                   for stops in (exposures(a, b) if is_hdr else [0])
                   for background in range(1 + is_transparent)], axis=0).mean()


def visible(picture):
    size = abs(picture[..., :3])
    encoded = np.select([size <= 0.0031308, size <= 1], [12.92 * size, 1.055 * size ** (1 / 2.4) - 0.055],
                        1 + 1.055 / 2.4 * np.log(np.maximum(size, 1)))
    return np.dstack([np.sign(picture[..., :3]) * encoded, picture[..., 3]])


def expect(frame, settings, last_error):
    """The frame's metrics, and its visible error."""
    a, b = load(frame["reference"]), load(frame["test"])
    is_hdr = frame["name"].endswith(".exr")
    is_transparent = bool((a[..., 3] != 1).any() or (b[..., 3] != 1).any())
    channels = 3 + is_transparent
    relative = (abs(a - b) / np.maximum(abs(a), 1)).max(axis=2)
    square = np.ones(np.minimum(relative.shape, 8))
    error = visible(b) - visible(a) if is_hdr else b - a
    mean_square = np.mean((a - b)[..., :channels] ** 2)
    return error, {
        "psnr": -10 * np.log10(mean_square) if mean_square else None,
        "max_error": abs(a - b).max(),
        "off_percent": 100 * np.mean(relative > settings["tolerance"]),
        "region_error": windows(relative, square / square.size).max(),
        "ssim": np.mean([ssim(a[..., c], b[..., c]) for c in range(channels)])
        if min(relative.shape) > 10 else None,
        "flip_mean": flip(a, b, is_hdr, is_transparent, settings["ppd"]),
        "flicker": None if last_error is None else np.sqrt(np.mean(abs(error - last_error).max(axis=2) ** 2)),
    }


def main(path):
    report = json.load(open(path))
    assert report["frames"]
    error, last_number, wrong = None, None, []
    for frame in report["frames"]:
        follows = last_number is not None and frame["frame"] == last_number + 1
        error, expected = expect(frame, report["settings"], error if follows else None)
        last_number = frame["frame"]
        for key, value in expected.items():
            # Single precision shows in FLIP's root of a difference near 0, and in SSIM on bright values.
            slack = 6e-5 if key in ("flip_mean", "ssim") else 1e-6
            if (value is None) != (frame[key] is None) or (value is not None and not np.isclose(
                    frame[key], value, rtol=1e-5, atol=slack)):
                wrong.append(f"{frame['name']}: {key} is {frame[key]}, not {value}")
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main(sys.argv[1])
