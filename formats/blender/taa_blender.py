"""Renders a .blend file as a jittered capture for taa, with its camera log.

    blender -b scene.blend --python-exit-code 2 -P taa_blender.py -- FOLDER [options]
    taa resolve FOLDER -o 'out/r.####.png'

The .blend file is not changed.
"""
import argparse
import json
import os
import re
import sys
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

import bpy

LOG_NAME = "camera.json"
# The narrowest filter that Cycles allows: every sample of a pixel lands on its centre.
POINT_FILTER_WIDTH = 0.01


class Shot(NamedTuple):
    """The camera on one frame, before jitter."""

    camera: Any
    shift: Tuple[float, float]
    view: List[float]
    projection: List[float]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def frame_list(text: str) -> List[int]:
    frames: List[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d+)(?:-(\d+))?\s*", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise argparse.ArgumentTypeError("write frames as 1-32 or 1,2,18-19")
        frames += range(int(match[1]), int(match[2] or match[1]) + 1)
    return sorted(set(frames))


def picture_size(text: str) -> Tuple[int, int]:
    match = re.fullmatch(r"(\d+)x(\d+)", text)
    if not match or min(int(match[1]), int(match[2])) < 4:
        raise argparse.ArgumentTypeError("write the size as 1920x1080, at least 4x4")
    return int(match[1]), int(match[2])


