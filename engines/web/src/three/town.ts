import { Group, Matrix4, Vector3, type Camera, type Object3DEventMap, type PerspectiveCamera } from "three";
import { BakedFolder, type HousegenError, type Room, type Seen, type Vec3, type World } from "../runtime/index.js";
import { GltfReader } from "./gltf.js";
import type { TownUniforms } from "./materials.js";
import { Streamer } from "./streamer.js";

export interface TownEvents extends Object3DEventMap {
  /** A file could not be loaded. The rest of the town goes on, and `retry` asks for the file again. */
  error: { error: HousegenError };
}

/** How far the loading for the camera's place has come. */
export interface TownProgress {
  /** Whether everything near the camera shows, if only at its coarsest level. */
  hasPicture: boolean;
  /** How many of the files that are wanted are in memory. */
  loaded: number;
  /** How many of them are not. */
  missing: number;
}

/** The colour of a lit pane, in a folder whose `world.json` does not give one. */
const LIT_PANE = [4.6, 1.75, 0.3] as const;

async function download(url: URL, hash?: string): Promise<Uint8Array> {
  // The hash keeps a cache from giving the file of an earlier bake. A file that has none is always checked.
  if (hash) url.searchParams.set("v", hash.slice(0, 16));
  const response = await fetch(url, { cache: hash ? "default" : "no-cache" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * A baked town. Add it to a scene, and call `update` before each frame.
 *
 * It streams cells and ground, switches levels, culls rooms by the portals, swings doors, and shows each house's look, the
 * baked light and the night. The scene supplies the sun and the ambient light.
 */
export class Town extends Group<TownEvents> {
  /** The hour of the day. Lamps and panes are lit from 18:00 to 6:00. */
  hour = 12;
  /** Multiplies the light of lamps and panes, and the sunlight that rooms scatter. Match it to the scene's lights. */
  brightness = 1;
  /** Cells and tiles that are farther away than this many metres are not loaded. */
  viewDistance = 2000;
  /** What the camera saw at the last update. */
  seen: Seen = { rooms: [], draws: [], seesOutdoors: true };
  /** The room that the camera was in at the last update. */
  room: Room | null = null;

  private readonly uniforms: TownUniforms;
  private readonly streamer: Streamer;

  private constructor(
    readonly folder: BakedFolder,
    /** The runtime's world, for bodies, doors, rays and paths. Its coordinates are the town's own. */
    readonly world: World,
    url: URL,
  ) {
    super();
    const { trace, lit_pane: litPane = LIT_PANE, lamp_scale: lampScale = 1 } = folder.index;
    this.uniforms = {
      night: { value: 0 },
      day: { value: 1 },
      litPane: { value: new Vector3(...litPane) },
      lampScale: { value: lampScale },
    };
    const context = { world, uniforms: this.uniforms, trace };
    this.streamer = new Streamer(folder, new GltfReader(folder, url), context, this, (error) => {
      console.error(error);
      this.dispatchEvent({ type: "error", error });
    });
  }

  /** Opens the baked folder at a URL, which may be relative to the page. It loads no cell until `update` is called. */
  static async open(url: string | URL): Promise<Town> {
    const base = new URL(url, location.href);
    if (!base.pathname.endsWith("/")) base.pathname += "/";
    const folder = await BakedFolder.open((path, hash) => download(new URL(path, base), hash));
    return new Town(folder, await folder.createWorld(), base);
  }

  get progress(): TownProgress {
    const { hasPicture, loaded, missing } = this.streamer;
    return { hasPicture, loaded, missing };
  }

  /** Prepares the town to be drawn by a camera, and swings its doors on by `seconds`. */
  update(camera: Camera, seconds: number): void {
    const { world, streamer, uniforms } = this;
    this.updateWorldMatrix(true, false);
    camera.updateWorldMatrix(true, false);
    const pose = new Matrix4().copy(this.matrixWorld).invert().multiply(camera.matrixWorld);
    const eye = new Vector3().setFromMatrixPosition(pose);
    streamer.update(eye, this.viewDistance);
    world.swingDoors(seconds);

    const { sunHeight, isNight } = world.daylight(this.hour);
    uniforms.day.value = sunHeight * this.brightness;
    uniforms.night.value = isNight ? this.brightness : 0;

    const perspective = "isPerspectiveCamera" in camera ? (camera as PerspectiveCamera) : undefined;
    this.room = world.roomAt(eye);
    this.seen = world.look({
      eye,
      forward: new Vector3(0, 0, -1).transformDirection(pose),
      up: new Vector3(0, 1, 0).transformDirection(pose),
      fieldOfView: perspective?.getEffectiveFOV() ?? 0,
      aspect: perspective?.aspect ?? 1,
    });
    const house = this.room?.isOpen === false ? this.room.house : undefined;
    const doors = new Map(world.doorsShown(eye).map((door) => [door.key, door]));
    for (const { shown, advice, chunk, hasCollision } of streamer.slots) {
      const { i, j } = chunk.cell;
      const draws = hasCollision ? this.seen.draws.filter(({ cell }) => cell.i === i && cell.j === j) : [];
      shown?.show(advice?.castsShadows ?? false, house, draws, doors);
    }
  }

  /** Whether all that a body at this point could touch is loaded. Do not step a body until it is. */
  isSolidAt(point: Vec3): boolean {
    return this.streamer.isSolidAt(point);
  }

  /** Asks again for the files that could not be loaded. */
  retry(): void {
    this.streamer.retry();
  }

  /** Frees the town's meshes and textures. The town cannot be used afterwards. */
  override dispose(): void {
    this.streamer.dispose();
    this.removeFromParent();
  }
}
