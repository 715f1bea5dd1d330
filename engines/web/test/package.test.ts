import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { difference, launch, visit } from "./browser.js";
import { bake, HAMLET, scratch } from "./support.js";

const { name, version, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const project = join(scratch, "game");
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });
const install = (...packages) => run("npm", "install", "--no-audit", "--no-fund", "--silent", ...packages);

mkdirSync(project);
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run("npm", "pack", "--ignore-scripts", "--silent", resolve("."));
install(`./${name}-${version}.tgz`);
bake("game/public/town", HAMLET);

test("the archive serves a server that has no three.js, and has the site's command", () => {
  const server = `
    import { readFile } from "node:fs/promises";
    import { BakedFolder } from "housegen";
    const folder = await BakedFolder.open((path) => readFile("public/town/" + path));
    console.log((await folder.loadWorld()).houses()[1].name);`;
  assert.ok(!existsSync(join(project, "node_modules/three")));
  assert.equal(run(process.execPath, "--input-type=module", "--eval", server), "barn\n");
  assert.match(run("npm", "exec", "--no", "housegen-site", "public/town"), /^Wrote/);
});

test("the archive type-checks, builds and draws in an empty Vite project", async () => {
  install(...["three", "@types/three", "vite", "typescript"].map((name) => `${name}@${devDependencies[name]}`));
  cpSync("examples/game.ts", join(project, "game.ts"));
  const html = '<link rel="icon" href="data:,"><script type="module" src="./game.ts"></script>';
  writeFileSync(join(project, "index.html"), html);
  run("node_modules/.bin/tsc", "--strict", "--noEmit", "--module", "preserve", "--target", "es2022", "game.ts");
  run("node_modules/.bin/vite", "build", "--base", "./", "--logLevel", "error");

  const tab = await visit(await launch(), join(project, "dist"));
  await tab.until(() => tab.page.isVisible("canvas"));
  const empty = await tab.picture();
  await tab.until(async () => (await tab.page.evaluate("drawnIndices")) > 20_000);
  assert.ok(difference(empty, await tab.picture()) > 20);
  assert.deepEqual(tab.complaints, []);
});
