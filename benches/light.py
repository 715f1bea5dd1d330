#!/usr/bin/env python3
"""Measures the baked light against Blender's Cycles, and what baking it costs. It exits 1 if a figure misses its goal.

The furnished reference street is lit by a uniform sky, with its inner doors open and its street doors shut. Cycles finds the
light at points on its floors and walls, and those are compared with the occlusion textures, as a stock glTF reader has them.

It needs `bpy`, `numpy`, `pillow` and `scipy`, and takes about five minutes.
"""

import argparse
import io
import json
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import map_coordinates
from scipy.stats import spearmanr

Floats = NDArray[np.float64]

STREET = Path(__file__).resolve().parent.parent / "plans" / "reference-street.json"
POINTS_IN_EACH_SET = 800
# A smaller triangle is furniture or trim, and no floor or wall. It is in square metres.
MIN_TRIANGLE_AREA = 0.5
# How far in front of a surface Cycles measures, and the side of the triangle that it measures on, in metres.
SENSOR_GAP = 0.005
SENSOR_SIDE = 0.01
SENSOR_SAMPLES = 4096
# The back of a face that is farther than this many metres is a window's or a leaf's, and hides no point.
MAX_HOLLOW = 0.6
# The samples that Cycles is timed with. A room is still noisy with so few, so this flatters it.
BAKE_SAMPLES = 64
TIMED_RUNS = 9


@dataclass
class Point:
    """A place on a floor or a wall, in glTF's axes."""

    position: Floats
    normal: Floats
    baked: float


class Level:
    """A baked glTF file."""

    def __init__(self, path: Path, origin: list[float]) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.path = path
        self.origin = np.array(origin, dtype=float)
        self.json: dict[str, Any] = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]
        texture = self.json["textures"][self.json["materials"][0]["occlusionTexture"]["index"]]
        image = Image.open(io.BytesIO(self.view(self.json["images"][texture["source"]]["bufferView"])))
        self.sky = np.asarray(image, dtype=float) / 255

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def accessor(self, index: int) -> Floats:
        accessor = self.json["accessors"][index]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        values = np.frombuffer(self.view(accessor["bufferView"]), kind).reshape(accessor["count"], -1).astype(float)
        return values / 65535 if accessor.get("normalized") else values

    def corners(self, role: str) -> Floats:
        """The x, y, z and the light's u and v at the corners of each opaque triangle that has this role."""
        found = []
        for node in self.json["nodes"]:
            if "mesh" not in node or node["extras"]["role"] != role:
                continue
            for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
                material = self.json["materials"][primitive["material"]]
                if material.get("alphaMode", "OPAQUE") == "OPAQUE":
                    attributes = primitive["attributes"]
                    uvs = self.accessor(attributes[f"TEXCOORD_{material['occlusionTexture']['texCoord']}"])
                    vertices = np.hstack([self.accessor(attributes["POSITION"]) + self.origin, uvs])
                    found.append(vertices[self.accessor(primitive["indices"]).astype(int).reshape(-1, 3)])
        return np.concatenate(found)

    def points(self, role: str, count: int, rng: np.random.Generator) -> list[Point]:
        """Points that are spread evenly over the floors and the walls that have this role."""
        corners = self.corners(role)
        crossed = np.cross(corners[:, 1, :3] - corners[:, 0, :3], corners[:, 2, :3] - corners[:, 0, :3])
        areas = np.linalg.norm(crossed, axis=1) / 2
        normals = crossed / np.maximum(2 * areas, 1e-12)[:, None]
        is_floor_or_wall = (normals[:, 1] > 0.99) | (np.abs(normals[:, 1]) < 0.01)
        weights = areas * is_floor_or_wall * (areas >= MIN_TRIANGLE_AREA)
        points = []
        for index in rng.choice(len(corners), count, p=weights / weights.sum()):
            mixed = rng.dirichlet([1, 1, 1]) @ corners[index]
            texel = mixed[[4, 3]] * self.sky.shape - 0.5
            baked = map_coordinates(self.sky, texel[:, None], order=1, mode="nearest")[0]
            points.append(Point(mixed[:3], normals[index], float(baked)))
        return points


def to_blender(point: Floats) -> Vector:
    return Vector((point[0], -point[2], point[1]))


