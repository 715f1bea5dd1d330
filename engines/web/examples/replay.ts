// Replays a walk that engines/c/examples/walk.rs recorded, which describes the files. Prints the nanoseconds that a step took.
// Usage: tsx examples/replay.ts WALK TRACE BIN_FILE...
import { readFileSync, writeFileSync } from "node:fs";
import { World, type DoorId } from "housegen";

const SECONDS = 1 / 60;
const ORDER_LENGTH = 4;
const OUTCOME_LENGTH = 5;

const [walkFile, traceFile, ...files] = process.argv.slice(2);
if (walkFile === undefined || traceFile === undefined) throw new Error("usage: replay.ts WALK TRACE BIN_FILE...");
const world = await World.create();
for (const file of files) {
  if (file.endsWith("ground.bin")) world.loadGround(readFileSync(file));
  else world.loadCell(readFileSync(file));
}
const walk = new Float64Array(new Uint8Array(readFileSync(walkFile)).buffer);
const number = (order: number, part: number): number => walk[order * ORDER_LENGTH + part] ?? 0;
const count = walk.length / ORDER_LENGTH - 1;
const trace = new Float64Array(count * OUTCOME_LENGTH);

const body = world.createBody({ position: { x: number(0, 0), y: 0, z: number(0, 1) } });
let lastDoor: DoorId | undefined;
const started = performance.now();
for (let order = 1; order <= count; order++) {
  if (number(order, 2) > 0) body.jump(number(order, 2));
  if (number(order, 3) > 0 && lastDoor) world.closeDoor(lastDoor);
  const { position, room, door } = body.step({ x: number(order, 0), y: 0, z: number(order, 1) }, SECONDS);
  let openness = -1;
  if (door) {
    lastDoor = door;
    world.openDoor(door);
    openness = world.door(door)?.openness ?? NaN;
  }
  world.swingDoors(SECONDS);
  trace.set([position.x, position.y, position.z, room ?? 0, openness], (order - 1) * OUTCOME_LENGTH);
}
console.log(Math.round(((performance.now() - started) * 1e6) / count));
writeFileSync(traceFile, trace);
