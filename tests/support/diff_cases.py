"""diff_cases.py SET: writes the pictures for one file of `taa diff` tests into the working folder."""
import json
import sys
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

random = np.random.default_rng(7)


def save(path, pixels, kind=None, channels=None, **attributes):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    height, width, count = pixels.shape
    spec = oiio.ImageSpec(width, height, count, kind or ("uint8" if path.endswith(".png") else "half"))
    spec.attribute("oiio:UnassociatedAlpha", 1)
    if channels:
        spec.channelnames = tuple(channels)
    for name, value in attributes.items():
        spec.attribute(name, value)
    file = oiio.ImageOutput.create(path)
    samples = np.ascontiguousarray(pixels, np.float32)
    assert file.open(path, spec) and file.write_image(samples) and file.close()


def blobs(width, height, channels=3):
    """Structure at several scales, from 0 to 1."""
    positions = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1)
    waves = np.sin(positions @ random.normal(0, 0.4, (2, 9)) + random.uniform(0, 7, 9))
    return 0.5 + 0.5 * np.tanh(waves @ random.normal(0, 0.7, (9, channels)))


def changed(pixels, value, y=3, x=5, channel=1):
    result = pixels.copy()
    result[y, x, channel] = value
    return result


def with_alpha(pixels, alpha):
    return np.dstack([pixels, np.broadcast_to(alpha, pixels.shape[:2])])


def noisy(pixels):
    return np.clip(pixels + random.normal(0, 0.04, pixels.shape), 0, 1)


def metrics():
    def pair(name, reference, test, reference_kind=None, test_kind=None):
        save(f"a/{name}", reference, reference_kind)
        save(f"b/{name}", test, test_kind)

    # The last two sizes pass the 128 rows of a tally and the 8192 pixels of a group.
    for width, height in [(1, 1), (3, 2), (13, 1), (11, 11), (37, 21), (5, 131), (131, 67)]:
        picture = blobs(width, height)
        pair(f"size-{width}x{height}-.png", picture, noisy(picture))
        if width < 100:
            pair(f"size-{width}x{height}-hdr.exr", 40 * picture ** 5, 40 * noisy(picture) ** 5)
    picture, clear = blobs(23, 14), blobs(23, 14, 4)
    pair("alpha.png", clear, noisy(clear), "uint16", "uint8")
    pair("alpha.exr", clear, noisy(clear), "float", "half")
    pair("alpha-on-one-side.png", picture, with_alpha(picture, clear[..., 3]))
    pair("opaque-alpha.exr", with_alpha(picture, 1), noisy(picture))
    pair("bright.exr", 5e4 + picture, 5e4 + noisy(picture), "float", "float")
    pair("negative.exr", picture - 0.2, noisy(picture) - 0.2)
    pair("mostly-black.exr", picture * (picture[..., :1] > 0.9), noisy(picture) * (picture[..., :1] > 0.9))
    pair("black.exr", 0 * picture, changed(0 * picture, 3))
    pair("flat.exr", 0 * picture + 2, 0 * picture + 3)
    for number in [1, 2, 3, 4, 5, 7]:
        picture = blobs(19, 12)
        other = picture if number in (3, 4) else noisy(picture)
        pair(f"shot.{number}.png", picture, other)
        pair(f"shot-hdr.{number}.exr", 9 * picture ** 3, 9 * other ** 3)

    picture = blobs(45, 33)
    save("ppd/a/f.png", picture)
    save("ppd/b/f.png", noisy(picture))
    sliding_square()


def sliding_square():
    """A square that uncovers 4x20 pixels a frame, with a cut at frame 4. The test is wrong by 0.2 just
    there, and by 0.4 in a strip that was never covered."""
    Path("square").mkdir()
    frames = [{"frame": number, "jitter": [0, 0], "cut": number == 4} for number in range(1, 5)]
    Path("square/camera.json").write_text(json.dumps({"version": 1, "frames": frames}))
    for number in range(1, 5):
        depth, motion, test = np.full((31, 45, 1), 9.0), np.zeros((31, 45, 2)), np.zeros((31, 45, 3))
        left = 4 * number
        depth[5:25, left:left + 12], motion[5:25, left:left + 12, 0] = 2, -4
        test[5:25, left - 4:left], test[28:] = 0.2, 0.4
        save(f"square/color.{number:04}.exr", test)
        save(f"square/depth.{number:04}.exr", depth, "float", "Z")
        save(f"square/motion.{number:04}.exr", motion, "float", "RG")
        for scale in (1, 2):
            enlarged = test.repeat(scale, 0).repeat(scale, 1)
            save(f"square{scale}/a/{number}.png", 0 * enlarged)
            save(f"square{scale}/b/{number}.png", enlarged)


def gate():
    picture = np.round(blobs(24, 16) * 200) / 255
    for extension in ("png", "exr"):
        save(f"base.{extension}", picture)
        save(f"opaque.{extension}", with_alpha(picture, 1))
        save(f"faded.{extension}", with_alpha(picture, 0.5))
        save(f"narrow.{extension}", picture[:, :-1])
    save("step.png", changed(picture, picture[3, 5, 1] + 1 / 255))
    save("deep.png", picture, "uint16")
    save("deep-step.png", changed(picture, picture[3, 5, 1] + 1 / 65535), "uint16")
    save("black.png", 0 * picture)
    save("clear.png", with_alpha(0 * picture, 0))
    save("tiny.png", picture[:8, :8])

    half = picture.astype(np.float16).astype(np.float32)
    save("float.exr", half, "float", compression="piz")
    save("layers.exr", np.dstack([picture, picture[..., :2]]), channels=["R", "G", "B", "Z", "id.R"])
    for name, other in [("aovs-a", picture), ("aovs-b", 1 - picture)]:
        save(f"{name}.exr", np.dstack([picture, other]), channels=[*"RGB", "spec.R", "spec.G", "spec.B"])
    for name, value in [("nan", np.nan), ("inf", np.inf), ("minus-inf", -np.inf), ("zero", 0),
                        ("minus-zero", -0.0), ("denormal", 1e-42), ("huge", 3e38), ("minus-huge", -3e38)]:
        save(f"{name}.exr", changed(half, value), "float")
    save("half-nan.exr", changed(half, -np.nan))
    save("half-inf.exr", changed(half, np.inf))
    save("nan-alpha.exr", changed(with_alpha(half, 1), np.nan, channel=3))
    for level in (100, 200):
        save(f"light{level}.exr", 0 * picture + level)
    save("light100-and-a-bit.exr", 0 * picture + 100.0625)
    for channels in ("Z", "RG", "XYZ"):
        data = picture[..., :len(channels)]
        save(f"{channels}-a.exr", data, channels=channels)
        save(f"{channels}-b.exr", changed(data, 9, channel=0), channels=channels)

    for number in range(1, 11):
        save(f"ten/f.{number:04}.png", np.roll(picture, number, 1))

    # 0.003% of the pixels slightly off; and one block, on no grid, very wrong.
    large = np.full((250, 400, 3), 100 / 255)
    save("large.png", large)
    specks, block = large.copy(), large.copy()
    specks[[10, 99, 200], [7, 300, 41]] += 4 / 255
    block[100:108, 204:212] = 1
    save("specks.png", specks)
    save("block.png", block)


{"metrics": metrics, "gate": gate}[sys.argv[1]]()
