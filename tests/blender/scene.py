"""Saves a small self-lit scene: blender -b -P scene.py -- VARIANT FILE.blend

Its render settings are an artist's, not a capture's: Eevee, motion blur, depth of field and a border.
"""
import math
import sys

import bpy

variant, path = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.frame_start, scene.frame_end = 1, 8
scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 128, 72, 50
scene.render.use_motion_blur = scene.render.use_border = True
scene.render.border_max_x = 0.5
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.3, 0.5, 0.9)


def paint(thing, texture, scale):
    material = bpy.data.materials.new("glow")
    material.use_nodes = True
    tree = material.node_tree
    pattern, emission = tree.nodes.new(texture), tree.nodes.new("ShaderNodeEmission")
    pattern.inputs["Scale"].default_value = scale
    tree.links.new(pattern.outputs["Color"], emission.inputs["Color"])
    tree.links.new(emission.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    thing.data.materials.append(material)


def key(owner, name, first, last):
    for frame, value in ((0, first), (9, last)):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)
    for curve in owner.id_data.animation_data.action.fcurves:
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"


def add_camera(start, end):
    bpy.ops.object.camera_add()
    camera = bpy.context.object
    camera.data.lens = 30
    camera.data.dof.use_dof, camera.data.dof.aperture_fstop = True, 0.1
    key(camera, "location", start, end)
    key(camera, "rotation_euler", (1.42, 0, 0.04), (1.52, 0.03, -0.04))
    return camera


bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 1.5, 0))
paint(bpy.context.object, "ShaderNodeTexVoronoi", 7)
bpy.ops.mesh.primitive_plane_add(size=7, location=(0.5, 4, 1), rotation=(math.pi / 2, 0.2, 0.3))
paint(bpy.context.object, "ShaderNodeTexVoronoi", 8)
bpy.ops.mesh.primitive_cube_add(size=1.3, location=(-1, 0, 1), rotation=(0.3, 0.4, 0.5))
paint(bpy.context.object, "ShaderNodeTexChecker", 3)
if variant == "plain":
    key(bpy.context.object, "location", (-1.5, 0, 0.8), (0.7, 0, 1.5))

scene.camera = add_camera((-0.4, -6, 1.9), (0.4, -5.4, 2.1))
lens = scene.camera.data
if variant == "portrait":
    scene.render.resolution_x, scene.render.resolution_y, scene.render.pixel_aspect_y = 96, 112, 1.5
    scene.camera.scale = (2, 2, 2)
    lens.shift_x = 0.1
elif variant == "orthographic":
    lens.type, lens.ortho_scale, lens.sensor_fit = "ORTHO", 4, "VERTICAL"
elif variant == "zoom":
    key(lens, "lens", 26, 44)
elif variant == "shift":
    key(lens, "shift_x", -0.1, 0.1)
elif variant == "cut":
    scene.timeline_markers.new("first", frame=1).camera = scene.camera
    scene.timeline_markers.new("second", frame=5).camera = add_camera((2, -4, 1), (1.5, -4, 1))
elif variant == "panorama":
    lens.type = "PANO"
bpy.ops.wm.save_as_mainfile(filepath=path)
