"""Builds a varied test scene from a seed and saves it as a .blend file, for formats/blender/taa_blender.py.

    blender -b --python-exit-code 2 -P bench/blender_scene.py -- SEED FILE.blend

Light is direct, from one lamp with no size, plus emission; so one Cycles sample a pixel has no noise.
"""
import colorsys
import math
import random
import sys
from typing import Any, Callable, List, Sequence, Tuple

import bpy
from mathutils import Euler, Vector

FRAMES = 32
WORDS = (
    "HARBOUR",
    "Platform 9",
    "NO ENTRY",
    "quartz & jade",
    "0123456789",
    "Mill Lane",
    "OPEN LATE",
    "Gate B12",
)

Colour = Tuple[float, float, float, float]


class Builder:
    """Adds things in front of a camera that starts near (0, -7, 1.6) and looks along +Y."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.between = self.random.uniform
        self.scene = bpy.context.scene
        self.is_night = seed % 4 == 3

    def colour(self, low: float = 0.15, high: float = 0.9) -> Colour:
        red, green, blue = colorsys.hsv_to_rgb(
            self.between(0, 1), self.between(0, 0.8), self.between(low, high)
        )
        return red, green, blue, 1

    def place(self, near: float = -2, far: float = 7, top: float = 3) -> Vector:
        return Vector((self.between(-5.5, 5.5), self.between(near, far), self.between(0.3, top)))

    def pattern(self, tree: Any, kind: str, is_upright: bool) -> Any:
        """The colour output of a procedural texture, which has no mipmaps."""
        mapping = tree.nodes.new("ShaderNodeMapping")
        tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Object"], mapping.inputs[0])
        mapping.inputs["Location"].default_value = (0.013, 0.017, 0.019)  # off the faces' own planes
        mapping.inputs["Rotation"].default_value = (
            (math.pi / 2, 0, 0) if is_upright else (0, 0, self.between(0, 3))
        )
        node = tree.nodes.new("ShaderNodeTex" + kind)
        tree.links.new(mapping.outputs[0], node.inputs["Vector"])
        node.inputs["Scale"].default_value = self.between(0.8, 3) * (1 if kind == "Brick" else 2.5)
        for name in ("Color1", "Color2", "Mortar"):
            if name in node.inputs:
                node.inputs[name].default_value = self.colour(0.05)
        return node.outputs["Color"]

    def material(self, kind: str = "", glow: float = 0, is_upright: bool = True) -> Any:
        """Diffuse under the lamp, plus emission that stands for ambient light."""
        material = bpy.data.materials.new("surface")
        material.use_nodes = True
        material.cycles.sample_as_light = False
        tree = material.node_tree
        diffuse, emission, total = (
            tree.nodes.new("ShaderNode" + name) for name in ("BsdfDiffuse", "Emission", "AddShader")
        )
        emission.inputs["Strength"].default_value = glow or (0.04 if self.is_night else 0.22)
        source = self.pattern(tree, kind, is_upright) if kind else None
        colour = self.colour()
        for index, shader in enumerate((diffuse, emission)):
            shader.inputs["Color"].default_value = colour
            tree.links.new(shader.outputs[0], total.inputs[index])
            if source:
                tree.links.new(source, shader.inputs["Color"])
        tree.links.new(total.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
        return material

    def add(self, name: str, data: Any, location: Sequence[float], material: Any = None) -> Any:
        thing = bpy.data.objects.new(name, data)
        thing.location = location
        self.scene.collection.objects.link(thing)
        if material:
            data.materials.append(material)
        if data:
            # Bounced rays would find emitters by chance, which is noise.
            thing.visible_diffuse = thing.type == "LIGHT"
        return thing

    def box(self, location: Sequence[float], size: Sequence[float], material: Any) -> Any:
        mesh = bpy.data.meshes.new("box")
        corners = [
            [(corner >> axis & 1) * size[axis] - size[axis] / 2 for axis in range(3)] for corner in range(8)
        ]
        mesh.from_pydata(
            corners, [], [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
        )
        return self.add("box", mesh, location, material)

    def wires(self, lines: List[List[Vector]], radius: float, material: Any) -> None:
        curve = bpy.data.curves.new("wires", "CURVE")
        curve.dimensions, curve.bevel_depth, curve.bevel_resolution = "3D", radius, 1
        for line in lines:
            spline = curve.splines.new("POLY")
            spline.points.add(len(line) - 1)
            for point, position in zip(spline.points, line):
                point.co = position.to_4d()
        self.add("wires", curve, (0, 0, 0), material)

    def animate(self, thing: Any, pose: Callable[[int], Tuple[Vector, Vector]]) -> None:
        for frame in range(0, FRAMES + 2):
            thing.location, thing.rotation_euler = pose(frame)
            thing.keyframe_insert("location", frame=frame)
            thing.keyframe_insert("rotation_euler", frame=frame)

    def drift(self, thing: Any, speed: float, spin: float) -> None:
        middle = thing.location.copy()
        step = Vector((self.between(-1, 1), self.between(-0.5, 0.5), 0)) * speed
        turn = Vector([self.between(-spin, spin) for _ in range(3)])
        hop, rate = self.between(0, 0.6), self.between(0.1, 0.35)
        self.animate(
            thing,
            lambda frame: (
                middle + step * (frame - FRAMES * 0.6) + Vector((0, 0, hop * abs(math.sin(rate * frame)))),
                turn * frame,
            ),
        )

    def build_street(self) -> None:
        self.box(
            (0, 10, -0.5),
            (70, 60, 1),
            self.material(self.random.choice(("Brick", "Checker")), is_upright=False),
        )
        for column in range(-4, 5):
            height = self.between(2, 8)
            self.box(
                (column * 3.6, self.between(9, 15), height / 2),
                (self.between(2.5, 4), 2, height),
                self.material(self.random.choice(("Brick", "Brick", "Checker", "Voronoi"))),
            )
        for _ in range(self.random.randint(4, 8)):
            location, height = self.place(), self.between(0.5, 3.5)
            self.box(
                (location.x, location.y, height / 2),
                (self.between(0.1, 0.9), self.between(0.1, 0.9), height),
                self.material(self.random.choice(("", "Brick", "Noise"))),
            ).rotation_euler.z = self.between(0, 3)

    def build_wires(self) -> None:
        cables = []
        for _ in range(self.random.randint(4, 9)):
            start, end = self.place(top=5) - Vector((7, 0, -1)), self.place(top=5) + Vector((7, 0, 1))
            cables.append([start.lerp(end, i / 16) - Vector((0, 0, i * (16 - i) / 80)) for i in range(17)])
        self.wires(cables, self.between(0.005, 0.014), self.material(glow=25 if self.is_night else 0))
        origin, gap, lean = self.place(-1, 3), self.between(0.12, 0.3), self.between(0.1, 1.5)
        feet = [Vector((origin.x - 2.5 + i * gap, origin.y, 0)) for i in range(int(5 / gap))]
        self.wires(
            [[foot, foot + Vector((side * lean, 0, 1.8))] for foot in feet for side in (-1, 1)],
            self.between(0.004, 0.012),
            self.material(),
        )

    def build_signs(self) -> None:
        for _ in range(self.random.randint(4, 7)):
            text = bpy.data.curves.new("sign", "FONT")
            text.body, text.size, text.align_x = self.random.choice(WORDS), self.between(0.3, 0.9), "CENTER"
            glow = self.between(3, 60) if self.is_night or self.between(0, 1) < 0.2 else 0
            sign = self.add("sign", text, self.place(0, 7.5, 4.5), self.material(glow=glow))
            sign.rotation_euler = (math.pi / 2, self.between(-0.1, 0.1), self.between(-0.6, 0.6))

    def build_movers(self) -> None:
        shapes = (
            bpy.ops.mesh.primitive_monkey_add,
            bpy.ops.mesh.primitive_torus_add,
            bpy.ops.mesh.primitive_ico_sphere_add,
            bpy.ops.mesh.primitive_cone_add,
        )
        for _ in range(self.random.randint(3, 6)):
            self.random.choice(shapes)(location=self.place(-1, 5, 2))
            thing = bpy.context.object
            thing.scale, thing.visible_diffuse = [self.between(0.35, 0.8)] * 3, False
            thing.data.materials.append(self.material(self.random.choice(("", "Checker", "Voronoi"))))
            self.drift(thing, self.random.choice((0.02, 0.08, 0.3)), 0.15)
        for _ in range(24 if self.is_night else 4):
            spark = self.box(
                self.place(), [self.between(0.03, 0.1)] * 3, self.material(glow=self.between(10, 200))
            )
            self.drift(spark, 0.1, 0.2)

    def build_light(self) -> None:
        lamp = bpy.data.lights.new("lamp", "POINT" if self.is_night else "SUN")
        lamp.cycles.use_multiple_importance_sampling = False
        thing = self.add("lamp", lamp, (self.between(-3, 3), -1, 4))
        if self.is_night:
            lamp.shadow_soft_size, lamp.energy = 0, self.between(400, 900)
            self.drift(thing, 0.12, 0)
        else:
            lamp.angle, lamp.energy = 0, self.between(2, 5)
            thing.rotation_euler = (self.between(0.5, 1.1), 0, self.between(-1.1, 1.1))
        world = self.scene.world = bpy.data.worlds.new("sky")
        world.use_nodes = True
        world.cycles.sampling_method = "NONE"
        world.cycles_visibility.diffuse = False
        sky = (0.01, 0.012, 0.03, 1) if self.is_night else (self.between(0.3, 0.7), 0.65, 0.95, 1)
        world.node_tree.nodes["Background"].inputs["Color"].default_value = sky

    def build_camera(self, pace: float) -> None:
        data = bpy.data.cameras.new("camera")
        data.lens = self.between(24, 40)
        self.scene.camera = self.add("camera", data, (0, 0, 0))
        start = Vector((self.between(-1, 1), -7, self.between(1.2, 2.6)))
        step = (
            Vector((self.between(-0.06, 0.06), self.between(-0.03, 0.08), self.between(-0.01, 0.02))) * pace
        )
        yaw, pitch, roll = (self.between(-limit, limit) * pace for limit in (0.005, 0.002, 0.003))

        def pose(frame: int) -> Tuple[Vector, Vector]:
            time = frame - FRAMES / 2
            turn = Euler((math.pi / 2 + pitch * time, 0, yaw * time)).to_matrix()
            return start + step * time, (turn @ Euler((0, 0, roll * time)).to_matrix()).to_euler()

        self.animate(self.scene.camera, pose)


def build(seed: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    builder = Builder(seed)
    scene = builder.scene
    scene.render.engine = "CYCLES"
    scene.frame_start, scene.frame_end = 1, FRAMES
    scene.render.resolution_x, scene.render.resolution_y = 320, 180
    scene.cycles.max_bounces = 0
    scene.cycles.light_sampling_threshold = scene.cycles.sample_clamp_indirect = 0
    builder.build_street()
    builder.build_wires()
    builder.build_signs()
    builder.build_movers()
    builder.build_light()
    builder.build_camera(pace=(2.0, 1.0, 0.15, 0.7)[seed % 4])


if __name__ == "__main__":
    seed_text, blend_path = sys.argv[sys.argv.index("--") + 1:]
    build(int(seed_text))
    bpy.ops.wm.save_as_mainfile(filepath=blend_path)
