// What the tests share. HOUSEGEN and CHROMIUM name the two programs, unless those are on the path.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { BakedFolder } from "housegen";

export const scratch = mkdtempSync(join(tmpdir(), "housegen-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const INN = "<img src=x> & Søn";
export const CREDIT = "© <b>Mappers</b>";
const house = (name, x, storeys) => ({
  name,
  position: [x, 0, 20],
  wings: [{ size: [4, 3], storeys }],
  layout: "dwelling",
  attribution: CREDIT,
});
export const HAMLET = [house(INN, 20, 2), house("barn", 75, 1)];

export function housegen(...words) {
  execFileSync(process.env.HOUSEGEN ?? "housegen", words, { cwd: scratch, stdio: "pipe" });
}

export function bake(name, plans, ...flags) {
  writeFileSync(join(scratch, "plans.json"), JSON.stringify(plans));
  housegen("bake", "plans.json", "--no-project", "--out", name, ...flags);
  return join(scratch, name);
}

export function open(baked) {
  return BakedFolder.open(async (path) => readFileSync(join(baked, path)));
}

export function site(...words) {
  return spawnSync(process.execPath, [resolve("dist/site/main.js"), ...words], { cwd: scratch, encoding: "utf8" });
}
