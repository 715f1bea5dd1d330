// Reads a level's glTF file, and the textures that levels share.
import { Loader, LoadingManager, Texture } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader, type GLTF } from "three/addons/loaders/GLTFLoader.js";
import { HousegenError, messageOf } from "../runtime/error.js";
import type { BakedFolder, Chunk } from "../runtime/index.js";

const SHARED_TEXTURE = /textures\/[^/]+$/;

/** Gives GLTFLoader its textures from a function. It keeps the first failure, which GLTFLoader would only log. */
class TextureSource extends Loader<Texture> {
  failure: HousegenError | undefined;

  constructor(private readonly read: (url: string) => Promise<Texture>) {
    super();
  }

  override load(
    url: string,
    onLoad: (texture: Texture) => void,
    _?: unknown,
    onError?: (error: unknown) => void,
  ): void {
    this.read(url).then(onLoad, (error: unknown) => {
      this.failure ??=
        error instanceof HousegenError ? error : new HousegenError("badFile", `${url}: ${messageOf(error)}`);
      onError?.(error);
    });
  }
}

export class GltfReader {
  /** Copies of one texture share their image, which three.js then sends to the graphics card once. */
  private readonly textures = new Map<string, Promise<Texture>>();

  constructor(
    private readonly folder: BakedFolder,
    private readonly url: URL,
  ) {}

  async read(chunk: Chunk, name: string): Promise<GLTF> {
    const bytes = await this.folder.readFrom(chunk, name);
    const textures = new TextureSource((url) => this.texture(SHARED_TEXTURE.exec(url)?.[0] ?? url));
    const loader = new GLTFLoader(new LoadingManager().addHandler(SHARED_TEXTURE, textures));
    const gltf = await loader
      .setMeshoptDecoder(MeshoptDecoder)
      .parseAsync(bytes.buffer as ArrayBuffer, new URL(`${chunk.path}/`, this.url).href)
      .catch((error: unknown) => {
        throw new HousegenError("badFile", `${chunk.path}/${name} cannot be loaded: ${messageOf(error)}`);
      });
    if (textures.failure) throw textures.failure;
    return gltf;
  }

  private async texture(path: string): Promise<Texture> {
    const shared = this.textures.get(path) ?? this.decode(path);
    this.textures.set(path, shared);
    try {
      return (await shared).clone();
    } catch (error) {
      this.textures.delete(path);
      throw error;
    }
  }

  private async decode(path: string): Promise<Texture> {
    const file = new Blob([(await this.folder.read(path)) as Uint8Array<ArrayBuffer>]);
    // A painted texture's alpha is data, so it must not be multiplied into the colours.
    return new Texture(await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" }));
  }
}
