import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brightness, difference, launch, visit } from "./browser.js";
import { bake, CREDIT, HAMLET, housegen, INN, open, scratch, site } from "./support.js";

const WALK_SPEED = 2.5;
const RADIANS_PER_PIXEL = 0.003;
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

function publish(baked) {
  assert.equal(site(baked, "--out", `${baked}-site`, "--title", "</title>Hamlet").status, 0);
  return `${baked}-site`;
}

const baked = bake("hamlet", HAMLET);
const hamlet = publish(baked);
const world = await (await open(baked)).loadWorld();
const browser = await launch();

async function turnBy({ page }, radians) {
  const shortest = Math.atan2(Math.sin(radians), Math.cos(radians));
  const drags = Math.ceil(Math.abs(shortest) / 0.7);
  for (let drag = 0; drag < drags; drag++) {
    await page.mouse.move(280, 120);
    await page.mouse.down();
    // The detour keeps a small turn from being a click.
    await page.mouse.move(300, 120);
    await page.mouse.move(280 - shortest / drags / RADIANS_PER_PIXEL, 120);
    await page.mouse.up();
  }
}

async function hold(tab, key, seconds) {
  await tab.page.keyboard.down(key);
  await tab.frames(seconds);
  await tab.page.keyboard.up(key);
}

async function walkTo(tab, waypoint) {
  for (let tries = 0; tries < 8; tries++) {
    const pose = await tab.pose();
    const [x, z] = [waypoint.x - pose.x, waypoint.z - pose.z];
    if (Math.hypot(x, z) < 0.08) return;
    await turnBy(tab, Math.atan2(-x, -z) - pose.yaw);
    await tab.frame();
    if (await tab.page.isVisible("text=Open the door")) {
      await tab.page.keyboard.press("e");
      await tab.frames(2);
    } else {
      await hold(tab, "w", Math.hypot(x, z) / WALK_SPEED);
    }
  }
  assert.fail(`the player is stuck at ${JSON.stringify(await tab.pose())}`);
}

test("a visitor walks from the street into an upstairs room, and names stay text", async () => {
  const tab = await visit(browser, hamlet);
  const { page } = tab;
  await tab.loaded();
  assert.deepEqual([await page.title(), await page.innerText("#credit")], ["</title>Hamlet", CREDIT]);
  await page.keyboard.press("m");
  await page.selectOption("#houses", { label: INN });
  await tab.loaded();
  const start = await tab.pose();
  assert.equal(world.roomAt({ ...start, y: 1 }), null);
  assert.equal(await page.innerText("#place"), INN);
  const street = await tab.picture();

  const goal = world.roomsOf(INN).findLast((room) => room.storey === 1);
  for (const waypoint of world.findPath(start, goal.stand)) await walkTo(tab, waypoint);
  assert.equal(await page.innerText("#place"), `${INN} · ${goal.kind} · floor 1`);
  const upstairs = await tab.picture();
  assert.ok(difference(street, upstairs) > 20 && brightness(upstairs) > 30);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.deepEqual(tab.complaints, []);
  await page.close();
});

test("each mode shows the same house by day and by night", async () => {
  const pictures = [];
  const packed = publish(bake("packed", HAMLET, "--compress"));
  const instanced = publish(bake("instanced", HAMLET, "--mode", "instanced", "--compress"));
  for (const folder of [hamlet, packed, instanced]) {
    const tab = await visit(browser, folder, {}, "#at=24,1,35&look=0,5&hour=12&fly");
    await tab.loaded();
    const day = await tab.picture();
    await tab.page.fill("#hour", "23");
    const night = await tab.picture();
    assert.equal(await tab.page.innerText("#clock"), "23:00");
    assert.ok(brightness(night) < brightness(day) / 2 && night.some((red, at) => at % 4 === 0 && red > 150));
    pictures.push({ day, night });
    assert.ok(difference(day, pictures[0].day) < 4 && difference(night, pictures[0].night) < 4, folder);
    assert.deepEqual(tab.complaints, []);
    await tab.page.close();
  }
});

test("rooms are culled, and levels switch with the distance", async () => {
  const bare = bake("bare", HAMLET.slice(0, 1), "--ground", "none", "--light", "none");
  const { triangles } = JSON.parse(readFileSync(join(bare, "world.json"), "utf8")).cells[0].counts;
  const tab = await visit(browser, publish(bare));
  const drawnFrom = async (z, yaw) => {
    await tab.page.evaluate(`location.hash = "at=24,1,${z}&look=${yaw},0&fly"`);
    await tab.pose();
    await tab.loaded();
    await tab.picture();
    return (await tab.page.evaluate("drawnIndices")) / 3;
  };
  await tab.loaded();
  const scenery = await drawnFrom(500, 180);
  assert.equal((await drawnFrom(500, 0)) - scenery, triangles.far);
  assert.equal((await drawnFrom(280, 0)) - scenery, triangles.lod2);
  assert.equal((await drawnFrom(150, 0)) - scenery, triangles.lod1);
  const near = (await drawnFrom(40, 0)) - scenery;
  assert.ok(triangles.lod1 < near && near < 0.9 * triangles.lod0, `${near} of ${triangles.lod0}`);
  assert.deepEqual(tab.complaints, []);
  await tab.page.close();
});