def parse_options(arguments: List[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="blender -b FILE.blend -P taa_blender.py --",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folder", help="where the capture goes")
    parser.add_argument("--frames", type=frame_list, metavar="A-B", help="default: the scene's range")
    parser.add_argument("--size", type=picture_size, metavar="WxH", help="default: the scene's")
    parser.add_argument(
        "--phases",
        type=positive,
        default=16,
        metavar="N",
        help="length of the Halton(2,3) jitter sequence (16)",
    )
    parser.add_argument(
        "--samples",
        type=positive,
        default=16,
        metavar="N",
        help="light paths a pixel, all through one point of it (16)",
    )
    parser.add_argument(
        "--truth",
        type=frame_list,
        default=[],
        metavar="FRAMES",
        help="also render these frames unjittered with a box filter, as in 1,2,18-19",
    )
    parser.add_argument("--truth-samples", type=positive, default=192, metavar="N", help="(192)")
    parser.add_argument("--overwrite", action="store_true", help="replace a capture that is in the folder")
    return parser.parse_args(arguments)


def halton(index: int, base: int) -> float:
    total, place = 0.0, 1.0
    while index:
        index, digit = divmod(index, base)
        place /= base
        total += digit * place
    return total


def frame_size(scene: Any) -> Tuple[int, int]:
    render = scene.render
    return (
        render.resolution_x * render.resolution_percentage // 100,
        render.resolution_y * render.resolution_percentage // 100,
    )


def prepare(scene: Any, size: Optional[Tuple[int, int]]) -> None:
    """Turns off all that mixes neighbouring pixels or frames, and turns on the passes."""
    render = scene.render
    render.engine = "CYCLES"
    if size:
        render.resolution_x, render.resolution_y = size
        render.resolution_percentage = 100
    render.use_motion_blur = False  # it also empties the vector pass
    render.use_compositing = render.use_sequencer = render.use_freestyle = False
    render.use_border = render.use_multiview = render.use_stamp = False
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.time_limit = 0
    scene.cycles.use_animated_seed = True  # so that what noise is left averages out over frames
    for camera in bpy.data.cameras:
        camera.dof.use_dof = False

    layer = next((layer for layer in scene.view_layers if layer.use), scene.view_layers[0])
    for other in scene.view_layers:
        other.use = other == layer
    render.use_single_layer = False
    layer.samples = 0
    layer.use_pass_combined = layer.use_pass_z = layer.use_pass_vector = layer.use_pass_normal = True


def read_shot(scene: Any, frame: int) -> Shot:
    scene.frame_set(frame)
    camera = scene.camera
    if not camera or camera.type != "CAMERA":
        raise ValueError(f"frame {frame}: the scene has no camera; add one and make it active")
    if camera.data.type == "PANO":
        raise ValueError(
            f"frame {frame}: '{camera.name}' is panoramic; use a perspective or orthographic one"
        )
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = camera.evaluated_get(graph)
    width, height = frame_size(scene)
    projection = evaluated.calc_matrix_camera(
        graph, x=width, y=height, scale_x=scene.render.pixel_aspect_x, scale_y=scene.render.pixel_aspect_y
    )
    view = evaluated.matrix_world.normalized().inverted()  # Cycles ignores a camera's scale
    return Shot(
        camera,
        (evaluated.data.shift_x, evaluated.data.shift_y),
        [value for row in view for value in row],
        [value for row in projection for value in row],
    )


def free_lens_shift(camera: Any) -> None:
    """Keys or drivers on the shift would undo the jitter when the frame is evaluated."""
    animation = camera.data.animation_data
    if not animation:
        return
    actions = [animation.action] + [strip.action for track in animation.nla_tracks for strip in track.strips]
    for curve in list(animation.drivers) + [
        curve for action in actions if action for curve in action.fcurves
    ]:
        if curve.data_path in ("shift_x", "shift_y"):
            curve.mute = True


def shift_lens(scene: Any, shot: Shot, jitter: Tuple[float, float]) -> None:
    """Moves every pixel's sample right and down by `jitter` pixels. A shift of 1 is the fitted side."""
    data = shot.camera.data
    width, height = frame_size(scene)
    pixel_height = scene.render.pixel_aspect_y / scene.render.pixel_aspect_x
    sides = {"HORIZONTAL": width, "VERTICAL": height * pixel_height}
    side = sides.get(data.sensor_fit, max(sides.values()))
    data.shift_x = shot.shift[0] + jitter[0] / side
    data.shift_y = shot.shift[1] - jitter[1] * pixel_height / side


def render_to(scene: Any, path: str, file_format: str, channels: str) -> None:
    settings = scene.render.image_settings
    settings.file_format = file_format
    settings.color_mode = channels
    settings.color_depth = "32"
    settings.exr_codec = "ZIP"
    bpy.ops.render.render()
    # Under a hidden name first, so that a stopped render leaves only whole frames.
    hidden = os.path.join(os.path.dirname(path), ".rendering.exr")
    bpy.data.images["Render Result"].save_render(hidden, scene=scene)
    os.replace(hidden, path)


def render_frame(scene: Any, path: str, samples: int) -> None:
    scene.cycles.pixel_filter_type = "GAUSSIAN"
    scene.cycles.filter_width = POINT_FILTER_WIDTH
    scene.cycles.samples = samples
    render_to(scene, path, "OPEN_EXR_MULTILAYER", "RGBA")


def render_truth(scene: Any, path: str, samples: int) -> None:
    scene.cycles.pixel_filter_type = "BOX"  # always one pixel wide
    scene.cycles.samples = samples
    render_to(scene, path, "OPEN_EXR", "RGB")


def write_log(scene: Any, path: str, entries: List[Dict[str, Any]]) -> None:
    header = {
        "version": 1,
        "engine": "blender",
        "fps": scene.render.fps / scene.render.fps_base,
        "conventions": {"motion-zoom": "excluded"},  # Cycles projects both positions with one lens
        "files": {"color": "####.exr"},
    }
    with open(path, "w", encoding="utf-8") as log:
        log.write(json.dumps(header)[:-1] + ', "frames": [\n  ')
        log.write(",\n  ".join(json.dumps(entry) for entry in entries))
        log.write("\n]}\n")


def clear_folder(folder: str, overwrite: bool) -> None:
    os.makedirs(folder, exist_ok=True)
    old = [
        name
        for name in os.listdir(folder)
        if name == LOG_NAME or re.fullmatch(r"(truth\.)?\d{4,}\.exr", name)
    ]
    if old and not overwrite:
        raise ValueError(f"{folder} already holds {min(old)}; choose another folder, or add --overwrite")
    for name in old:
        os.remove(os.path.join(folder, name))


def capture(scene: Any, options: argparse.Namespace) -> None:
    frames = options.frames or list(range(scene.frame_start, scene.frame_end + 1))
    if frames[-1] - frames[0] + 1 != len(frames):
        raise ValueError("--frames must be one unbroken range, as in 1-32")
    if not set(options.truth) <= set(frames):
        raise ValueError(f"--truth names frames outside {frames[0]}-{frames[-1]}")
    prepare(scene, options.size)
    shots = [read_shot(scene, frame) for frame in frames]
    folder = os.path.abspath(options.folder)
    clear_folder(folder, options.overwrite)

    entries: List[Dict[str, Any]] = []
    for index, (frame, shot) in enumerate(zip(frames, shots)):
        phase = index % options.phases + 1
        jitter = (halton(phase, 2) - 0.5, halton(phase, 3) - 0.5)
        entries.append({"frame": frame, "jitter": jitter, "view": shot.view, "projection": shot.projection})
        if index and shot.camera != shots[index - 1].camera:
            entries[-1]["cut"] = True

        free_lens_shift(shot.camera)
        scene.frame_set(frame)
        shift_lens(scene, shot, jitter)
        render_frame(scene, os.path.join(folder, f"{frame:04d}.exr"), options.samples)
        shift_lens(scene, shot, (0, 0))
        if frame in options.truth:
            render_truth(scene, os.path.join(folder, f"truth.{frame:04d}.exr"), options.truth_samples)
    write_log(scene, os.path.join(folder, LOG_NAME), entries)


def script_arguments() -> List[str]:
    return sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else []


if __name__ == "__main__":
    try:
        capture(bpy.context.scene, parse_options(script_arguments()))
    except (ValueError, OSError) as error:
        print(f"taa_blender: {error}", file=sys.stderr)
        sys.exit(2)
