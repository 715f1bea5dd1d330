// The visitor: a body that walks, or an eye that flies.
import { Euler, MathUtils, Vector3, type Camera } from "three";
import type { Body, Door } from "../runtime/index.js";
import type { Town } from "../three/index.js";
import type { Intent } from "./controls.js";

export interface Pose {
  feet: Vector3;
  /** The turn to the left from -Z, and the tilt upward, in radians. */
  yaw: number;
  pitch: number;
  isFlying: boolean;
}

/** In metres a second. */
const WALK_SPEED = 2.5;
const FLY_SPEED = 12;
const JUMP_SPEED = 4;
const RUN_FACTOR = 2.4;
const DOOR_REACH = 2.5;
const MAX_PITCH = 1.5;
/** The height of the eye, as a share of the body's. */
const EYE_SHARE = 0.9;
/** How far from a door the player stands on arriving at its house, in metres. */
const STAND_BACK = 4;
const LONGEST_STEP_SECONDS = 1 / 60;

export function yawToward(x: number, z: number): number {
  return Math.atan2(-x, -z);
}

export class Player {
  readonly pose: Pose = { feet: new Vector3(), yaw: 0, pitch: 0, isFlying: false };
  private readonly body: Body;
  private readonly eyeHeight: number;
  /** The entrance that the player has jumped to, until the town round it is loaded. */
  private entrance: Vector3 | undefined;
  private isPlaced = false;

  constructor(private readonly town: Town) {
    this.body = town.world.createBody(town.folder.body);
    this.eyeHeight = this.body.save().height * EYE_SHARE;
  }

  /** Moves the player at once. A walker waits there until the town round it is loaded. */
  jumpTo(pose: Partial<Pose>): void {
    Object.assign(this.pose, pose);
    this.entrance = undefined;
    this.isPlaced = false;
  }

  /** Stands the player before a door, as far back from its entrance as there is room for. */
  visit(entrance: Vector3, yaw: number): void {
    const back = new Vector3(Math.sin(yaw), 0, Math.cos(yaw));
    this.jumpTo({ feet: entrance.clone().addScaledVector(back, STAND_BACK), yaw, pitch: 0.1, isFlying: false });
    this.entrance = entrance;
  }

  toggleFlight(): void {
    this.jumpTo({ isFlying: !this.pose.isFlying });
  }

  update({ move, turn, rise, runs }: Intent, seconds: number): void {
    const { pose } = this;
    pose.yaw -= turn.x;
    pose.pitch = MathUtils.clamp(pose.pitch - turn.y, -MAX_PITCH, MAX_PITCH);
    const speed = (pose.isFlying ? FLY_SPEED : WALK_SPEED) * (runs ? RUN_FACTOR : 1);
    const heading = new Euler(pose.isFlying ? pose.pitch : 0, pose.yaw, 0, "YXZ");
    const velocity = new Vector3(move.x, 0, -move.y).applyEuler(heading).multiplyScalar(speed);
    if (pose.isFlying) {
      pose.feet.addScaledVector(velocity.setY(velocity.y + rise * speed), seconds);
    } else if (this.town.isSolidAt(this.entrance ?? pose.feet)) {
      if (!this.isPlaced) this.place();
      if (rise > 0) this.body.jump(JUMP_SPEED);
      this.walk(velocity, seconds);
    }
  }

  aim(camera: Camera): void {
    camera.position.copy(this.eye());
    camera.rotation.set(this.pose.pitch, this.pose.yaw, 0, "YXZ");
  }

  doorInReach(): Door | null {
    const { world } = this.town;
    const forward = new Vector3(0, 0, -1).applyEuler(new Euler(this.pose.pitch, this.pose.yaw, 0, "YXZ"));
    const id = world.doorInReach(this.eye(), forward, DOOR_REACH);
    return id === null ? null : world.door(id);
  }

  useDoor(): void {
    const door = this.doorInReach();
    if (!door) return;
    if (isShut(door)) this.town.world.openDoor(door.id);
    else this.town.world.closeDoor(door.id);
  }

  private eye(): Vector3 {
    return this.pose.feet.clone().setY(this.pose.feet.y + this.eyeHeight);
  }

  private place(): void {
    const { entrance, pose } = this;
    const { world } = this.town;
    if (!entrance && !world.roomAt(this.eye())) pose.feet.y = Math.max(pose.feet.y, world.groundHeight(pose.feet));
    this.body.teleport(entrance ?? pose.feet);
    if (entrance) this.walk(pose.feet.clone().sub(entrance), 1);
    this.entrance = undefined;
    this.isPlaced = true;
  }

  private walk(velocity: Vector3, seconds: number): void {
    const steps = Math.ceil(seconds / LONGEST_STEP_SECONDS);
    for (let step = 0; step < steps; step++) this.pose.feet.copy(this.body.step(velocity, seconds / steps).position);
  }
}

/** Whether a door is shut, or on its way to that. */
export function isShut({ swing }: Door): boolean {
  return swing === "shut" || swing === "shutting";
}
