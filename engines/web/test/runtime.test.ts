import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BakedFolder, World } from "housegen";
import { bake, CREDIT, HAMLET, INN, open } from "./support.js";

const baked = bake("hamlet", HAMLET);
const folder = await open(baked);
const cell = JSON.parse(readFileSync(join(baked, "cells/0_0/cell.json"), "utf8"));
const UP = { x: 0, y: 1, z: 0 };
const above = (point, metres) => ({ ...point, y: point.y + metres });
const isNear = ({ x, y, z }, [a, b, c]) => Math.hypot(x - a, y - b, z - c) < 0.01;

test("rooms, doors and lamps are those of cell.json", async () => {
  const world = await folder.loadWorld();
  const [inn] = cell.houses;
  assert.deepEqual(folder.credits, [CREDIT]);
  assert.deepEqual(world.cells().map(Object.values), [
    [0, 0],
    [1, 0],
  ]);
  assert.ok(isNear(world.findHouse(INN).entrance, inn.entrance));
  const facts = ({ key, kind, storey }) => [key, kind, storey];
  assert.deepEqual(world.roomsOf(INN).map(facts).sort(), inn.rooms.map(facts).sort());
  for (const room of world.rooms()) assert.deepEqual(world.roomAt(above(room.stand, 1)), room);
  for (const { key, hinge, kind } of inn.doors) {
    const door = world.findDoor(key);
    assert.ok(isNear(door.hinge, hinge) && door.isStreet === (kind === "street") && door.swing === "shut");
    assert.deepEqual(world.door(door.id), door);
  }
  const lamps = world.litLamps(23);
  assert.ok(inn.lamps.every(({ key, position }) => isNear(lamps.find((lamp) => lamp.key === key).position, position)));
  assert.ok(world.spots().some((spot) => spot.kind === "spawn" && world.room(spot.room)?.house === INN));
  assert.deepEqual([world.findHouse("castle"), world.findDoor("castle"), world.roomAt(UP)], [null, null, null]);
});

test("a body follows a path upstairs, and a saved game goes on from there", async () => {
  const world = await folder.loadWorld();
  const goal = world.roomsOf(INN).find((room) => room.storey === 1);
  const body = world.createBody({ position: world.findHouse(INN).entrance });
  let step = body.step({ x: 0, y: 0, z: 0 }, 0.02);
  for (const waypoint of world.findPath(step.position, goal.stand)) {
    for (let steps = 0; steps < 1000; steps++) {
      const [x, z] = [waypoint.x - step.position.x, waypoint.z - step.position.z];
      const length = Math.hypot(x, z);
      if (length < 0.05) break;
      const velocity = { x: (2 * x) / length, y: 0, z: (2 * z) / length };
      const restored = world.createBody(body.save());
      step = body.step(velocity, 0.02);
      assert.deepEqual(restored.step(velocity, 0.02).position, step.position);
      restored.destroy();
      if (step.door) assert.ok(world.openDoor(step.door));
      world.swingDoors(0.02);
    }
  }
  assert.ok(step.room === goal.id && step.isOnGround && step.surface !== "");

  const later = await folder.loadWorld();
  later.restoreDoors(world.saveDoors());
  assert.ok(later.doors().some((door) => door.openness > 0));
  assert.deepEqual(later.createBody(body.save()).step(UP, 0.02).position, body.step(UP, 0.02).position);
  const leaper = later.createBody(body.save());
  leaper.jump(4);
  assert.ok(leaper.step(UP, 0.1).position.y > step.position.y + 0.3);
  body.destroy();
  assert.throws(() => body.jump(1), { code: "staleId" });
  world.swingDoors(0.02);
});

test("rays, sight, light and locks", async () => {
  const world = await folder.loadWorld();
  const hall = world.roomsOf(INN).find((room) => room.kind === "hall");
  const eye = above(hall.stand, 1.6);
  const ceiling = world.castRay(eye, UP, 50);
  assert.ok(ceiling.struck === "house" && ceiling.house === INN && ceiling.normal.y < 0, JSON.stringify(ceiling));
  assert.ok(world.castSphere(eye, UP, 50, 0.2).distance < ceiling.distance);
  assert.equal(world.castRay(above(eye, 30), UP, 50), null);
  const seen = world.look({ eye, forward: { x: 1, y: 0, z: 0 }, up: UP, fieldOfView: 60, aspect: 1 });
  assert.ok(seen.rooms.includes(hall.id) && seen.draws.some((draw) => draw.indexCount > 0));
  const [indoors, outdoors] = [eye, above(eye, 30)].map((point) => world.lightAt(point).sky);
  assert.ok(0.1 < indoors && indoors < outdoors, `${indoors} ${outdoors}`);
  assert.deepEqual([world.daylight(12).isNight, world.daylight(23).isNight], [false, true]);

  assert.ok(world.portals(hall.id).some((portal) => portal.isWay));
  for (const door of world.doors()) world.lockDoor(door.id, true);
  assert.equal(world.openDoor(world.doors()[0].id), false);
  assert.equal(world.findPath(world.findHouse(INN).entrance, hall.stand), null);
});

test("a cell that takes another's memory has its own names", async () => {
  const world = await World.create();
  for (const name of ["aaa", "bbb"]) {
    const bytes = readFileSync(join(bake(name, [{ ...HAMLET[0], name }], "--ground", "none"), "cells/0_0/rooms.bin"));
    const id = world.loadCell(bytes);
    assert.equal(world.houses()[0].name, name);
    world.unloadCell(id);
  }
});

test("bad input throws, and leaves the world usable", async () => {
  const world = await folder.loadWorld();
  const bytes = readFileSync(join(baked, "cells/0_0/rooms.bin"));
  for (let length = 0; length < bytes.length; length += 997) {
    assert.throws(() => world.loadCell(bytes.subarray(0, length)), { code: "badFile" });
  }
  assert.throws(() => world.loadCell(bytes.buffer), /Uint8Array/);
  assert.throws(() => world.unloadCell({ i: 500, j: 0 }), { code: "badArgument", message: /500_0/ });
  for (const id of [Array(3000).fill(7).join("-"), "1-2-4294967296", world.doors()[0].key, null]) {
    assert.throws(() => world.openDoor(id), { code: "badArgument", message: /not the id of a door/ });
  }
  assert.throws(() => world.createBody({ position: [5, 0, 5] }), /`position` must have a finite x/);
  assert.throws(() => world.createBody({}).step(UP), /`seconds`/);
  assert.equal(world.createBody({ radius: undefined }).save().radius, 0.3);
  assert.deepEqual([world.door(null), world.roomsOf("castle")], [null, []]);
  assert.equal(world.houses().length, 2);

  await assert.rejects(open(join(baked, "nowhere")), { code: "missingFile" });
  await assert.rejects(
    BakedFolder.open(async () => Buffer.from("<!doctype html>")),
    /world.json is not/,
  );
  writeFileSync(join(baked, "cells/1_0/rooms.bin"), bytes);
  await assert.rejects(folder.loadWorld(), /cells\/1_0\/rooms.bin is not the file/);
});
