import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bake, HAMLET, scratch, site } from "./support.js";

const baked = bake("hamlet", HAMLET);
const list = (folder) => readdirSync(join(scratch, folder), { recursive: true }).sort();

function refuses(pattern, ...words) {
  const { status, stderr } = site(...words);
  assert.equal(status, 2);
  assert.match(stderr, pattern);
}

test("a site has no report and no plans, and a later one keeps the host's files", () => {
  assert.equal(site("hamlet").status, 0);
  assert.deepEqual(
    list("site").filter((name) => /\.(html|json)$/.test(name)),
    ["index.html", "map.json", "town/world.json"],
  );
  writeFileSync(join(scratch, "site/CNAME"), "");
  assert.equal(site(bake("inn", HAMLET.slice(0, 1))).status, 0);
  assert.ok(list("site").includes("CNAME") && !list("site").includes("town/cells/1_0"));
});

test("a site has every file that its levels refer to", () => {
  // The shop has members that are painted onto a shared texture at a distance.
  const shop = JSON.parse(readFileSync("../../plans/shop.json", "utf8"));
  for (const mode of ["merged", "instanced"]) {
    assert.equal(site(bake(mode, shop, "--mode", mode), "--out", "whole").status, 0);
    const levels = list("whole").filter((name) => name.endsWith(".glb"));
    const files = levels.flatMap((level) => {
      const bytes = readFileSync(join(scratch, "whole", level));
      const { images = [], buffers } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)).toString());
      return [...images, ...buffers].flatMap(({ uri }) => (uri ? [join(level, "..", uri)] : []));
    });
    assert.ok(files.includes("town/textures/painted-lod1.png"));
    assert.deepEqual(
      files.filter((file) => !existsSync(join(scratch, "whole", file))),
      [],
    );
  }
});

test("the command replaces nothing that it did not write", () => {
  mkdirSync(join(scratch, "blog"));
  writeFileSync(join(scratch, "blog/index.html"), "mine");
  refuses(/index.html, which housegen-site did not write/, "hamlet", "--out", "blog");
  assert.equal(readFileSync(join(scratch, "blog/index.html"), "utf8"), "mine");
  bake("town", HAMLET.slice(1), "--ground", "none");
  refuses(/has town, which/, "town", "--out", ".");
});

test("a broken bake is named, and leaves the site as it was", () => {
  refuses(/Usage/);
  refuses(/nowhere has no world.json/, "nowhere");
  const before = list("site");
  for (const name of [`textures/${list("hamlet/textures")[0]}`, "cells/0_0/cell.json"]) {
    const sound = readFileSync(join(baked, name));
    writeFileSync(join(baked, name), `${sound} `);
    refuses(new RegExp(`${name}.* not the file that world.json lists`), "hamlet", "--out", "new");
    assert.ok(!existsSync(join(scratch, "new")));
    writeFileSync(join(baked, name), sound);
  }
  const cell = join(baked, "cells/0_0/cell.json");
  writeFileSync(cell, readFileSync(cell, "utf8").replaceAll("\n", "\r\n"));
  rmSync(join(baked, "cells/1_0/lod1.glb"));
  refuses(/cells\/1_0\/lod1.glb cannot be read/, "hamlet");
  assert.deepEqual(list("site"), before);
});
