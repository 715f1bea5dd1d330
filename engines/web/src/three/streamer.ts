// Loads and drops the files of cells and tiles, as the runtime advises.
import type { Object3D } from "three";
import { HousegenError, messageOf } from "../runtime/error.js";
import type { BakedFolder, Chunk, StreamAdvice, Vec3 } from "../runtime/index.js";
import type { GltfReader } from "./gltf.js";
import { Level, type LevelContext } from "./level.js";

/** The file of each level. A tile has no `lod2.glb`. */
const FILES = {
  cells: ["lod0.glb", "lod1.glb", "lod2.glb", "far.glb"],
  ground: ["lod0.glb", "lod1.glb", "lod1.glb", "far.glb"],
} as const;
const NEAR = "lod0.glb";
const FAR = "far.glb";
/** Stands for a cell's `rooms.bin`, or a tile's `ground.bin`. */
const COLLISION = "collision";
const MAX_DOWNLOADS = 4;
/** The first picture has the small far level of every chunk within this many metres. Nothing else is fetched before it. */
const FIRST_PICTURE_DISTANCE = 64;

type LevelFile = (typeof FILES.cells)[number];
type Part = LevelFile | typeof COLLISION;

/** A chunk, with what is in memory of it. */
export class Slot {
  readonly levels = new Map<LevelFile, Level>();
  /** The parts that are being loaded, or that failed. Neither is asked for again. */
  readonly requested = new Map<Part, "loading" | "failed">();
  hasCollision = false;
  shown: Level | undefined;
  advice: StreamAdvice | undefined;

  constructor(readonly chunk: Chunk) {}

  has(part: Part): boolean {
    return part === COLLISION ? this.hasCollision : this.levels.has(part);
  }
}

interface Request {
  slot: Slot;
  part: Part;
  /** Requests with lower ranks are made first. */
  rank: number;
}

export class Streamer {
  readonly slots: Slot[];
  /** How many of the files that are wanted are in memory, and how many are not. */
  loaded = 0;
  missing = 0;
  hasPicture = false;
  private downloads = 0;
  private queue: Request[] = [];
  private isDisposed = false;

  constructor(
    private readonly folder: BakedFolder,
    private readonly reader: GltfReader,
    private readonly context: LevelContext,
    private readonly parent: Object3D,
    private readonly onError: (error: HousegenError) => void,
  ) {
    this.slots = folder.chunks.map((chunk) => new Slot(chunk));
  }

  update(eye: Vec3, viewDistance: number): void {
    const requests: Request[] = [];
    this.loaded = 0;
    for (const slot of this.slots) {
      const advice = this.advise(slot, eye);
      slot.advice = advice;
      const wanted = this.wantedParts(slot, advice, viewDistance);
      this.switchLevel(slot, advice, wanted.size > 0);
      this.drop(slot, wanted);
      for (const [part, rank] of wanted) {
        if (slot.has(part)) this.loaded++;
        else requests.push({ slot, part, rank });
      }
    }
    this.missing = requests.length;
    const forPicture = requests.filter(({ slot, part, rank }) => rank < 0 && slot.requested.get(part) !== "failed");
    // The large files wait for one more update, by which time the picture has been drawn.
    const hadPicture = this.hasPicture;
    this.hasPicture = forPicture.length === 0;
    this.queue = (hadPicture && this.hasPicture ? requests : forPicture).sort((a, b) => a.rank - b.rank);
    this.startDownloads();
  }

  /** Whether a body at a point can step, because all that it could touch is loaded. */
  isSolidAt(point: Vec3): boolean {
    return this.slots.every((slot) => {
      if (slot.hasCollision) return true;
      const { holdsBody, distance } = this.advise(slot, point);
      return slot.chunk.kind === "cells" ? !holdsBody : distance > 0;
    });
  }

  retry(): void {
    for (const { requested } of this.slots) {
      for (const [part, state] of requested) if (state === "failed") requested.delete(part);
    }
  }

