// Writes a site: the page, its map, and those files of a baked folder that the page loads.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { blake3 } from "@noble/hashes/blake3";
import { BakedFolder } from "../runtime/index.js";
import { makeMap } from "./town-map.js";

const PAGE = new URL("../page/", import.meta.url);
const TOWN = "town";
const MAP = "map.json";
/** Reports and plans are left out, since a site is public. */
const TOWN_FILE = /^(terrain\.bin|(textures|members)\/[\w-]+\.\w+)$/;
const CHUNK_FILE = /^((lod[012]|far)\.glb|(rooms|ground)\.bin)$/;

type Write = (path: string, content: Uint8Array | string) => Promise<void>;

export interface Written {
  bytes: number;
  isCompressed: boolean;
}

/** Refuses to replace files that this command did not write. Other files, such as a host's settings, stay. */
function checkReplaceable(out: string, names: string[]): void {
  const taken = names.filter((name) => existsSync(join(out, name)));
  const isSite = [MAP, "page.js", join(TOWN, "world.json")].every((name) => existsSync(join(out, name)));
  const hasBake = existsSync(join(out, TOWN, "faults.json"));
  if (taken.length === 0 || (isSite && !hasBake)) return;
  throw new Error(`${out} has ${taken.join(" and ")}, which housegen-site did not write. Choose another --out`);
}

/** Hashing is slow in JavaScript, so the large files of cells and tiles are left to the CRC that `BakedFolder` checks. */
async function readUnlessStale(baked: string, path: string, hash?: string): Promise<Uint8Array> {
  const bytes = await readFile(join(baked, path));
  if (hash === undefined || CHUNK_FILE.test(basename(path))) return bytes;
  // A checkout may have changed the line ends of a text file.
  const content = path.endsWith(".json") ? Buffer.from(bytes.toString().replaceAll("\r\n", "\n")) : bytes;
  if (Buffer.from(blake3(content)).toString("hex") === hash) return bytes;
  throw new Error("it is not the file that world.json lists. Run `housegen bake` again");
}

async function copyTown(folder: BakedFolder, write: Write): Promise<void> {
  await write(join(TOWN, "world.json"), JSON.stringify(folder.index));
  for (const path of Object.keys(folder.index.files ?? {}).filter((path) => TOWN_FILE.test(path))) {
    await write(join(TOWN, path), await folder.read(path));
  }
  for (const chunk of folder.chunks) {
    for (const name of Object.keys(chunk.files).filter((name) => CHUNK_FILE.test(name))) {
      await write(join(TOWN, chunk.path, name), await folder.readFrom(chunk, name));
    }
  }
}

/** Leaves `out` as it was if a file of the bake is missing or stale. */
export async function writeSite(baked: string, out: string, title: string): Promise<Written> {
  if (!existsSync(join(baked, "world.json"))) {
    throw new Error(`${baked} has no world.json. Give the folder that \`housegen bake\` wrote`);
  }
  const folder = await BakedFolder.open((path, hash) => readUnlessStale(baked, path, hash));
  const pageFiles = await readdir(PAGE);
  const names = [TOWN, MAP, ...pageFiles];
  checkReplaceable(out, names);

  const madeFolder = await mkdir(out, { recursive: true });
  const staging = await mkdtemp(resolve(out, ".writing-"));
  let bytes = 0;
  const write: Write = async (path, content) => {
    await mkdir(dirname(join(staging, path)), { recursive: true });
    await writeFile(join(staging, path), content);
    bytes += Buffer.byteLength(content);
  };
  try {
    await write(MAP, JSON.stringify(await makeMap(folder, title)));
    await copyTown(folder, write);
    for (const name of pageFiles) await write(name, await readFile(new URL(name, PAGE)));
    for (const name of names) {
      await rm(join(out, name), { recursive: true, force: true });
      await rename(join(staging, name), join(out, name));
    }
  } catch (error) {
    await rm(madeFolder ?? staging, { recursive: true });
    throw error;
  }
  await rm(staging, { recursive: true });
  return { bytes, isCompressed: folder.index.compressed === true };
}
