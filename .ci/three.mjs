// Bakes the reference street in each mode, and draws every level in stock three.js, in Chromium.
// Usage: node .ci/three.mjs HOUSEGEN CHROMIUM FOLDER [KIT]   (the bakes and the pictures are left in FOLDER)
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const [program, executablePath, folder, kit] = process.argv.slice(2).map((path) => resolve(path));
const here = fileURLToPath(new URL('.', import.meta.url));
const VIEW = { eye: [44, 22, 92], target: [32, 3, 34], size: [800, 450] };
const LEVELS = ['lod0', 'lod1', 'lod2', 'far'];
// Each bake, with the one that it is compared with, and the most that their pictures may differ, in levels of 255 over the
// street's pixels. Stock three.js does not read the light of instances, so they are compared with the unlit bake.
const BAKES = [
  ['merged', 'merged', 0, []],
  ['packed', 'merged', 0.5, ['--compress']],
  ['budget', 'merged', 12, ['--budget', '3000', '--allow', 'budget-missed']],
  ['unlit', 'merged', 12, ['--light', 'none']],
  ['instanced', 'unlit', 0.5, ['--mode', 'instanced', '--light', 'none']],
  ['instanced-packed', 'merged', 12, ['--mode', 'instanced', '--compress']],
];
// A level's against that of `lod0`, whose cellars show here, where there is no ground.
const LEAST_OVERLAP = 0.93;

function compare(a, b) {
  let [both, either, difference] = [0, 0, 0];
  for (let at = 0; at < a.length; at += 4) {
    either += Math.max(a[at + 3], b[at + 3]);
    both += Math.min(a[at + 3], b[at + 3]);
    for (const channel of [0, 1, 2]) difference += Math.abs(a[at + channel] - b[at + channel]) / 3;
  }
  return { overlap: both / either, difference: (255 * difference) / either, filled: either / 255 / (a.length / 4) };
}

// No name resolves, and every request is answered from disk.
const args = ['--host-resolver-rules=MAP * ~NOTFOUND', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const browser = await chromium.launch({ executablePath, args });
try {
  const [page, complaints, pictures] = [await browser.newPage(), [], {}];
  page.on('console', (message) => /GPU stall/.test(message.text()) || complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.route('http://localhost/**', (route) => {
    const path = new URL(route.request().url()).pathname;
    const root = path.startsWith('/three/') ? join(here, 'node_modules') : path === '/three.html' ? here : folder;
    return route.fulfill({ path: join(root, path) });
  });
  await page.goto('http://localhost/three.html');

  for (const [name, twin, allowed, flags] of BAKES) {
    const plans = join(here, '../plans/reference-street.json');
    const words = ['bake', plans, '--out', join(folder, name), '--no-annotations', ...flags, ...(kit ? ['--kit', kit] : [])];
    execFileSync(program, words, { stdio: 'pipe' });
    const { counts } = JSON.parse(readFileSync(join(folder, name, 'cells/0_0/cell.json')));
    for (const level of LEVELS) {
      const drawn = await page.evaluate(([url, view]) => draw(url, view), [`/${name}/cells/0_0/${level}.glb`, VIEW]);
      writeFileSync(join(folder, `${name}-${level}.png`), Buffer.from(drawn.png, 'base64'));
      const [pixels, what] = [Buffer.from(drawn.pixels, 'base64'), `${name} ${level}`];
      pictures[what] = pixels;
      const { difference, filled } = compare(pictures[`${twin} ${level}`], pixels);
      const { overlap } = compare(pictures['merged lod0'], pixels);
      console.log(`${what}: ${drawn.triangles} triangles, overlap ${overlap.toFixed(3)}, difference ${difference.toFixed(2)}`);
      assert.deepEqual(complaints, [], what);
      assert.equal(drawn.triangles, counts.triangles[level], what);
      assert.ok(filled > 0.2 && overlap >= LEAST_OVERLAP && difference <= allowed, what);
    }
  }
} finally {
  await browser.close();
}
