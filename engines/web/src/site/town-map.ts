// The map that a site's page shows and jumps by. The command writes it as `map.json`.
import type { Triple } from "../runtime/folder.js";
import type { BakedFolder, Chunk } from "../runtime/index.js";

/** An x and a z in the world. */
export type MapPoint = [number, number];

export interface MapHouse {
  name: string;
  outline: MapPoint[][];
  /** A point on the ground outside the house's first door. */
  entrance: Triple;
  /** The point to face from the entrance. */
  door: MapPoint;
}

export interface MapWay {
  isStreet: boolean;
  width: number;
  points: MapPoint[];
}

export interface TownMap {
  title: string;
  houses: MapHouse[];
  ways: MapWay[];
}

interface HouseJson {
  name: string;
  position: Triple;
  footprint?: MapPoint[][];
  cover?: MapPoint[][];
  entrance: Triple;
  doors: { position: Triple; kind: string }[];
}

interface TileJson {
  ways: { kind: string; width: number; points: MapPoint[] }[];
}

async function readJson(folder: BakedFolder, chunk: Chunk, name: string): Promise<unknown> {
  const text = new TextDecoder().decode(await folder.readFrom(chunk, name));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`${chunk.path}/${name} is damaged. Run \`housegen bake\` again`, { cause });
  }
}

/** Rounds to decimetres, which keeps the map small. */
function inWorld({ origin }: Chunk, [x, z]: MapPoint): MapPoint {
  return [Math.round((origin.x + x) * 10) / 10, Math.round((origin.z + z) * 10) / 10];
}

function toMapHouse(cell: Chunk, { name, position, footprint, cover, entrance, doors }: HouseJson): MapHouse {
  const distance = (to: Triple): number => Math.hypot(to[0] - entrance[0], to[1] - entrance[1], to[2] - entrance[2]);
  const streetDoors = doors.filter((door) => door.kind === "street").map((door) => door.position);
  const [doorX, , doorZ] = streetDoors.sort((a, b) => distance(a) - distance(b))[0] ?? position;
  const [x, z] = inWorld(cell, [entrance[0], entrance[2]]);
  return {
    name,
    outline: (cover ?? footprint ?? []).map((ring) => ring.map((point) => inWorld(cell, point))),
    entrance: [x, cell.origin.y + entrance[1], z],
    door: inWorld(cell, [doorX, doorZ]),
  };
}

export async function makeMap(folder: BakedFolder, title: string): Promise<TownMap> {
  const houses: MapHouse[] = [];
  // A way that is near several tiles is listed by each of them.
  const ways = new Map<string, MapWay>();
  for (const chunk of folder.chunks) {
    if (chunk.kind === "cells") {
      const cell = (await readJson(folder, chunk, "cell.json")) as { houses: HouseJson[] };
      houses.push(...cell.houses.map((house) => toMapHouse(chunk, house)));
      continue;
    }
    for (const { kind, width, points } of ((await readJson(folder, chunk, "tile.json")) as TileJson).ways) {
      const way = { isStreet: kind !== "path", width, points: points.map((point) => inWorld(chunk, point)) };
      ways.set(JSON.stringify(way), way);
    }
  }
  return { title, houses, ways: [...ways.values()] };
}
