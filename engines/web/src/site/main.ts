#!/usr/bin/env node
// The command `housegen-site`.
import { parseArgs } from "node:util";
import { messageOf } from "../runtime/error.js";
import { writeSite } from "./write.js";

const USAGE = `Makes a static site in which anyone can walk through a baked town.

Usage: housegen-site BAKED_DIR [--out DIR] [--title TEXT]

  --out DIR     The site's folder [default: site]
  --title TEXT  The page's title [default: A town]`;
/** A town that is larger than this many bytes gets the advice to compress it. */
const LARGE = 20e6;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: "string", default: "site" },
      title: { type: "string", default: "A town" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return;
  }
  const [baked, ...others] = positionals;
  if (baked === undefined || others.length > 0) throw new Error(`give one baked folder\n\n${USAGE}`);
  const { bytes, isCompressed } = await writeSite(baked, values.out, values.title);
  console.log(`Wrote ${(bytes / 1e6).toFixed(1)} MB to ${values.out}. Put that folder on any static host.`);
  if (bytes > LARGE && !isCompressed) console.log("A town that is baked with --compress is about a third of the size.");
}

main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 2;
});