test("fingers walk, look, open a door, fly and jump by the map", async () => {
  const tab = await visit(browser, hamlet, PHONE);
  const { page } = tab;
  const screen = await page.context().newCDPSession(page);
  const drag = async ([x, y], to, seconds) => {
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: to[0], y: to[1] }] });
    await page.waitForTimeout(200);
    await tab.frames(seconds);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const tap = (selector) => page.tap(selector, { force: true });
  await tab.loaded();
  await tap("#show-map");
  await page.selectOption("#houses", { label: "barn" });
  await tab.loaded();
  await drag([90, 400], [90, 340], 1.3);
  await tap("text=Open the door");
  await tab.frames(2);
  await drag([90, 400], [90, 340], 1.3);
  assert.match(await page.innerText("#place"), /^barn · .* · ground floor$/);
  const inside = await tab.pose();
  await drag([300, 300], [200, 300], 0.1);
  assert.ok(Math.abs((await tab.pose()).yaw - inside.yaw - 0.6) < 0.05);

  await tap("#fly");
  await tap("#show-map");
  await page.touchscreen.tap(40, 330);
  const moved = await tab.pose();
  assert.ok(moved.x < 20 && page.url().endsWith("&fly"), page.url());
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  assert.deepEqual(tab.complaints, []);
  await page.close();
});

test("a compressed town of 150 shows its first picture after at most 3 MB", async (context) => {
  housegen("plan", "--houses", "150", "--seed", "1", "--out", "large.json");
  housegen("bake", "large.json", "--no-project", "--compress", "--out", "large");
  const tab = await visit(browser, publish(join(scratch, "large")));
  await tab.until(() => tab.page.isHidden("#cover"));
  const { bytes } = tab;
  const picture = await tab.picture();
  context.diagnostic(`${bytes} bytes`);
  assert.ok(new Set(picture).size > 100 && (await tab.page.isVisible("#progress")));
  assert.ok(bytes <= 3e6, `${bytes} bytes`);
  await tab.page.close();
});

test("a missing file is named, and can be tried again", async () => {
  const textures = Object.keys(JSON.parse(readFileSync(join(baked, "world.json"), "utf8")).files);
  for (const name of ["world.json", "cells/0_0/rooms.bin", textures.find((path) => path.startsWith("textures/"))]) {
    const path = join(hamlet, "town", name);
    renameSync(path, `${path}.away`);
    const tab = await visit(browser, hamlet);
    await tab.until(() => tab.page.isVisible("#problem"));
    assert.ok((await tab.page.innerText("#problem")).includes(`${name} cannot be read: the server answered 404`));
    renameSync(`${path}.away`, path);
    if (name !== "world.json") {
      await tab.until(async () => {
        if (await tab.page.isVisible("#retry")) await tab.page.click("#retry", { force: true });
        return tab.page.isHidden("#progress");
      });
    }
    await tab.page.close();
  }
});

test("M shuts the map again, and the keys browse its list until Enter", async () => {
  const tab = await visit(browser, hamlet);
  const { page } = tab;
  await tab.loaded();
  await page.keyboard.press("m");
  await page.keyboard.press("m");
  assert.ok(await page.isHidden("#map"));
  await page.keyboard.press("m");
  await page.focus("#houses");
  await page.keyboard.press("b");
  assert.ok(await page.isVisible("#map"));
  await page.keyboard.press("Enter");
  await tab.loaded();
  await tab.frames(1);
  assert.equal(await page.innerText("#place"), "barn");
});

test("a page whose script is missing says so", async () => {
  const script = join(hamlet, "page.js");
  renameSync(script, `${script}.away`);
  const { page } = await visit(browser, hamlet).finally(() => renameSync(`${script}.away`, script));
  await page.waitForTimeout(4500);
  assert.match(await page.innerText("#cover"), /page.js, is missing/);
});

test("a browser with no WebGL, and a page that is opened as a file, are told so", async () => {
  const tab = await visit(await launch("--disable-3d-apis"), hamlet);
  assert.match(await tab.page.innerText("#problem"), /needs WebGL 2/);
  const page = await browser.newPage();
  await page.goto(`file://${hamlet}/index.html`);
  assert.match(await page.innerText("#problem"), /cannot load the town from a file/);
});
