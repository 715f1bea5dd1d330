// Writes TypeScript for the C header: a type, a reader and a writer for each struct, and the signature of each function.
// So the layouts in JavaScript cannot differ from those in the wasm.

/** How a C type lies in wasm32's memory, and how it is read and written from TypeScript. */
interface Layout {
  size: number;
  align: number;
  type: string;
  read: (at: string) => string;
  /** Absent if the type, or a part of it, is never an argument. */
  write?: (at: string, value: string) => string;
}

const COMMENT = String.raw`(\/\*\*(?:(?!\*\/)[^])*\*\/)?\s*`;
const ENUM = new RegExp(String.raw`${COMMENT}^enum Hg(\w+)[^{]*\{([^}]*)\}`, "gm");
const STRUCT = new RegExp(String.raw`${COMMENT}^typedef struct Hg(\w+) \{([^}]*)\}`, "gm");
const FIELD = new RegExp(String.raw`${COMMENT}(?:struct )?(\w+) (\w+)(?:\[(\d+)\])?;`, "g");
const FUNCTION = /^(?:HgStatus |const char \*)(hg_\w+)\(([^)]*)\);/gm;

function scalar(name: string, size: number): Layout {
  return {
    size,
    align: size,
    type: "number",
    read: (at) => `heap.view.get${name}(${at}, true)`,
    write: (at, value) => `heap.view.set${name}(${at}, ${value}, true);`,
  };
}

function basicLayouts(): Map<string, Layout> {
  const id = scalar("Uint32", 4);
  return new Map<string, Layout>([
    ["double", scalar("Float64", 8)],
    ["float", scalar("Float32", 4)],
    ["int32_t", scalar("Int32", 4)],
    ["uint32_t", id],
    [
      "bool",
      {
        size: 1,
        align: 1,
        type: "boolean",
        read: (at) => `heap.view.getUint8(${at}) !== 0`,
        write: (at, value) => `heap.view.setUint8(${at}, Number(${value}));`,
      },
    ],
    ["HgString", { size: 8, align: 4, type: "string", read: (at) => `heap.readString(${at})` }],
    ["HgRoomId", { size: 4, align: 4, type: "RoomId | null", read: (at) => `heap.readRoomId(${at})` }],
    ["HgDoorId", { size: 12, align: 4, type: "DoorId | null", read: (at) => `heap.readDoorId(${at})` }],
    ...["HgWorldId", "HgBodyId", "HgSightId"].map((name) => [name, id] as const),
  ]);
}

function arrayOf({ size, align, type, read, write }: Layout, length: number): Layout {
  const indices = Array.from({ length }, (_, index) => index);
  return {
    size: size * length,
    align,
    type: `[${indices.map(() => type).join(", ")}]`,
    read: (at) => `[${indices.map((index) => read(`${at} + ${index * size}`)).join(", ")}]`,
    write: write && ((at, value) => indices.map((i) => write(`${at} + ${i * size}`, `${value}[${i}]`)).join(" ")),
  };
}

function camelCase(name: string): string {
  return name.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function roundUp(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}

function bindEnum([, comment = "", name = "", body = ""]: RegExpMatchArray, layouts: Map<string, Layout>): string {
  const prefix = `HG${name.replace(/[A-Z]/g, "_$&").toUpperCase()}_`;
  const words = [...body.matchAll(new RegExp(String.raw`^ +${prefix}(\w+)`, "gm"))];
  const quoted = words.map(([, word = ""]) => `"${camelCase(word)}"`);
  const read = (at: string): string => `${name}Names[heap.view.getUint32(${at}, true)]!`;
  layouts.set(`Hg${name}`, { size: 4, align: 4, type: name, read });
  return `${comment}\nexport type ${name} = ${quoted.join(" | ")};
export const ${name}Names: readonly ${name}[] = [${quoted.join(", ")}];`;
}

function bindStruct([, comment = "", name = "", body = ""]: RegExpMatchArray, layouts: Map<string, Layout>): string {
  if (layouts.has(`Hg${name}`)) return "";
  let size = 0;
  let align = 1;
  const fields = [...body.matchAll(FIELD)].map(([, comment = "", type = "", field = "", length]) => {
    const item = layouts.get(type);
    if (!item) throw new Error(`Hg${name}.${field} has the unknown type ${type}`);
    const layout = length ? arrayOf(item, Number(length)) : item;
    const offset = roundUp(size, layout.align);
    size = offset + layout.size;
    align = Math.max(align, layout.align);
    // A door's or a room's own id is never null.
    const isOwnId = field === "id";
    const key = camelCase(field);
    return {
      declaration: `${comment}\n${key}: ${isOwnId ? layout.type.replace(" | null", "") : layout.type};`,
      read: `${key}: ${layout.read(`at + ${offset}`)}${isOwnId ? "!" : ""}`,
      write: layout.write?.(`at + ${offset}`, `value.${key}`),
    };
  });
  size = roundUp(size, align);
  const isWritable = fields.every((field) => field.write);
  layouts.set(`Hg${name}`, {
    size,
    align,
    type: name,
    read: (at) => `read${name}(heap, ${at})`,
    write: isWritable ? (at, value) => `write${name}(heap, ${at}, ${value});` : undefined,
  });
  const writer = `export function write${name}(heap: Heap, at: number, value: ${name}): void {
${fields.map((field) => field.write).join("\n")}
}`;
  return `${comment}\nexport interface ${name} {\n${fields.map((field) => field.declaration).join("\n")}\n}
function read${name}(heap: Heap, at: number): ${name} {
return { ${fields.map((field) => field.read).join(", ")} };
}
export const ${name}Layout: Layout<${name}> = { size: ${size}, read: read${name} };
${isWritable ? writer : ""}`;
}

/** wasm passes a struct of one field as that field, and any other by its address. So every argument is a number. */
function bindFunction([, name = "", parameters = ""]: RegExpMatchArray): string {
  const names = parameters === "void" ? [] : [...parameters.matchAll(/(\w+)(?:,|$)/g)];
  return `${name}(${names.map(([, parameter = ""]) => `${parameter}: number`).join(", ")}): number;`;
}

export function bindings(header: string): string {
  const layouts = basicLayouts();
  return [
    `// Generated from housegen.h by scripts/bindings.ts.`,
    `import type { DoorId, Heap, Layout, RoomId } from "../runtime/heap.js";`,
    ...[...header.matchAll(ENUM)].map((match) => bindEnum(match, layouts)),
    ...[...header.matchAll(STRUCT)].map((match) => bindStruct(match, layouts)),
    `export interface Functions {\n${[...header.matchAll(FUNCTION)].map(bindFunction).join("\n")}\n}`,
  ].join("\n\n");
}
