"""case_captures.py FOLDER: small analytic captures, a folder each, that try ingest and the check."""
import sys
from pathlib import Path

import numpy as np

from captures import halton, save, save_frames, stored_depth, stored_jitter, stored_motion

ROOT = Path(sys.argv[1])
FOCAL = 80  # pixels


def jitter_of(number):
    return np.array([halton((number - 1) % 8 + 1, base) - 0.5 for base in (2, 3)])


def waves(positions, seed=0):
    random = np.random.default_rng(seed)
    phases = positions @ random.uniform(-1, 1, (2, 12)) + random.uniform(0, 7, 12)
    return 0.4 + 0.3 * np.tanh(np.sin(phases).sum(-1))


def noise(positions, seed=0):
    cells = np.floor(positions).astype(int) % 256
    return np.random.default_rng(seed).random((256, 256))[cells[..., 0], cells[..., 1]]


def projection(size):
    return np.array([[2 * FOCAL / size[0], 0, 0, 0], [0, 2 * FOCAL / size[1], 0, 0],
                     [0, 0, -1000.1 / 999.9, -200 / 999.9], [0, 0, -1, 0]])


def capture(name, scene, count=8, size=(64, 64), view=None, convention=None, edit=None, kinds=None, log=None):
    """scene(positions, number) gives brightness, depth and motion. edit(buffers, number) may change what is
    stored, and log(entry) the log."""
    convention, frames = convention or {}, []
    for number in range(1, count + 1):
        jitter = jitter_of(number)
        positions = np.stack(np.meshgrid(*map(np.arange, size)), axis=-1) + 0.5 + jitter
        brightness, depth, motion = scene(positions, number)
        blank = np.zeros(size[::-1])
        buffers = {
            "color": np.dstack([blank + brightness] * 3),
            "depth": stored_depth(blank + depth, convention.get("depth-kind", "linear")),
            "motion": stored_motion(blank[..., None] + np.zeros(2) + motion,
                                    jitter - jitter_of(number - 1), convention),
        }
        if edit:
            edit(buffers, number)
        colour_channels = "RGBA"[:buffers["color"].shape[2]]
        for (buffer, pixels), channels in zip(buffers.items(), (colour_channels, "Z", "RG")):
            save(ROOT / name / f"{buffer}.{number:04}.exr", channels, pixels,
                 (kinds or {}).get(buffer, "float"))
        entry = {"frame": number, "jitter": stored_jitter(jitter, size, convention)}
        if view:
            entry.update(view=view(number), projection=projection(size))
        if log:
            log(entry)
        frames.append({key: value.ravel().tolist() if isinstance(value, np.ndarray) else value
                       for key, value in entry.items()})
    save_frames(ROOT / name, frames)


# ---- Scenes ----

SPEED = np.array([1.25, 0.5])


def pan(positions, number):
    return waves(positions + SPEED * number), 5, SPEED


def drift(positions, number):
    speed = np.array([0.2, 0.03])
    return waves(positions + speed * number), 5, speed


def horizon(positions, number):
    return waves(positions), np.where(positions[..., 1] > 52, 5, 1e10), 0


def still(positions, number):
    return waves(positions), 5, 0


def late_pan(positions, number):
    return waves(positions + SPEED * max(number - 5, 0)), 5, SPEED * (number > 5)


def square(positions, number):
    on_square = positions - (5 * number, 20)
    inside = ((on_square > 0) & (on_square < 20)).all(-1)
    return (np.where(inside, noise(on_square, 1), noise(positions)), np.where(inside, 2, 10),
            inside[..., None] * (-5, 0))


def turn(number):
    cosine, sine = np.cos(3 * number / FOCAL), np.sin(3 * number / FOCAL)
    return np.array([[cosine, 0, sine, 0], [0, 1, 0, 0], [-sine, 0, cosine, 0], [0, 0, 0, 1]])


