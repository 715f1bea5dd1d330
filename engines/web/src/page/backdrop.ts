import { Box3, Mesh, MeshStandardMaterial, PlaneGeometry, Vector3 } from "three";
import type { Town } from "../three/index.js";

const COLOR = 0x66763f;
const SEGMENTS = 128;

/**
 * Plain land at the terrain's height, to `reach` metres beyond the town. It is for the horizon, and for a bake with no ground.
 *
 * All else is drawn over it, so it needs no holes for tiles and cellars.
 */
export function makeBackdrop({ folder, world }: Town, reach: number): Mesh {
  const bounds = new Box3();
  for (const chunk of folder.chunks) {
    for (const corner of [chunk.bounds.min, chunk.bounds.max]) bounds.expandByPoint(new Vector3().copy(corner));
  }
  const center = bounds.getCenter(new Vector3());
  const half = bounds.getSize(new Vector3()).divideScalar(2);
  // The middle half of the lines cross the town, and the rest spread out ever more widely.
  const spread = (line: number, half: number): number =>
    line * half + Math.sign(line) * Math.max(Math.abs(line) - 1, 0) ** 3 * reach;
  const geometry = new PlaneGeometry(4, 4, SEGMENTS, SEGMENTS).rotateX(-Math.PI / 2);
  const positions = geometry.getAttribute("position");
  for (let vertex = 0; vertex < positions.count; vertex++) {
    const x = center.x + spread(positions.getX(vertex), half.x);
    const z = center.z + spread(positions.getZ(vertex), half.z);
    positions.setXYZ(vertex, x, world.groundHeight({ x, y: 0, z }), z);
  }
  geometry.computeVertexNormals();
  const backdrop = new Mesh(geometry, new MeshStandardMaterial({ color: COLOR, depthWrite: false }));
  backdrop.renderOrder = -1;
  backdrop.receiveShadow = true;
  return backdrop;
}
