// One level of detail of a cell or a tile, ready to be drawn.
import { SRGBColorSpace } from "three";
import type { BufferGeometry, Group, InstancedMesh, Mesh, MeshStandardMaterial, Object3D, Texture } from "three";
import type { GLTF, GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import type { Door, Draw, World } from "../runtime/index.js";
import { instancedGeometry, leafGeometry, prepareMerged, type Attribute, type LeafExtras } from "./attributes.js";
import { CulledMesh } from "./culled-mesh.js";
import { Materials, type TownUniforms } from "./materials.js";

type TownMesh = Mesh<BufferGeometry, MeshStandardMaterial>;
type Role = "shell" | "room" | "door" | "ground" | "prop";

interface NodeJson {
  name?: string;
  mesh?: number;
  extensions?: { EXT_mesh_gpu_instancing?: { attributes: Record<string, number> } };
}

interface SceneExtras {
  houses?: { name: string }[];
  lightmap?: { lamps: number };
}

/** What all the levels of a town are made with. */
export interface LevelContext {
  world: World;
  uniforms: TownUniforms;
  /** The name of the attribute that holds each vertex's house and pane. */
  trace: string;
}

function isMesh(object: Object3D): object is TownMesh {
  return "isMesh" in object;
}

function roleOf(object: Object3D | null): Role | undefined {
  return object ? ((object.userData as { role?: Role }).role ?? roleOf(object.parent)) : undefined;
}

async function readInstances(parser: GLTFParser, node: NodeJson): Promise<Map<string, Attribute> | undefined> {
  const accessors = node.extensions?.EXT_mesh_gpu_instancing?.attributes;
  if (!accessors) return undefined;
  const attributes = new Map<string, Attribute>();
  for (const [name, index] of Object.entries(accessors)) {
    attributes.set(name, (await parser.getDependency("accessor", index)) as Attribute);
  }
  return attributes;
}

export class Level {
  private readonly meshes: TownMesh[] = [];
  /** The meshes that cast shadows when the cell is near enough. */
  private readonly casters: TownMesh[] = [];
  /** The rooms of a merged bake, by the index of their primitive. */
  private readonly culledRooms: CulledMesh[] = [];
  /** The rooms' opaque meshes, which cast shadows while the eye is in one of the cell's houses. */
  private readonly roomCasters: TownMesh[] = [];
  private readonly leaves = new Map<string, Object3D>();

  private constructor(
    readonly root: Group,
    private readonly materials: Materials,
    private readonly houses: string[],
  ) {}

  /** For a level that has doors, its cell must be loaded into the world. */
  static async create({ scene, parser }: GLTF, context: LevelContext): Promise<Level> {
    const { houses = [], lightmap } = scene.userData as SceneExtras;
    const lampMap = lightmap ? ((await parser.getDependency("texture", lightmap.lamps)) as Texture) : null;
    if (lampMap) lampMap.colorSpace = SRGBColorSpace;
    const names = houses.map((house) => house.name);
    const level = new Level(scene, new Materials(context.uniforms, lampMap), names);
    for (const [index, node] of ((parser.json as { nodes?: NodeJson[] }).nodes ?? []).entries()) {
      if (node.mesh === undefined) continue;
      const object = (await parser.getDependency("node", index)) as Object3D;
      level.addNode(object, node.name ?? "", await readInstances(parser, node), context);
    }
    return level;
  }

  /** Sets what depends on the eye. `house` is the name of the house that it is in. */
  show(castsShadows: boolean, house: string | undefined, draws: Draw[], doors: Map<string, Door>): void {
    const entered = house === undefined ? -1 : this.houses.indexOf(house);
    this.materials.enteredHouse.value = entered;
    for (const mesh of this.casters) mesh.castShadow = castsShadows;
    for (const mesh of this.roomCasters) mesh.castShadow = entered >= 0;
    this.culledRooms.forEach((rooms, primitive) => rooms.show(draws.filter((draw) => draw.primitive === primitive)));
    for (const [key, leaf] of this.leaves) {
      const rotation = doors.get(key)?.rotation;
      leaf.visible = rotation !== undefined;
      if (rotation) leaf.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    }
  }

  dispose(): void {
    this.root.removeFromParent();
    this.materials.dispose();
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      if ("isInstancedMesh" in mesh) (mesh as unknown as InstancedMesh).dispose();
    }
  }

  private addNode(
    node: Object3D,
    name: string,
    instances: Map<string, Attribute> | undefined,
    context: LevelContext,
  ): void {
    const role = roleOf(node);
    const isLeaf = role === "door";
    const isIndoors = role === "room" || (isLeaf && context.world.findDoor(name)?.isStreet === false);
    if (isLeaf) this.leaves.set(name, node);
    // A node is a mesh if it has one primitive, and otherwise has a child for each.
    for (const mesh of [node, ...node.children].filter(isMesh)) {
      if (instances) mesh.geometry = instancedGeometry(mesh.geometry, instances);
      else if (isLeaf)
        mesh.geometry = leafGeometry(mesh.geometry, node.userData as LeafExtras, context.uniforms.lampScale.value);
      else prepareMerged(mesh.geometry, context.trace);

      const hasEvenLight = mesh.geometry.hasAttribute("evenLight");
      mesh.material = this.materials.get(mesh.material, { isLeaf, isIndoors, hasEvenLight });
      mesh.receiveShadow = true;
      this.meshes.push(mesh);
      if (role === "room" && !instances) this.culledRooms.push(new CulledMesh(mesh));
      if (role !== "ground" && !mesh.material.transparent) (isIndoors ? this.roomCasters : this.casters).push(mesh);
    }
  }
}
