// Runs the Khronos glTF Validator on every .glb under the given folders. Errors and warnings both fail.
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import validator from 'gltf-validator';

const WARNING = 1;
const files = process.argv
  .slice(2)
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((file) => file.endsWith('.glb'));

let failures = 0;
for (const file of files) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) => new Uint8Array(readFileSync(join(dirname(file), decodeURIComponent(uri)))),
  });
  for (const { code, pointer, message } of issues.messages.filter(({ severity }) => severity <= WARNING)) {
    console.error(`${file}: ${code} at ${pointer}: ${message}`);
    failures += 1;
  }
}
console.log(`${files.length} glTF files, ${failures} errors and warnings`);
process.exitCode = failures || !files.length ? 1 : 0;
