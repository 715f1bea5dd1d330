// The materials of one level, each in the variants that its meshes need.
import { DoubleSide, type IUniform, type MeshStandardMaterial, type Texture, type Vector3 } from "three";
import { extendShader } from "./shader.js";

/** What the shader reads for the whole town. */
export interface TownUniforms {
  /** The brightness of lamps and lit panes. It is 0 by day. */
  night: IUniform<number>;
  /** The brightness of the sunlight that rooms scatter. */
  day: IUniform<number>;
  litPane: IUniform<Vector3>;
  lampScale: IUniform<number>;
}

/** How a mesh uses its material. */
export interface Usage {
  isLeaf: boolean;
  isIndoors: boolean;
  /** Whether the mesh has the attribute `evenLight`, in place of the lightmap. */
  hasEvenLight: boolean;
}

interface MaterialExtras {
  tint?: number;
  pane?: boolean;
  painted?: boolean;
}

const ANISOTROPY = 4;

export class Materials {
  /** The index in its cell of the house that the eye is in, or -1. That house's panes stay clear at night. */
  readonly enteredHouse: IUniform<number> = { value: -1 };
  private readonly made = new Map<string, MeshStandardMaterial>();

  constructor(
    private readonly uniforms: TownUniforms,
    private readonly lampMap: Texture | null,
  ) {}

  get(source: MeshStandardMaterial, usage: Usage): MeshStandardMaterial {
    const key = source.uuid + JSON.stringify(usage);
    const material = this.made.get(key) ?? this.make(source, usage);
    this.made.set(key, material);
    return material;
  }

  dispose(): void {
    this.lampMap?.dispose();
    for (const material of this.made.values()) {
      for (const value of Object.values(material) as (Partial<Texture> | null | undefined)[]) {
        if (value?.isTexture) value.dispose?.();
      }
      material.dispose();
    }
  }

  private make(source: MeshStandardMaterial, { isLeaf, isIndoors, hasEvenLight }: Usage): MeshStandardMaterial {
    const material = source.clone();
    const { tint = -1, pane = false, painted = false } = source.userData as MaterialExtras;
    const glows = source.emissive.getHex() !== 0;
    const switches = {
      IS_PAINTED: painted,
      IS_PANE: pane,
      // Other meshes have their tint in their colours. Leaves share their meshes, and so have none.
      IS_TINTED: painted || (isLeaf && !pane && !glows),
      IS_INDOORS: isIndoors,
      HAS_EVEN_LIGHT: hasEvenLight,
      HAS_LIGHTMAP: this.lampMap !== null && source.aoMap !== null && !hasEvenLight,
    };
    const defines = Object.entries(switches).filter(([, isOn]) => isOn);
    material.defines = { ...source.defines, ...Object.fromEntries(defines) };
    if (this.lampMap && hasEvenLight) material.aoMap = null;
    if (pane) {
      material.emissive.set(0xffffff);
      material.emissiveIntensity = 1;
      material.emissiveMap ??= material.map;
    }
    if (material.map) material.map.anisotropy = ANISOTROPY;
    // A shell has only its outer faces, and three.js would cast shadows from the backs of faces alone.
    material.shadowSide = DoubleSide;

    const own = { enteredHouse: this.enteredHouse, lampMap: { value: this.lampMap }, hueSaturation: { value: tint } };
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms, own);
      extendShader(shader);
    };
    return material;
  }
}
