// One instance of the wasm, and the copying of arguments into its memory and of results out of it.
import { StatusNames, writeVec3, type Functions, type Vec3 } from "../generated/bindings.js";
import { WASM_BASE64 } from "../generated/wasm.js";
import { HousegenError } from "./error.js";

/** A room. It can change when the town is baked again, so save the room's key instead. */
export type RoomId = number & { readonly brand: "RoomId" };
/** A door. It stays valid when the door's cell is unloaded, and when the town is baked again. */
export type DoorId = string & { readonly brand: "DoorId" };

export interface Layout<T> {
  size: number;
  read: (heap: Heap, at: number) => T;
}

interface Exports extends Functions {
  memory: WebAssembly.Memory;
  hg_allocate(size: number): number;
  hg_free(bytes: number, size: number): void;
}

export const NumberLayout: Layout<number> = { size: 8, read: (heap, at) => heap.view.getFloat64(at, true) };
export const HandleLayout: Layout<number> = { size: 4, read: (heap, at) => heap.view.getUint32(at, true) };
export const ByteLayout: Layout<number> = { size: 1, read: (heap, at) => heap.view.getUint8(at) };
export const RoomIdLayout: Layout<RoomId | null> = { size: 4, read: (heap, at) => heap.readRoomId(at) };
export const DoorIdLayout: Layout<DoorId | null> = { size: 12, read: (heap, at) => heap.readDoorId(at) };

/** Each argument that goes by its address takes the next of these slots, which hold any struct of the interface. */
const SLOT_SIZE = 256;
const SLOT_COUNT = 8;
const DOOR_ID = /^(\d{1,10})-(\d{1,10})-(\d{1,10})$/;
const BUFFER_TOO_SMALL = StatusNames.indexOf("bufferTooSmall");

let compiled: Promise<WebAssembly.Module> | undefined;

export class Heap {
  view: DataView;
  private readonly slots: number;
  private nextSlot = 0;
  private listBuffer = { at: 0, size: 0 };
  /** The strings that have been read, by their addresses. Decoding one takes as long as a step. */
  private readonly strings = new Map<number, string>();
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  private constructor(readonly exports: Exports) {
    this.view = new DataView(exports.memory.buffer);
    this.slots = this.allocate(SLOT_SIZE * SLOT_COUNT);
  }

  static async create(): Promise<Heap> {
    compiled ??= WebAssembly.compile(Uint8Array.from(atob(WASM_BASE64), (letter) => letter.charCodeAt(0)));
    const instance = await WebAssembly.instantiate(await compiled);
    return new Heap(instance.exports as unknown as Exports);
  }

  /** Throws unless a call succeeded. Every call's status goes through here, since the call may have moved the memory. */
  check(status: number): void {
    this.followMemory();
    const code = StatusNames[status] ?? "internal";
    if (code === "ok") return;
    const message = new Uint8Array(this.view.buffer, this.exports.hg_last_error() >>> 0);
    throw new HousegenError(code, this.decoder.decode(message.subarray(0, message.indexOf(0))));
  }

  /** Gives the address of room for one argument or result. It lasts for one call. */
  slot(): number {
    this.nextSlot = (this.nextSlot + 1) % SLOT_COUNT;
    return this.slots + this.nextSlot * SLOT_SIZE;
  }

  put<T>(write: (heap: Heap, at: number, value: T) => void, value: T): number {
    const at = this.slot();
    write(this, at, value);
    return at;
  }

  vec3(value: Vec3): number {
    return this.put(writeVec3, value);
  }

  doorId(door: DoorId): number {
    const parts = typeof door === "string" ? DOOR_ID.exec(door) : null;
    const words = parts?.slice(1).map(Number);
    if (!words?.every((word) => word < 2 ** 32)) {
      throw new HousegenError("badArgument", "that is not the id of a door. `findDoor` gives the id for a key");
    }
    return this.words(words);
  }

  /** Calls a function that writes one result. */
  result<T>(layout: Layout<T>, call: (out: number) => number): T {
    const out = this.slot();
    this.check(call(out));
    return layout.read(this, out);
  }

  /** Calls a function that lists things, and calls it again if the list needs a larger buffer. */
  list<T>(layout: Layout<T>, call: (buffer: number, capacity: number, count: number) => number): T[] {
    const countAt = this.slot();
    const status = call(this.listBuffer.at, Math.floor(this.listBuffer.size / layout.size), countAt);
    this.followMemory();
    const length = this.view.getUint32(countAt, true);
    if (status === BUFFER_TOO_SMALL) {
      this.buffer(length * layout.size);
      return this.list(layout, call);
    }
    this.check(status);
    return Array.from({ length }, (_, index) => layout.read(this, this.listBuffer.at + index * layout.size));
  }

  /** Gives the address of room for a list of `size` bytes. It lasts for one call. */
  buffer(size: number): number {
    const old = this.listBuffer;
    if (size > old.size) {
      this.listBuffer = { at: this.allocate(2 * size), size: 2 * size };
      if (old.size > 0) this.exports.hg_free(old.at, old.size);
    }
    return this.listBuffer.at;
  }

  /** Lends a copy of some bytes to `use`, by their address. */
  withBytes<T>(bytes: Uint8Array, use: (at: number) => T): T {
    if (!ArrayBuffer.isView(bytes)) throw new HousegenError("badArgument", "the bytes must be a Uint8Array");
    const at = this.allocate(bytes.length);
    try {
      new Uint8Array(this.view.buffer).set(bytes, at);
      return use(at);
    } finally {
      this.exports.hg_free(at, bytes.length);
    }
  }

  /** Lends text to `use`, which gets a function that makes an `HgString` of it. */
  withString<T>(text: string, use: (argument: () => number) => T): T {
    const bytes = new TextEncoder().encode(text);
    return this.withBytes(bytes, (at) => use(() => this.words([at, bytes.length])));
  }

  readString(at: number): string {
    const start = this.view.getUint32(at, true);
    const length = this.view.getUint32(at + 4, true);
    if (length === 0) return "";
    let text = this.strings.get(start);
    if (text === undefined) {
      text = this.decoder.decode(new Uint8Array(this.view.buffer, start, length));
      this.strings.set(start, text);
    }
    return text;
  }

  /** Must be called whenever a file is loaded or unloaded, since other strings may then take the same addresses. */
  forgetStrings(): void {
    this.strings.clear();
  }

  readRoomId(at: number): RoomId | null {
    const bits = this.view.getUint32(at, true);
    return bits === 0 ? null : (bits as RoomId);
  }

  readDoorId(at: number): DoorId | null {
    const cell = this.view.getUint32(at, true);
    if (cell === 0) return null;
    return `${cell}-${this.view.getUint32(at + 4, true)}-${this.view.getUint32(at + 8, true)}` as DoorId;
  }

  private words(words: number[]): number {
    const at = this.slot();
    words.forEach((word, index) => this.view.setUint32(at + 4 * index, word, true));
    return at;
  }

  private allocate(size: number): number {
    const at = this.exports.hg_allocate(size) >>> 0;
    if (at === 0) throw new HousegenError("tooMany", `the runtime has no memory for ${size} more bytes`);
    this.followMemory();
    return at;
  }

  /** Memory that grows gets a new buffer, and its old one becomes empty. */
  private followMemory(): void {
    if (this.view.buffer.byteLength === 0) this.view = new DataView(this.exports.memory.buffer);
  }
}