def stars(positions, number):
    rays = np.dstack([(positions - 32) / FOCAL * (1, -1), -np.ones(positions.shape[:2])])
    directions = rays / np.linalg.norm(rays, axis=-1, keepdims=True) @ turn(number)[:3, :3]
    places = np.random.default_rng(1).uniform((-1, -0.5, -1), (1, 0.5, -0.9), (150, 3))
    closeness = directions @ (places / np.linalg.norm(places, axis=-1, keepdims=True)).T
    earlier = directions @ turn(number - 1)[:3, :3].T
    motion = earlier[..., :2] / -earlier[..., 2:] * (FOCAL, -FOCAL) + 32 - positions
    return np.exp((closeness - 1) * 2 * FOCAL ** 2).sum(-1), 1e10, motion


def slide(number):
    return np.array([[1, 0, 0, -0.05 * number], [0, 1, 0, -0.02 * number], [0, 0, 1, 0], [0, 0, 0, 1]])


def slope(positions, number):
    """The plane -z = 4 + y, seen from slide()."""
    tangents = (positions - 32) / FOCAL * (1, -1)
    eye = -slide(number)[:2, 3]
    depth = (4 + eye[1]) / (1 - tangents[..., 1])
    motion = np.array([0.05, -0.02]) * (number > 1) * FOCAL / depth[..., None]
    return waves(15 * (tangents * depth[..., None] + eye)), depth, motion


def moire(positions, number):
    """A wall of stripes so fine that they seem to move against it, seen from slide()."""
    motion = np.array([0.05, -0.02]) * FOCAL / 5
    return 0.5 + 0.4 * np.sin(2 * np.pi * (positions + motion * number)[..., 0] / 1.25), 5, motion


def spinning_ball(positions, number):
    """Its outline stands still while its surface moves."""
    x, y = np.moveaxis((positions - 48) / 40, -1, 0)
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
    earlier_x = x * np.cos(0.3) - z * np.sin(0.3)
    return 0.2 + z, np.where(z > 0, 5 - z, 9), np.dstack([(z > 0) * 40 * (earlier_x - x), 0 * x])


# ---- Edits ----

def scaled(buffer, factor, offset=0):
    def edit(buffers, number):
        buffers[buffer] = buffers[buffer] * factor + offset
    return edit


def spoiled(buffer):
    def edit(buffers, number):
        if number == 3:
            buffers[buffer][20, 20], buffers[buffer][40, 41] = np.nan, np.inf
    return edit


def swap_axes(buffers, number):
    buffers["motion"] = buffers["motion"][..., ::-1]


def with_alpha(alpha_of_depth):
    def edit(buffers, number):
        buffers["color"] = np.dstack([buffers["color"], alpha_of_depth(buffers["depth"])])
    return edit


def combine_for_vulkan(entry):
    entry["view_projection"] = np.diag([1, -1, 1, 1]) @ entry.pop("projection") @ entry.pop("view")


def jitter_projection(entry):
    entry["projection"][:2, 2] += np.array(entry["jitter"]) / 32 * (1, -1)


UV_UP = {"motion-unit": "uv", "motion-y": "up"}
INCLUDED = {"motion-jitter": "included"}

capture("grey", lambda p, n: (0.5, 5, (0.5, 0)))
for spoiled_buffer in ("color", "depth", "motion"):
    capture(f"nan-{spoiled_buffer}", lambda p, n: (0.5, 5, (0.5, 0)), edit=spoiled(spoiled_buffer))
capture("stars", stars, view=turn)
capture("stars-unwritten", stars, view=turn, edit=scaled("motion", 0))
capture("still", still)
capture("still-uv", still, convention=UV_UP)
capture("still-jittered", still, convention=INCLUDED, kinds={"motion": "half"})
capture("still-jittered-uv", still, convention={**INCLUDED, **UV_UP}, kinds={"motion": "half"})
capture("still-marked", still, edit=scaled("motion", 0, -1))
for depth_kind in ("linear", "device", "reversed"):
    capture(f"square-{depth_kind}", square, convention={"depth-kind": depth_kind})
capture("square-empty", square, edit=scaled("motion", 0))

