// The runtime: rooms, portals, bodies and doors. It needs neither three.js nor a browser.
export type {
  BodyDef,
  Bounds,
  Cell,
  Daylight,
  Distances,
  Door,
  Draw,
  Hit,
  House,
  Lamp,
  Light,
  Portal,
  Quat,
  Room,
  Spot,
  Step,
  StreamAdvice,
  StreamState,
  Vec3,
  View,
} from "../generated/bindings.js";
export type { Body } from "./body.js";
export { HousegenError, type ErrorCode } from "./error.js";
export { BakedFolder, type Chunk, type ReadFile } from "./folder.js";
export type { DoorId, RoomId } from "./heap.js";
export type { Seen } from "./world.js";
export { World } from "./world.js";
