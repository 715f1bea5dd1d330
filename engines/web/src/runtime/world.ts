import * as c from "../generated/bindings.js";
import { Body } from "./body.js";
import { HousegenError, type ErrorCode } from "./error.js";
import { ByteLayout, DoorIdLayout, HandleLayout, Heap, NumberLayout, RoomIdLayout } from "./heap.js";
import type { DoorId, RoomId } from "./heap.js";

/** What a camera can see through the portals. */
export interface Seen {
  /** The rooms that the eye sees into. Draw the game's own objects that are in them. */
  rooms: RoomId[];
  /** The ranges of the rooms' triangles to draw, sorted by cell, primitive and index. An instanced bake has none. */
  draws: c.Draw[];
  seesOutdoors: boolean;
}

/** Gives null in place of one kind of error. */
function unless<T>(code: ErrorCode, query: () => T): T | null {
  try {
    return query();
  } catch (error) {
    if (error instanceof HousegenError && error.code === code) return null;
    throw error;
  }
}

/**
 * The loaded cells and ground tiles of a town, with the state of its doors. Units are metres and seconds, and +Y is up.
 *
 * Each world has a wasm memory of its own, which is freed with it as garbage. A method that fails throws a `HousegenError`.
 */
export class World {
  private readonly hg: c.Functions;
  private readonly id: number;
  private readonly sight: number;
  private readonly bodies = new Set<number>();

  private constructor(private readonly heap: Heap) {
    this.hg = heap.exports;
    this.id = heap.result(HandleLayout, (out) => this.hg.hg_world_create(out));
    this.sight = heap.result(HandleLayout, (out) => this.hg.hg_sight_create(out));
  }

  /** Makes a world with no cells, and with flat terrain at height 0. */
  static async create(): Promise<World> {
    return new World(await Heap.create());
  }

  /** Loads a cell from its `rooms.bin`, which need not be trusted. It replaces that cell if it is loaded. */
  loadCell(bytes: Uint8Array): c.Cell {
    this.heap.forgetStrings();
    return this.heap.withBytes(bytes, (at) =>
      this.heap.result(c.CellLayout, (out) => this.hg.hg_world_load_cell(this.id, at, bytes.length, out)),
    );
  }

  /** Unloads a cell. The state of its doors is kept, and a body in its houses waits. */
  unloadCell(cell: c.Cell): void {
    this.heap.forgetStrings();
    this.heap.check(this.hg.hg_world_unload_cell(this.id, this.heap.put(c.writeCell, cell)));
  }

  /** Loads a ground tile from its `ground.bin`. */
  loadGround(bytes: Uint8Array): c.Cell {
    this.heap.forgetStrings();
    return this.heap.withBytes(bytes, (at) =>
      this.heap.result(c.CellLayout, (out) => this.hg.hg_world_load_ground(this.id, at, bytes.length, out)),
    );
  }

  unloadGround(tile: c.Cell): void {
    this.heap.forgetStrings();
    this.heap.check(this.hg.hg_world_unload_ground(this.id, this.heap.put(c.writeCell, tile)));
  }

  /** Sets the terrain from a `terrain.bin`. Bodies walk on it where no ground tile is loaded. */
  loadTerrain(bytes: Uint8Array): void {
    this.heap.withBytes(bytes, (at) => this.heap.check(this.hg.hg_world_load_terrain(this.id, at, bytes.length)));
  }

  setFlatTerrain(height: number): void {
    this.heap.check(this.hg.hg_world_set_flat_terrain(this.id, height));
  }

  /** The height of the ground outdoors, under or over a point. */
  groundHeight(point: c.Vec3): number {
    return this.heap.result(NumberLayout, (out) => this.hg.hg_world_ground_height(this.id, this.heap.vec3(point), out));
  }

  cells(): c.Cell[] {
    return this.heap.list(c.CellLayout, (...list) => this.hg.hg_world_cells(this.id, ...list));
  }

  /** Sets the draw distances, so that `stream` is right before any cell is loaded. */
  setDistances(distances: c.Distances): void {
    this.heap.check(this.hg.hg_world_set_distances(this.id, this.heap.put(c.writeDistances, distances)));
  }