capture("pan", pan)
capture("pan-uv", pan, convention=UV_UP)
capture("pan-empty", lambda p, n: (waves(p + (3 * n, -n)), 5, 0))
capture("pan-unrelated", lambda p, n: (noise((p + (3 * n, -n)) / 1.3), 5, (-5, 9)))
capture("pan-tripled", pan, edit=scaled("motion", 3))
capture("pan-swapped", pan, edit=swap_axes)
capture("drift-swapped", drift, convention=UV_UP, edit=swap_axes)
capture("pan-coarse", pan, 3, (1920, 24), convention=UV_UP, edit=scaled("motion", 1, 0.5),
        kinds={"motion": "half"})
capture("pan-late-uv", late_pan, convention=UV_UP)
capture("pan-cut", lambda p, n: (waves(p + SPEED * n, n >= 5), 5, SPEED))
capture("slope", slope, view=slide)
capture("moire", moire, view=slide)
capture("moire-backwards", moire, view=slide, convention={"motion-direction": "from-previous"})
capture("slope-empty", slope, view=slide, edit=scaled("motion", 0))
capture("slope-centimetres", slope, view=slide, edit=scaled("depth", 100))
capture("slope-half", slope, view=slide, convention={"depth-kind": "device"}, kinds={"depth": "half"})
capture("slope-vulkan", slope, view=slide, log=combine_for_vulkan)
capture("slope-jittered-projection", slope, view=slide, log=jitter_projection)
capture("horizon", horizon, 3)
capture("alpha-zero", horizon, 3, edit=with_alpha(lambda depth: 0 * depth))
capture("alpha-inverted", horizon, 3, edit=with_alpha(lambda depth: depth > 5))
capture("alpha-depth", horizon, 3, edit=with_alpha(lambda depth: np.minimum(depth, 100) / 10))

# None of these may raise an alarm.
capture("clean/noise", lambda p, n: (noise(p, n), 5, SPEED))
capture("clean/noise-everywhere", lambda p, n: (noise(p, n), 1 + noise(p, 99 + n), SPEED))
capture("clean/black", lambda p, n: (0, 0, 0))
capture("clean/half-pixel", lambda p, n: (0.5, 1, (0.5, 0.5)))
capture("clean/screen", lambda p, n: (waves(p + np.where(p[..., :1] < 40, 2 * n, 0)), 5, 0))
capture("clean/lone-screen",
        lambda p, n: (np.where((abs(p - 32) < 16).all(-1), noise(p + (3 * n, 0)), 0.1), 5, 0))
capture("clean/fence", lambda p, n: ((p[..., 0] % 1.3 < 0.5) + 0.1, np.where(p[..., 0] % 1.3 < 0.5, 3, 9), 0))
capture("clean/far-fence", lambda p, n: (0.5, np.where(p[..., 0] % 1.05 < 0.5, 3, 9), 0), 12)
for period in (1.2, 1.45):
    capture(f"clean/mesh-{period}", lambda p, n: ((p % period < 0.4).any(-1) + 0.1, 5, 0))
capture("clean/edge", lambda p, n: ((p @ (1, 0.2) < 30) + 0.1, np.where(p @ (1, 0.2) < 30, 3, 900), 0))
capture("clean/spinning-ball", spinning_ball, size=(96, 96))
capture("clean/glowing-sky", horizon, 3, edit=with_alpha(lambda depth: depth <= 5))
capture("clean/ramp", lambda p, n: ((p[..., 0] + n) / 80, 5, (1, 0)), kinds={"color": "half"})
capture("clean/whip-pan",
        lambda p, n: (np.sin(0.7 * (p[..., 0] + 40 * n)) * np.cos(0.5 * p[..., 1]) + 1, 5, (40, 0)))
capture("clean/all-new", lambda p, n: (noise(p, n), 5, (100, 0)))
capture("clean/replaced", lambda p, n: (0.1 * n, 5 * n, 0), 2)
capture("clean/one-frame", pan, 1)
capture("clean/two-frames", pan, 2)
for tiny in ((1, 1), (7, 3), (9, 8)):
    capture("clean/{}x{}".format(*tiny), pan, 4, tiny)