def load_scene(levels: list[Level], inner_doors: set[str]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for level in levels:
        bpy.ops.import_scene.gltf(filepath=str(level.path))
        for imported in bpy.context.selected_objects:
            if imported.parent is None:
                imported.location += to_blender(level.origin)
    for leaf in [leaf for leaf in bpy.data.objects if leaf.name in inner_doors]:
        bpy.data.objects.remove(leaf)
    for material in bpy.data.materials:
        for node in material.node_tree.nodes:
            if node.type == "BSDF_PRINCIPLED":
                node.inputs["Emission Strength"].default_value = 0
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.use_adaptive_sampling = False
    scene.world = bpy.data.worlds.new("uniform sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    bpy.context.view_layer.update()


def is_in_view(point: Point, graph: Any) -> bool:
    """Whether a point shows. One that is under a rug, or inside a wall or a cupboard, sees the backs of faces."""
    normal = to_blender(point.normal)
    across = normal.orthogonal().normalized()
    start = to_blender(point.position) + normal * SENSOR_GAP / 2
    aside = [across, -across, normal.cross(across), across.cross(normal)]
    for direction in [normal, *(normal + 2 * side for side in aside)]:
        is_hit, at, face, *_ = bpy.context.scene.ray_cast(graph, start, direction.normalized())
        if is_hit and face.dot(direction) > 0 and (at - start).length < MAX_HOLLOW:
            return False
    return True


def select_only(objects: list[Any]) -> None:
    bpy.ops.object.select_all(action="DESELECT")
    for selected in objects:
        selected.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def measure(points: list[Point]) -> Floats:
    """The light at each point by Cycles, which is 1 on level ground in the open."""
    vertices = []
    for point in points:
        normal = to_blender(point.normal)
        across = normal.orthogonal().normalized() * SENSOR_SIDE
        middle = to_blender(point.position) + normal * SENSOR_GAP
        vertices += [middle, middle + across, middle + normal.cross(across)]
    mesh = bpy.data.meshes.new("sensors")
    mesh.from_pydata(vertices, [], np.arange(len(vertices)).reshape(-1, 3).tolist())
    colors = mesh.color_attributes.new("light", "FLOAT_COLOR", "CORNER")
    mesh.color_attributes.active_color = colors
    sensors = bpy.data.objects.new("sensors", mesh)
    bpy.context.scene.collection.objects.link(sensors)
    select_only([sensors])
    bpy.context.scene.cycles.samples = SENSOR_SAMPLES
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, target="VERTEX_COLORS")
    light = np.array([entry.color[:3] for entry in mesh.color_attributes["light"].data]).reshape(len(points), -1)
    bpy.data.objects.remove(sensors)
    means: Floats = light.mean(axis=1)
    return means


def time_cycles(cell: Level) -> float:
    """The seconds that Cycles takes to bake the cell's shell and rooms, on the same UVs and as many texels."""
    image = bpy.data.images.new("lightmap", *reversed(cell.sky.shape))
    targets = [bpy.data.objects[name] for name in ("shell", "rooms")]
    for target in targets:
        target.data.uv_layers.active_index = 1
        for material in target.data.materials:
            nodes = material.node_tree.nodes
            nodes.active = nodes.new("ShaderNodeTexImage")
            nodes.active.image = image
    select_only(targets)
    bpy.context.scene.cycles.samples = BAKE_SAMPLES
    started = time.perf_counter()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, target="IMAGE_TEXTURES", margin=0)
    return time.perf_counter() - started


def bake(housegen: str, plans: Path, out: Path, light: str) -> float:
    started = time.perf_counter()
    command = [housegen, "bake", str(plans), "--no-project", "--clean", "--out", str(out), "--light", light]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def size_of(folder: Path) -> int:
    return sum(
        file.stat().st_size for file in folder.rglob("*") if file.is_file() and ".housegen-cache" not in file.parts
    )


def compare(housegen: str, work: Path) -> list[tuple[str, float, bool]]:
    """Each figure, with whether it meets its goal."""
    street = json.loads(STREET.read_text())
    street["houses"] = [{**house, "furnished": True} for house in street["houses"]]
    plans = work / "street.json"
    plans.write_text(json.dumps(street))
    runs = [[bake(housegen, plans, work / light, light) for light in ("baked", "none")] for _ in range(TIMED_RUNS)]
    with_light, without = (median(times) for times in zip(*runs))

    out = work / "baked"
    world = json.loads((out / "world.json").read_text())
    cell, *tiles = [
        Level(out / folder / entry["name"] / "lod0.glb", entry["origin"])
        for folder in ("cells", "ground")
        for entry in world[folder]
    ]
    houses = json.loads((cell.path.parent / "cell.json").read_text())["houses"]
    load_scene([cell, *tiles], {door["key"] for house in houses for door in house["doors"] if door["kind"] == "inner"})

    rng = np.random.default_rng(1)
    graph = bpy.context.evaluated_depsgraph_get()
    under_cell = next(tile for tile in tiles if (tile.origin == cell.origin).all())
    indoors, walls, ground = (
        [point for point in level.points(role, 4 * count, rng) if is_in_view(point, graph)][:count]
        for level, role, count in (
            (cell, "room", POINTS_IN_EACH_SET),
            (cell, "shell", POINTS_IN_EACH_SET // 2),
            (under_cell, "ground", POINTS_IN_EACH_SET // 2),
        )
    )
    figures = []
    for name, points in (("indoors", indoors), ("outdoors", walls + ground)):
        correlation = float(spearmanr(measure(points), [point.baked for point in points]).statistic)
        figures.append((f"rank correlation of {len(points)} points {name}", correlation, correlation >= 0.9))
    in_cellars = [point.baked for point in cell.points("room", 20_000, rng) if point.position[1] < 0]
    cellar = float(np.mean(in_cellars) / np.mean([point.baked for point in ground]))
    cycles = time_cycles(cell)
    speed = cycles / (with_light - without)
    disk = size_of(out) / size_of(work / "none")
    return figures + [
        ("the cellars' light, as a share of the street's", cellar, cellar < 0.02),
        (f"times as fast as Cycles, which takes {cycles:.0f} s", speed, speed >= 100),
        (
            f"times the time of a bake with no light, which takes {without:.2f} s",
            with_light / without,
            with_light <= 2 * without,
        ),
        ("times the disk of a bake with no light", disk, disk <= 1.2),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--housegen", default="target/release/housegen", help="the binary to measure")
    with tempfile.TemporaryDirectory() as work:
        figures = compare(parser.parse_args().housegen, Path(work))
    for name, value, is_met in figures:
        print(f"{value:8.3f}  {name}{'' if is_met else '  MISSED'}")
    return int(not all(is_met for *_, is_met in figures))


if __name__ == "__main__":
    sys.exit(main())
