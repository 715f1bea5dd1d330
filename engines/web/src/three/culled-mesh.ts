import { BufferAttribute, DynamicDrawUsage, type Mesh } from "three";
import type { Draw } from "../runtime/index.js";

/**
 * A primitive of a cell's rooms, which draws only the ranges that are in sight, in one draw call.
 *
 * Its index buffer holds all of its triangles, and then a copy of those in sight. The first part casts the shadows, since
 * a floor that is out of sight still keeps the sun from the room below.
 */
export class CulledMesh {
  private readonly indices: BufferAttribute;
  private readonly total: number;
  private shown: Draw[] = [];
  private shownCount = 0;

  constructor(readonly mesh: Mesh) {
    const { geometry } = mesh;
    const all = geometry.index?.array ?? [];
    this.total = all.length;
    this.indices = new BufferAttribute(new Uint32Array(2 * this.total), 1).setUsage(DynamicDrawUsage);
    this.indices.array.set(all);
    geometry.setIndex(this.indices).setDrawRange(this.total, 0);
    mesh.onBeforeShadow = () => geometry.setDrawRange(0, this.total);
    mesh.onAfterShadow = () => geometry.setDrawRange(this.total, this.shownCount);
  }

  show(draws: Draw[]): void {
    const isShown = ({ firstIndex, indexCount }: Draw, at: number): boolean =>
      this.shown[at]?.firstIndex === firstIndex && this.shown[at].indexCount === indexCount;
    if (draws.length !== this.shown.length || !draws.every(isShown)) this.gather(draws);
    this.mesh.visible = this.shownCount > 0 || this.mesh.castShadow;
  }

  private gather(draws: Draw[]): void {
    this.shown = draws;
    this.shownCount = 0;
    for (const { firstIndex, indexCount } of draws) {
      this.indices.array.copyWithin(this.total + this.shownCount, firstIndex, firstIndex + indexCount);
      this.shownCount += indexCount;
    }
    this.mesh.geometry.setDrawRange(this.total, this.shownCount);
    if (this.shownCount === 0) return;
    this.indices.clearUpdateRanges();
    this.indices.addUpdateRange(this.total, this.shownCount);
    this.indices.needsUpdate = true;
  }
}