  /** Says what to load and show of a cell or a tile, for an eye or a body at `point`. */
  stream(state: c.StreamState, point: c.Vec3): c.StreamAdvice {
    return this.heap.result(c.StreamAdviceLayout, (out) =>
      this.hg.hg_world_stream(this.id, this.heap.put(c.writeStreamState, state), this.heap.vec3(point), out),
    );
  }

  /** Makes a body, which is 0.3 m in radius and 1.8 m high unless `def` says otherwise. */
  createBody(def: Partial<c.BodyDef>): Body {
    const { heap, hg } = this;
    const given = Object.entries<unknown>(def).filter(([, value]) => value !== undefined);
    const whole = {
      ...heap.result(c.BodyDefLayout, (out) => hg.hg_body_default_def(out)),
      ...Object.fromEntries(given),
    };
    const id = heap.result(HandleLayout, (out) => hg.hg_body_create(heap.put(c.writeBodyDef, whole), out));
    this.bodies.add(id);
    return new Body(heap, this.id, id, () => this.bodies.delete(id));
  }

  /** The door with this id, or null if it is not loaded. */
  door(id: DoorId | null): c.Door | null {
    if (id === null) return null;
    const { heap, hg } = this;
    return unless("notLoaded", () => heap.result(c.DoorLayout, (out) => hg.hg_door_get(this.id, heap.doorId(id), out)));
  }

  /** The door with this key, or null if it is not loaded. */
  findDoor(key: string): c.Door | null {
    const { heap, hg } = this;
    return unless("notLoaded", () =>
      heap.withString(key, (text) => heap.result(c.DoorLayout, (out) => hg.hg_door_find(this.id, text(), out))),
    );
  }

  /** The door that a player faces within `reach` of the eye. It is never one behind a wall. */
  doorInReach(eye: c.Vec3, forward: c.Vec3, reach: number): DoorId | null {
    const { heap, hg } = this;
    return heap.result(DoorIdLayout, (out) =>
      hg.hg_door_in_reach(this.id, heap.vec3(eye), heap.vec3(forward), reach, out),
    );
  }

  /** Orders a door to open. Returns false if it is locked. */
  openDoor(id: DoorId): boolean {
    return unless("locked", () => this.heap.check(this.hg.hg_door_open(this.id, this.heap.doorId(id)))) !== null;
  }

  closeDoor(id: DoorId): void {
    this.heap.check(this.hg.hg_door_close(this.id, this.heap.doorId(id)));
  }

  /** Locks or unlocks a door. Locking an open door does not shut it. */
  lockDoor(id: DoorId, isLocked: boolean): void {
    this.heap.check(this.hg.hg_door_lock(this.id, this.heap.doorId(id), Number(isLocked)));
  }

  doors(): c.Door[] {
    return this.heap.list(c.DoorLayout, (...list) => this.hg.hg_world_doors(this.id, ...list));
  }

  /** The doors whose leaves should be drawn for an eye. */
  doorsShown(eye: c.Vec3): c.Door[] {
    return this.heap.list(c.DoorLayout, (...list) =>
      this.hg.hg_world_doors_shown(this.id, this.heap.vec3(eye), ...list),
    );
  }

  /** Advances every moving door. Call it once a frame, unless a `Town` does. A leaf waits for any body in its way. */
  swingDoors(seconds: number): void {
    const { heap, bodies } = this;
    let at = heap.buffer(HandleLayout.size * bodies.size);
    const first = at;
    for (const body of bodies) {
      heap.view.setUint32(at, body, true);
      at += HandleLayout.size;
    }
    heap.check(this.hg.hg_world_swing_doors(this.id, seconds, first, bodies.size));
  }

  /** The state of the doors, for a saved game. It covers the cells that are no longer loaded too. */
  saveDoors(): Uint8Array {
    return Uint8Array.from(this.heap.list(ByteLayout, (...list) => this.hg.hg_world_save_doors(this.id, ...list)));
  }

  /** Puts every door back as it was saved. Cells may be loaded before or after, and may have been baked again. */
  restoreDoors(bytes: Uint8Array): void {
    this.heap.withBytes(bytes, (at) => this.heap.check(this.hg.hg_world_restore_doors(this.id, at, bytes.length)));
  }

  /** The first thing along a ray, or null if there is none within `reach`. */
  castRay(from: c.Vec3, direction: c.Vec3, reach: number): c.Hit | null {
    const { heap, hg } = this;
    const hit = heap.result(c.HitLayout, (out) =>
      hg.hg_world_cast_ray(this.id, heap.vec3(from), heap.vec3(direction), reach, out),
    );
    return hit.struck === "nothing" ? null : hit;
  }

