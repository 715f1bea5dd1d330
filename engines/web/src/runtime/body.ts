import { BodyDefLayout, StepLayout, type BodyDef, type Step, type Vec3 } from "../generated/bindings.js";
import type { Heap } from "./heap.js";

/** An upright capsule that slides along walls, climbs steps, falls and jumps. Make one with `World.createBody`. */
export class Body {
  /** @internal */
  constructor(
    private readonly heap: Heap,
    private readonly world: number,
    private readonly id: number,
    private readonly onDestroy: () => void,
  ) {}

  /** Moves the body at the horizontal part of `velocity`, under gravity. A step gives the same bits on every machine. */
  step(velocity: Vec3, seconds: number): Step {
    const { heap } = this;
    const out = heap.slot();
    heap.check(heap.exports.hg_body_step(this.id, this.world, heap.vec3(velocity), seconds, out));
    return StepLayout.read(heap, out);
  }

  /** Makes the body leave the ground at an upward speed. Nothing happens if it is in the air. */
  jump(speed: number): void {
    this.heap.check(this.heap.exports.hg_body_jump(this.id, speed));
  }

  /** Puts the body's feet at a point, and brings it to rest. */
  teleport(position: Vec3): void {
    this.heap.check(this.heap.exports.hg_body_teleport(this.id, this.heap.vec3(position)));
  }

  /** The body as it is now. Keep this in a saved game, and pass it to `World.createBody` to go on from there. */
  save(): BodyDef {
    return this.heap.result(BodyDefLayout, (out) => this.heap.exports.hg_body_get_def(this.id, out));
  }

  /** Takes the body out of its world, so that doors no longer wait for it. */
  destroy(): void {
    this.heap.check(this.heap.exports.hg_body_destroy(this.id));
    this.onDestroy();
  }
}
