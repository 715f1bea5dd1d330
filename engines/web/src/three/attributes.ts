// Gives merged meshes, instances and leaves the same attributes, so that one shader draws them all.
import { BufferAttribute, BufferGeometry, InstancedBufferAttribute, type InterleavedBufferAttribute } from "three";

export type Attribute = BufferAttribute | InterleavedBufferAttribute;
export type Quadruple = [number, number, number, number];

/** The `extras` of a leaf's node. */
export interface LeafExtras {
  hue: number;
  value: number;
  state: number;
  seed: number;
  house: number;
  /** The light on the leaf's back, and on its front. */
  light?: [Quadruple, Quadruple];
}

/** A pane with this draw is never lit. */
const NO_PANE = 1;

/** Copies some of an attribute's components into plain numbers. */
function components(source: Attribute, first: number, size: number): Float32Array {
  const values = new Float32Array(source.count * size);
  for (let at = 0; at < values.length; at++) {
    values[at] = source.getComponent(Math.floor(at / size), first + (at % size));
  }
  return values;
}

/** A geometry that shares the buffers of `source`, and can have attributes of its own. */
function share(source: BufferGeometry): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(source.index);
  for (const [name, attribute] of Object.entries(source.attributes)) geometry.setAttribute(name, attribute);
  return geometry;
}

/** `trace` is the glTF attribute that `world.json` names, such as `TEXCOORD_2`. The ground has neither it nor a look. */
export function prepareMerged(geometry: BufferGeometry, trace: string): void {
  const traceName = trace.replace("TEXCOORD_", "uv");
  const { _custom0: look, [traceName]: traced } = geometry.attributes;
  if (!look || !traced) return;
  geometry.setAttribute("houseLook", look).deleteAttribute("_custom0").deleteAttribute(traceName);
  geometry.setAttribute("houseIndex", new BufferAttribute(components(traced, 0, 1), 1));
  geometry.setAttribute("paneDraw", new BufferAttribute(components(traced, 1, 1), 1));
}

/** `instances` has the attributes of `EXT_mesh_gpu_instancing`, by their names in the file. */
export function instancedGeometry(source: BufferGeometry, instances: Map<string, Attribute>): BufferGeometry {
  const geometry = share(source);
  for (const [from, to, size] of [
    ["_CUSTOM0", "houseLook", 4],
    ["_PLACE", "houseIndex", 1],
    ["_PANE", "paneDraw", 1],
    ["_LIGHT", "evenLight", 4],
  ] as const) {
    const attribute = instances.get(from);
    geometry.deleteAttribute(from);
    if (attribute) geometry.setAttribute(to, new InstancedBufferAttribute(components(attribute, 0, size), size));
  }
  return geometry;
}

/** The least z of a normal that is on a leaf's front, and not on an edge. */
const MIN_LEAF_FACING = 0.3;

export function leafGeometry(source: BufferGeometry, leaf: LeafExtras, lampScale: number): BufferGeometry {
  const geometry = share(source);
  const normals = source.getAttribute("normal");
  const fill = (name: string, size: number, valueAt: (vertex: number) => number[]): void => {
    const values = new Float32Array(normals.count * size);
    for (let vertex = 0; vertex < normals.count; vertex++) values.set(valueAt(vertex), vertex * size);
    geometry.setAttribute(name, new BufferAttribute(values, size));
  };
  fill("houseLook", 4, () => [leaf.hue, leaf.value, leaf.state, leaf.seed]);
  fill("houseIndex", 1, () => [leaf.house]);
  fill("paneDraw", 1, () => [NO_PANE]);
  const [back, front] = leaf.light?.map(([sky, ...lamps]) => [sky, ...lamps.map((part) => part / lampScale)]) ?? [];
  if (back && front) {
    // An edge may show from either side, so it takes the dimmer light.
    const edge = back.map((part, index) => Math.min(part, front[index] ?? part));
    const lightOn = (z: number): number[] => (Math.abs(z) < MIN_LEAF_FACING ? edge : z > 0 ? front : back);
    fill("evenLight", 4, (vertex) => lightOn(normals.getZ(vertex)));
  }
  return geometry;
}
