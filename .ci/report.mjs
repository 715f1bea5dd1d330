// Opens the reports of a broken kit in Chromium, and does with them what an artist would.
// Usage: node .ci/report.mjs HOUSEGEN CHROMIUM [FOLDER_FOR_SCREENSHOTS]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import validator from 'gltf-validator';
import { chromium } from 'playwright-core';

const [program, executablePath, screenshots] = process.argv.slice(2).map((path) => resolve(path));
const HOSTILE = `"'></title></svg><img id=injected src=x onerror=alert(1)><script>alert(2)</script> &amp; ../木`;
const WARNING = 1;

const folder = mkdtempSync(join(tmpdir(), 'housegen-report-'));
const readJson = (path) => JSON.parse(readFileSync(join(folder, path), 'utf8'));
const writeJson = (path, value) => writeFileSync(join(folder, path), JSON.stringify(value, null, 1));

function housegen(status, ...words) {
  const run = spawnSync(program, [...words, '--no-annotations'], { cwd: folder, encoding: 'utf8' });
  assert.equal(run.status, status, run.error ?? run.stderr);
}

// The built-in kit with members missing and one misplaced, and a house. All that can be named has the hostile name.
function breakKit() {
  cpSync(new URL('../kit', import.meta.url), join(folder, 'kit'), { recursive: true });
  const kit = { ...readJson('kit/kit.json'), name: HOSTILE };
  kit.members = kit.members.filter(({ kind }) => !['rail', 'chimney', 'passage'].includes(kind));
  const wall = kit.members.find(({ kind }) => kind === 'wall');
  Object.assign(wall, { name: HOSTILE, model: { ...wall.model, offset: [0.6, 0, 0] } });
  writeJson('kit/kit.json', kit);
  const wings = [{ size: [4, 3], storeys: 2 }];
  writeJson('plan.json', { name: HOSTILE, position: [9, 0, 9], rotation: 30, wings, chimneys: [[0, 0]] });
}

async function open(browser, out, { pictures, models = false }) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 } });
  const [url, complaints] = [pathToFileURL(join(folder, out, 'report.html')).href, []];
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('dialog', (dialog) => complaints.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => {
    if (request.url() !== url && !request.url().startsWith('data:')) complaints.push(`a request: ${request.url()}`);
  });
  await page.goto(url);

  const sections = ['To do', 'Street', ...(models ? ['Models'] : []), 'Faults', 'Budgets', 'Floor plans'];
  assert.deepEqual(await page.locator('h2').allTextContents(), sections);
  assert.equal(await page.locator('h1').textContent(), HOSTILE);
  assert.equal(await page.locator('script, #injected, [onerror]').count(), 0);
  const wrong = await page.evaluate(async () => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    await Promise.all(all('img').map((image) => image.decode()));
    return {
      images: all('img').filter((image) => image.naturalWidth !== Number(image.getAttribute('width'))).length,
      links: all('[href^="#"]').filter((link) => !document.querySelector(link.getAttribute('href'))).length,
      paths: all('path').filter((path) => !(path.getTotalLength() > 0)).length,
      unmarked: all('article').filter((fault) => !fault.querySelector('img, circle')).length,
    };
  });
  assert.deepEqual(wrong, { images: 0, links: 0, paths: 0, unmarked: 0 }, out);
  assert.equal((await page.locator('img').count()) > 0, pictures, out);
  if (screenshots) await page.screenshot({ path: join(screenshots, `${out}.png`), fullPage: true });
  await page.setViewportSize({ width: 400, height: 800 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${out} is too wide for a phone`);
  assert.deepEqual(complaints, [], out);
  return page;
}

// Downloads each placeholder into the kit, and pastes its entry into the manifest.
async function workThroughToDo(page) {
  const kit = readJson('kit/kit.json');
  const items = await page.locator('#to-do li').all();
  assert.ok(items.length >= 3);
  for (const item of items) {
    const [download] = await Promise.all([page.waitForEvent('download'), item.locator('a[download]').click()]);
    const entry = JSON.parse(await item.locator('pre').textContent());
    assert.equal(download.suggestedFilename(), entry.model);
    await download.saveAs(join(folder, 'kit', entry.model));
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(join(folder, 'kit', entry.model))));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity <= WARNING), [], entry.model);
    kit.members.push(entry);
  }
  writeJson('kit/kit.json', kit);
  return items.length;
}

// No name resolves, so the browser's own services stay at home too.
const browser = await chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
try {
  breakKit();
  housegen(0, 'bake', 'plan.json', '--kit', 'kit', '--out', 'plain');
  housegen(0, 'bake', 'plan.json', '--kit', 'kit', '--out', 'pictures', '--pictures');
  housegen(1, 'kit', 'check', 'kit', '--out', 'check');

  const plain = await open(browser, 'plain', { pictures: false });
  assert.equal(await plain.locator('.map title').textContent(), HOSTILE);
  assert.ok((await plain.locator('.house h3').textContent()).startsWith(HOSTILE));
  await open(browser, 'pictures', { pictures: true });
  const check = await open(browser, 'check', { pictures: true, models: true });
  assert.ok((await check.locator('article.error figcaption').textContent()).startsWith(HOSTILE));

  const placeholders = await workThroughToDo(check);
  housegen(0, 'bake', 'plan.json', '--kit', 'kit', '--out', 'plain', '--deny', 'warnings');
  console.log(`3 reports and ${placeholders} placeholders pass in Chromium ${browser.version()}`);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