  dispose(): void {
    this.isDisposed = true;
    this.queue = [];
    for (const slot of this.slots) {
      slot.shown = undefined;
      this.drop(slot, new Map());
    }
  }

  private advise({ chunk, levels, advice }: Slot, point: Vec3): StreamAdvice {
    const state = {
      bounds: chunk.bounds,
      cell: chunk.cell,
      shownLevel: advice?.level ?? -1,
      loadedLevels: FILES[chunk.kind].reduce((bits, file, level) => bits | (Number(levels.has(file)) << level), 0),
      isCastingShadows: advice?.castsShadows ?? false,
    };
    return this.context.world.stream(state, point);
  }

  /** The parts that a slot should have, each with its rank. A rank under 0 is needed for the first picture. */
  private wantedParts(slot: Slot, advice: StreamAdvice, viewDistance: number): Map<Part, number> {
    const wanted = new Map<Part, number>();
    const { distance } = advice;
    if (distance > viewDistance && !advice.wantsRooms) return wanted;
    FILES[slot.chunk.kind].forEach((file, level) => {
      const isAhead = level !== advice.level;
      const rank = distance + (isAhead ? FIRST_PICTURE_DISTANCE : 1);
      if (advice.wantedLevels & (1 << level)) wanted.set(file, Math.min(rank, wanted.get(file) ?? rank));
    });
    if (advice.wantsRooms || wanted.has(NEAR)) wanted.set(COLLISION, distance);
    // The far level stands in for a chunk that shows nothing yet.
    if (!slot.shown) wanted.set(FAR, distance - FIRST_PICTURE_DISTANCE);
    return wanted;
  }

  private switchLevel(slot: Slot, advice: StreamAdvice, isInView: boolean): void {
    const best = slot.levels.get(FILES[slot.chunk.kind][advice.level] ?? FAR);
    const next = isInView ? (best ?? slot.shown ?? slot.levels.get(FAR)) : undefined;
    if (next === slot.shown) return;
    slot.shown?.root.removeFromParent();
    if (next) this.parent.add(next.root);
    slot.shown = next;
  }

  private drop(slot: Slot, wanted: Map<Part, number>): void {
    for (const [file, level] of slot.levels) {
      if (wanted.has(file) || level === slot.shown) continue;
      level.dispose();
      slot.levels.delete(file);
    }
    if (slot.hasCollision && !wanted.has(COLLISION) && !slot.levels.has(NEAR)) {
      if (slot.chunk.kind === "cells") this.context.world.unloadCell(slot.chunk.cell);
      else this.context.world.unloadGround(slot.chunk.cell);
      slot.hasCollision = false;
    }
  }

  private startDownloads(): void {
    for (const { slot, part } of this.queue) {
      if (this.downloads === MAX_DOWNLOADS) return;
      // The near level's doors and rooms cannot be shown until the world knows them.
      const isReady = part !== NEAR || slot.hasCollision;
      if (isReady && !slot.has(part) && !slot.requested.has(part)) void this.download(slot, part);
    }
  }

  private async download(slot: Slot, part: Part): Promise<void> {
    slot.requested.set(part, "loading");
    this.downloads++;
    try {
      await this.load(slot, part);
      slot.requested.delete(part);
    } catch (error) {
      slot.requested.set(part, "failed");

      this.onError(
        error instanceof HousegenError
          ? error
          : new HousegenError("badFile", `${slot.chunk.path}: ${messageOf(error)}`),
      );
    }
    this.downloads--;
    this.startDownloads();
  }

  private async load(slot: Slot, part: Part): Promise<void> {
    if (part === COLLISION) {
      await this.folder.load(this.context.world, slot.chunk);
      slot.hasCollision = true;
      return;
    }
    const level = await Level.create(await this.reader.read(slot.chunk, part), this.context);
    level.root.position.copy(slot.chunk.origin);
    if (this.isDisposed) level.dispose();
    else slot.levels.set(part, level);
  }
}
