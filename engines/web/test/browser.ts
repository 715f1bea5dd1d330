// Opens a folder in Chromium, with frames that the test runs one by one.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const ORIGIN = "http://localhost";
/** The site is below the host's root, as it is on many hosts. */
const BASE = "/a/town/";

export async function launch(...flags) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // No name resolves, and every request is answered from disk.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  const browser = await chromium.launch({ executablePath, args: [...args, ...flags] });
  after(() => browser.close());
  return browser;
}

// Drawing with no graphics card is slow, so only the frames that are looked at are drawn. So are small draws off
// the screen, since three.js filters the ambient light with those, and only once.
const FRAMES = `
  let [callbacks, now, isDrawing] = [[], 0, false];
  window.requestAnimationFrame = (callback) => callbacks.push(callback);
  window.drawnIndices = 0;
  for (const name of ["drawElements", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      const isOnScreen = !this.getParameter(this.FRAMEBUFFER_BINDING);
      if (isOnScreen) window.drawnIndices += values[1];
      if (isDrawing || (!isOnScreen && values[1] < 200)) draw.apply(this, values);
    };
  }
  window.runFrame = (seconds, draws) => {
    [now, isDrawing, window.drawnIndices] = [now + 1000 * seconds, draws, 0];
    for (const callback of callbacks.splice(0)) callback(now);
  };`;

export async function visit(browser, folder, options = {}, hash = "") {
  const page = await browser.newPage({ viewport: { width: 560, height: 360 }, ...options });
  const tab = {
    page,
    bytes: 0,
    complaints: [],
    frame: (seconds = 0.1) => page.evaluate(`runFrame(${seconds}, false)`),

    async frames(seconds) {
      for (let left = seconds; left > 0; left -= 0.2) await tab.frame(Math.min(left, 0.2));
    },

    async until(condition) {
      for (let tries = 0; tries < 3000; tries++) {
        await tab.frame();
        if (await condition()) return;
        await setTimeout(20);
      }
      assert.fail(`${condition} never held. ${await page.innerText("body")} ${tab.complaints}`);
    },

    loaded: () => tab.until(async () => (await page.isHidden("#cover")) && (await page.isHidden("#progress"))),

    /** Draws a frame, and gives its red, green, blue and alpha at a small size. */
    picture: () =>
      page.evaluate(`(() => {
        runFrame(0, true);
        const context = new OffscreenCanvas(56, 36).getContext("2d");
        context.drawImage(document.querySelector("canvas"), 0, 0, 56, 36);
        return [...context.getImageData(0, 0, 56, 36).data];
      })()`),

    /** The player's place, which the page keeps in its address. */
    async pose() {
      await tab.frames(0.6);
      const fields = new URLSearchParams(await page.evaluate("location.hash.slice(1)"));
      const [x, y, z] = fields.get("at").split(",").map(Number);
      return { x, y, z, yaw: (parseFloat(fields.get("look")) * Math.PI) / 180 };
    },
  };
  page.on("console", (message) => /GPU stall/.test(message.text()) || tab.complaints.push(message.text()));
  page.on("pageerror", (error) => tab.complaints.push(error.message));
  await page.addInitScript(FRAMES);
  await page.route(/^https?:/, (route) => {
    const { origin, pathname } = new URL(route.request().url());
    if (origin !== ORIGIN || !pathname.startsWith(BASE)) {
      tab.complaints.push(`the page asked for ${origin}${pathname}`);
      return route.abort();
    }
    const path = join(folder, pathname.slice(BASE.length) || "index.html");
    if (!existsSync(path)) return route.fulfill({ status: 404 });
    tab.bytes += statSync(path).size;
    return route.fulfill({ path });
  });
  await page.goto(ORIGIN + BASE + hash);
  return tab;
}

export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
export const brightness = (picture) => mean(picture.filter((_, at) => at % 4 < 3));
export const difference = (first, second) => brightness(first.map((value, at) => Math.abs(value - second[at])));