  /** The first thing that a moving sphere touches. Use it to keep a camera out of the walls. */
  castSphere(from: c.Vec3, direction: c.Vec3, reach: number, radius: number): c.Hit | null {
    const { heap, hg } = this;
    const hit = heap.result(c.HitLayout, (out) =>
      hg.hg_world_cast_sphere(this.id, heap.vec3(from), heap.vec3(direction), reach, radius, out),
    );
    return hit.struck === "nothing" ? null : hit;
  }

  /** The room that a point is in, or null outdoors. */
  roomAt(point: c.Vec3): c.Room | null {
    return this.room(this.heap.result(RoomIdLayout, (out) => this.hg.hg_room_at(this.id, this.heap.vec3(point), out)));
  }

  /** The room with this id, or null if it is not loaded. */
  room(id: RoomId | null): c.Room | null {
    if (id === null) return null;
    return unless("notLoaded", () => this.heap.result(c.RoomLayout, (out) => this.hg.hg_room_get(this.id, id, out)));
  }

  rooms(): c.Room[] {
    return this.heap.list(c.RoomLayout, (...list) => this.hg.hg_world_rooms(this.id, ...list));
  }

  portals(room: RoomId): c.Portal[] {
    return this.heap.list(c.PortalLayout, (...list) => this.hg.hg_room_portals(this.id, room, ...list));
  }

  houses(): c.House[] {
    return this.heap.list(c.HouseLayout, (...list) => this.hg.hg_world_houses(this.id, ...list));
  }

  /** The house with this name, or null if it is not loaded. */
  findHouse(name: string): c.House | null {
    const { heap, hg } = this;
    return unless("notLoaded", () =>
      heap.withString(name, (text) => heap.result(c.HouseLayout, (out) => hg.hg_house_find(this.id, text(), out))),
    );
  }

  /** The rooms of the house that has this name. There are none if it is not loaded. */
  roomsOf(house: string): c.Room[] {
    const { heap, hg } = this;
    const list = (text: () => number): c.Room[] =>
      heap.list(c.RoomLayout, (...list) => hg.hg_house_rooms(this.id, text(), ...list));
    return unless("notLoaded", () => heap.withString(house, list)) ?? [];
  }

  /** The gameplay points of the loaded cells and tiles. */
  spots(): c.Spot[] {
    return this.heap.list(c.SpotLayout, (...list) => this.hg.hg_world_spots(this.id, ...list));
  }

  /** The waypoints of a path through the doors that are not locked, or null if what is loaded has none. */
  findPath(from: c.Vec3, to: c.Vec3): c.Vec3[] | null {
    const { heap, hg } = this;
    return unless("noPath", () =>
      heap.list(c.Vec3Layout, (...list) => hg.hg_world_find_path(this.id, heap.vec3(from), heap.vec3(to), ...list)),
    );
  }

  /** Finds what a view can see of the rooms that are near enough to be drawn. */
  look(view: c.View): Seen {
    const { heap, hg, sight } = this;
    const outdoors = heap.result(ByteLayout, (out) =>
      hg.hg_sight_look(sight, this.id, heap.put(c.writeView, view), out),
    );
    return {
      rooms: heap.list(RoomIdLayout, (...list) => hg.hg_sight_rooms(sight, ...list)).filter((room) => room !== null),
      draws: heap.list(c.DrawLayout, (...list) => hg.hg_sight_draws(sight, ...list)),
      seesOutdoors: outdoors !== 0,
    };
  }

  /** The baked light at a point. For a character, ask at the height of the chest. */
  lightAt(point: c.Vec3): c.Light {
    return this.heap.result(c.LightLayout, (out) => this.hg.hg_world_light_at(this.id, this.heap.vec3(point), out));
  }

  litLamps(hour: number): c.Lamp[] {
    return this.heap.list(c.LampLayout, (...list) => this.hg.hg_world_lit_lamps(this.id, hour, ...list));
  }

  /** Says what an hour of the day is like. Hours over 24 and under 0 wrap round. */
  daylight(hour: number): c.Daylight {
    return this.heap.result(c.DaylightLayout, (out) => this.hg.hg_daylight(hour, out));
  }
}
