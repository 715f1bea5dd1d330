import crc32 from "crc-32";
import type { BodyDef, Bounds, Cell, Distances, Vec3 } from "../generated/bindings.js";
import { HousegenError, messageOf } from "./error.js";
import { World } from "./world.js";

/** Reads a file of a baked folder, by its path in that folder. `hash` changes with the file, for a cache to key on. */
export type ReadFile = (path: string, hash?: string) => Promise<Uint8Array>;

/** A cell or a ground tile, as `world.json` lists it. */
export interface Chunk {
  readonly kind: "cells" | "ground";
  /** The chunk's folder, such as `cells/0_0`. */
  readonly path: string;
  readonly cell: Cell;
  readonly origin: Vec3;
  readonly bounds: Bounds;
  /** The hash of each of its files, by the file's name. */
  readonly files: Readonly<Partial<Record<string, string>>>;
  readonly checksums: Readonly<Partial<Record<string, number>>>;
}

export type Triple = [number, number, number];

interface ChunkJson {
  name: string;
  origin: Triple;
  bounds: { min: Triple; max: Triple };
  files: Record<string, string>;
  crc32?: Record<string, number>;
}

/** The fields of `world.json` that are used here. A folder from the first release has none of the optional ones. */
interface WorldJson {
  format: number;
  levels: { lod0: number; lod1: number; lod2: number };
  doors: { street: number; inner: number };
  rooms: number;
  shadows: number;
  trace: string;
  compressed?: boolean;
  lit_pane?: Triple;
  lamp_scale?: number;
  body?: Triple;
  attribution?: string[];
  files?: Partial<Record<string, string>>;
  cells: ChunkJson[];
  ground?: ChunkJson[];
}

const FORMAT = 1;

export function toVec3([x, y, z]: Triple): Vec3 {
  return { x, y, z };
}

function toChunk(kind: Chunk["kind"], { name, origin, bounds, files, crc32 }: ChunkJson): Chunk {
  const [, i, j] = /^(-?\d+)_(-?\d+)$/.exec(name) ?? [];
  if (i === undefined) throw new Error(`${JSON.stringify(name)} is not the name of a cell`);
  return {
    kind,
    path: `${kind}/${name}`,
    cell: { i: Number(i), j: Number(j) },
    origin: toVec3(origin),
    bounds: { min: toVec3(bounds.min), max: toVec3(bounds.max) },
    files,
    checksums: crc32 ?? {},
  };
}

async function readOrExplain(read: ReadFile, path: string, hash?: string): Promise<Uint8Array> {
  try {
    return await read(path, hash);
  } catch (error) {
    throw new HousegenError("missingFile", `${path} cannot be read: ${messageOf(error)}`);
  }
}

function loadOrExplain(path: string, load: () => unknown): void {
  try {
    load();
  } catch (error) {
    throw error instanceof HousegenError ? new HousegenError(error.code, `${path}: ${error.message}`) : error;
  }
}

/** The folder that `housegen bake` wrote, on a disk or on a server. */
export class BakedFolder {
  /** The cells, and then the ground tiles. */
  readonly chunks: readonly Chunk[];
  readonly distances: Distances;
  /** The credits that the town's plans ask for. Show them to players. */
  readonly credits: readonly string[];
  /** The shape of the body that the town was baked for, to pass to `World.createBody`. It is empty for the usual body. */
  readonly body: Partial<BodyDef>;

  private constructor(
    private readonly readFile: ReadFile,
    /** @internal */
    readonly index: WorldJson,
  ) {
    const { format, levels, doors, rooms, shadows, body, cells, ground = [], attribution = [] } = index;
    if (format !== FORMAT) throw new Error(`its format is ${format}, and this package reads format ${FORMAT}`);
    this.chunks = [...cells.map((cell) => toChunk("cells", cell)), ...ground.map((tile) => toChunk("ground", tile))];
    this.distances = {
      levels: [levels.lod0, levels.lod1, levels.lod2],
      streetDoors: doors.street,
      innerDoors: doors.inner,
      rooms,
      shadows,
    };
    this.credits = attribution;
    this.body = body ? { radius: body[0], height: body[1], stepHeight: body[2] } : {};
  }

  /** Reads a folder's `world.json`. */
  static async open(read: ReadFile): Promise<BakedFolder> {
    const text = new TextDecoder().decode(await readOrExplain(read, "world.json"));
    try {
      return new BakedFolder(read, JSON.parse(text) as WorldJson);
    } catch (error) {
      throw new HousegenError("badFile", `world.json is not the index of a baked town: ${messageOf(error)}`);
    }
  }

  /** Reads a file that belongs to the whole town, such as a texture. */
  read(path: string): Promise<Uint8Array> {
    return readOrExplain(this.readFile, path, this.index.files?.[path]);
  }

  /** Reads a file of a cell or a tile, and refuses a binary one that is not of this bake. */
  async readFrom(chunk: Chunk, name: string): Promise<Uint8Array> {
    const path = `${chunk.path}/${name}`;
    const bytes = await readOrExplain(this.readFile, path, chunk.files[name]);
    const expected = chunk.checksums[name];
    if (expected !== undefined && crc32.buf(bytes) >>> 0 !== expected) {
      throw new HousegenError(
        "badFile",
        `${path} is not the file that world.json lists: it is damaged, or of another bake`,
      );
    }
    return bytes;
  }

  /** Makes a world with the town's draw distances and terrain, and with no cell loaded. */
  async createWorld(): Promise<World> {
    const world = await World.create();
    world.setDistances(this.distances);
    if (this.index.files?.["terrain.bin"]) {
      const bytes = await this.read("terrain.bin");
      loadOrExplain("terrain.bin", () => world.loadTerrain(bytes));
    }
    return world;
  }

  /** Loads the rooms and the collision of one cell or tile into a world. */
  async load(world: World, chunk: Chunk): Promise<void> {
    const isCell = chunk.kind === "cells";
    const name = isCell ? "rooms.bin" : "ground.bin";
    const bytes = await this.readFrom(chunk, name);
    loadOrExplain(`${chunk.path}/${name}`, () => (isCell ? world.loadCell(bytes) : world.loadGround(bytes)));
  }

  /** Makes a world with the whole town loaded, as a game's server may want. */
  async loadWorld(): Promise<World> {
    const world = await this.createWorld();
    for (const chunk of this.chunks) await this.load(world, chunk);
    return world;
  }
}
