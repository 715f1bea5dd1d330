// Builds the package into dist/. It needs cargo, with the target wasm32-unknown-unknown.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { bindings } from "./bindings.js";

const TARGET = "wasm32-unknown-unknown";
const targetFolder = resolve(process.env.CARGO_TARGET_DIR ?? "../c/target");

const crate = ["--manifest-path", "../c/Cargo.toml", "--target-dir", targetFolder, "--locked"];
const output = ["--target", TARGET, "--profile", "wasm", "--crate-type", "cdylib"];
execFileSync("cargo", ["rustc", ...crate, ...output], { stdio: "inherit" });
const wasm = readFileSync(join(targetFolder, TARGET, "wasm", "housegen_c.wasm"));

// The wasm is inlined, so that no bundler and no host needs a setting for it.
mkdirSync("src/generated", { recursive: true });
writeFileSync("src/generated/wasm.ts", `export const WASM_BASE64: string = "${wasm.toString("base64")}";\n`);
writeFileSync("src/generated/bindings.ts", bindings(readFileSync("../c/include/housegen.h", "utf8")));

rmSync("dist", { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.build.json"], { stdio: "inherit" });
buildSync({ entryPoints: ["src/page/main.ts"], outfile: "dist/page/page.js", bundle: true, minify: true });
for (const file of ["index.html", "page.css"]) cpSync(join("src/page", file), join("dist/page", file));
cpSync("../../LICENSE", "dist/LICENSE");

// The page's script holds these libraries, whose licences ask that they go with it.
const licences = ["../../LICENSE", "node_modules/three/LICENSE", "node_modules/crc-32/LICENSE"];
writeFileSync("dist/page/licenses.txt", licences.map((file) => readFileSync(file, "utf8")).join("\n\n"));
