//! Encodes the files of one ground tile.

use glam::{DVec2, Vec3, Vec3Swizzles};
use gltf_json::Node;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cell::verbatim;
use super::collision::box_entry;
use super::glb::Glb;
use super::glb_file::extras;
use super::stream::Stream;
use super::vertices::{self, Precision};
use super::{Rope, SharedFiles, checksums, navmesh, text};
use crate::format::cell::CellId;
use crate::format::gltf::Material;
use crate::format::json::collision::{BoxEntry, CollisionJson};
use crate::format::json::tile::{AreaEntry, LampEntry, PointEntry, PropEntry, TileJson, WayEntry};
use crate::format::json::world::TileCounts;
use crate::format::json::{FORMAT, Rounded, TileFile};
use crate::format::light::LampStrength;
use crate::input::kit::Kit;
use crate::input::options::Options;
use crate::stages::ground::{BakedTile, StreetEdge, TileLevel, TileMesh, Unplaced};
use crate::stages::light::TileLight;
use crate::support::fault::{Code, Fault, Place};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::sorted::{SortedMap, SortedSet};

/// All that stays in memory after a tile's bake.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TileSummary {
    /// The tile's `i` and `j`.
    place: [i8; 2],
    /// Two corners of a box round all that the tile draws, relative to its origin.
    pub bounds: [Vec3; 2],
    pub counts: TileCounts,
    /// The hash of each file in the tile's folder.
    pub hashes: SortedMap<TileFile, String>,
    /// The CRC-32 of each binary file, by the file's name.
    pub checksums: SortedMap<String, u32>,
    /// The paths of the shared textures that the tile refers to.
    pub shared: SortedSet<String>,
    /// The street edges that the tile's navigation mesh lacks.
    pub missing_edges: Vec<StreetEdge>,
    /// The plans' props on the tile that found no room.
    pub unplaced: Vec<Unplaced>,
}

impl TileSummary {
    pub fn id(&self) -> CellId {
        CellId { i: self.place[0], j: self.place[1] }
    }

    /// A fault for each street door that the tile's navigation mesh does not come up to, and for each prop that found no room.
    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        let props = self.unplaced.iter().map(|Unplaced { sort, name, at }| Fault {
            places: vec![Place { house: name.clone().unwrap_or_else(|| sort.clone()), at: (*at).into() }],
            ..Fault::new(
                Code::NoRoomForProp,
                format!("a {sort:?} of the plans is left out, or most of its line is"),
                "a prop keeps off the ways, and leaves room to walk round it; move it clear",
            )
        });
        let doors = self.missing_edges.iter().map(|StreetEdge { house, ends }| Fault {
            places: vec![Place { house: house.clone(), at: ends[0].midpoint(ends[1]).into() }],
            ..Fault::new(
                Code::DoorOffNavmesh,
                "the ground's navigation mesh does not come up to a street door, so no path leads in by it",
                "leave more room in front of the door, or make the ground there less steep",
            )
        });
        doors.chain(props)
    }
}

/// The bytes of every file that one tile needs.
pub struct TileFiles {
    pub in_tile: Vec<(TileFile, Rope)>,
    pub shared: SharedFiles,
}

/// Encodes all of a tile's files. `credits` are those of the whole town.
pub fn tile(
    baked: &BakedTile,
    light: Option<&TileLight>,
    kit: &Kit,
    options: &Options,
    credits: &[String],
) -> (TileSummary, TileFiles) {
    let new_glb = |options| Glb::new(kit, options, credits);
    let lit_glb = |level: usize| new_glb(options).lit_by(light.map(|lightmaps| &lightmaps[level]));
    let mut files = TileFiles { in_tile: Vec::new(), shared: SharedFiles::new() };
    let levels = [
        (TileFile::Lod0, level(lit_glb(0), &baked.lod0)),
        (TileFile::Lod1, level(lit_glb(1), &baked.lod1)),
        (TileFile::Far, far(lit_glb(2), &baked.far)),
    ];
    for (file, (bytes, shared)) in levels {
        files.in_tile.push((file, bytes));
        files.shared.extend(shared);
    }
    let uncompressed = Options::default();
    files.in_tile.extend([
        (TileFile::Tile, tile_json(baked, kit).into()),
        (TileFile::Collision, collision_json(baked, kit).into()),
        (TileFile::Ground, baked.sidecar.to_bytes().into()),
        (TileFile::Navmesh, navmesh_glb(new_glb(&uncompressed), baked).into()),
    ]);
    let summary = TileSummary {
        place: [baked.plan.id.i, baked.plan.id.j],
        bounds: [baked.bounds.min, baked.bounds.max],
        counts: TileCounts {
            props: baked.plan.props.len(),
            boxes: baked.sidecar.props.solids.len(),
            draws: baked.lod0.meshes().count(),
            triangles: baked.lod0.triangles(),
        },
        hashes: files.in_tile.iter().map(|(file, bytes)| (*file, bytes.hash())).collect(),
        checksums: checksums(&files.in_tile),
        shared: files.shared.keys().cloned().collect(),
        missing_edges: baked.missing_edges(),
        unplaced: baked.plan.unplaced.clone(),
    };
    (summary, files)
}

/// A root node with its role in its `extras`.
fn root(name: &str, role: &str, mesh: Option<gltf_json::Index<gltf_json::Mesh>>) -> Node {
    Node { name: Some(name.into()), mesh, extras: extras(&json!({ "role": role })), ..Node::default() }
}

fn finish(mut glb: Glb, roots: Vec<Node>) -> (Rope, SharedFiles) {
    let roots = roots.into_iter().map(|node| glb.node(node)).collect();
    let extras = extras(&text::with(json!({ "houses": [] }), "lightmap", glb.lightmap.map(|textures| json!(textures))));
    glb.finish(roots, extras)
}

fn level(mut glb: Glb, level: &TileLevel) -> (Rope, SharedFiles) {
    let mut mesh = |name: &str, meshes: &[TileMesh]| {
        let primitive = |(id, mesh): &TileMesh| {
            let uv_sets = 1 + usize::from(glb.kit.materials[*id].reads_second_uv_set());
            let streams = vertices::of_member(mesh, glb.uv_sets(uv_sets), Precision::of(glb.options));
            // Every tile has the same textures, so none is embedded.
            let material = glb.material_with_shared_textures(*id, uv_sets);
            glb.primitive(streams, Stream::indices([mesh].into_iter()), material)
        };
        let primitives: Vec<_> = meshes.iter().map(primitive).collect();
        (!primitives.is_empty()).then(|| glb.mesh(Some(name), primitives))
    };
    let mut roots = vec![root("ground", "ground", mesh("ground", &level.ground))];
    roots.extend(mesh("props", &level.props).map(|mesh| root("props", "prop", Some(mesh))));
    finish(glb, roots)
}

fn far(mut glb: Glb, mesh: &Mesh) -> (Rope, SharedFiles) {
    let mesh = (!mesh.is_empty()).then(|| {
        let lightmap = glb.lightmap_slot(0);
        let material = glb.embedded_material(Material::vertex_colored(), &[], lightmap);
        let streams = vertices::colored(mesh, glb.uv_sets(0), Precision::of(glb.options));
        let primitive = glb.primitive(streams, Stream::indices([mesh].into_iter()), material);
        glb.mesh(Some("far"), vec![primitive])
    });
    finish(glb, vec![root("far", "ground", mesh)])
}

fn navmesh_glb(glb: Glb, baked: &BakedTile) -> Vec<u8> {
    let source = &baked.sidecar.navmesh;
    let vertices = source.vertices.iter().map(|&position| Vertex::new(position, Vec3::Y)).collect();
    let area =
        json!({ "kind": "ground", "key": baked.plan.id.to_string(), "first": 0, "count": source.triangles.len() });
    navmesh::file(glb, &Mesh { vertices, triangles: source.triangles.clone() }, source.body, vec![area])
}

fn collision_json(baked: &BakedTile, kit: &Kit) -> Vec<u8> {
    let mut boxes = Vec::new();
    for prop in &baked.plan.props {
        let member = &kit.outdoors.members[prop.member];
        boxes.extend(prop.cuboids(member, baked.plan.id.origin()).map(|shape| BoxEntry {
            house: prop.house.as_deref(),
            key: Some(&prop.key),
            ..box_entry(shape, member.surface())
        }));
    }
    text::file_of(&CollisionJson { format: FORMAT, boxes, doors: Vec::new() })
}

fn tile_json(baked: &BakedTile, kit: &Kit) -> Vec<u8> {
    let origin = baked.plan.id.origin();
    let local = |point: &DVec2| (point - origin.xz()).to_array().map(Rounded::new);
    let ways = baked.plan.ways.iter().map(|way| WayEntry {
        kind: way.kind,
        name: way.name.clone(),
        width: Rounded::new(way.width),
        surface: way.surface.clone(),
        points: way.points.iter().map(local).collect(),
    });
    let rounded = |ring: Vec<DVec2>| ring.into_iter().map(|point| point.to_array().map(Rounded::new)).collect();
    let areas = baked
        .areas()
        .map(|(surface, rings)| AreaEntry { surface: surface.into(), rings: rings.into_iter().map(rounded).collect() });
    let props = baked.plan.props.iter().map(|prop| {
        let spec = &kit.outdoors.members[prop.member].spec;
        PropEntry {
            key: prop.key.clone(),
            kind: spec.fits.clone().unwrap_or_default(),
            member: spec.name.clone(),
            house: prop.house.clone(),
            position: Rounded::point(prop.frame(origin).origin),
            facing: Rounded::point(prop.frame(origin).turn(Vec3::Z)),
            extras: verbatim(&spec.extras),
        }
    });
    let lamps = baked.sidecar.props.fixtures.iter().map(|lamp| LampEntry {
        key: lamp.key.clone(),
        kind: lamp.kind.clone(),
        position: Rounded::point(lamp.position),
        color: Rounded::point(lamp.light.unwrap_or_default()),
        range: Rounded::new(LampStrength::STREET.range),
        power: Rounded::new(LampStrength::STREET.power),
    });
    let points = baked.sidecar.props.spots.iter().map(|spot| PointEntry {
        key: spot.key.clone(),
        kind: spot.kind.to_string(),
        position: Rounded::point(spot.position),
        facing: Rounded::point(spot.facing),
        stand: Rounded::point(spot.stand),
    });
    text::file_of(&TileJson {
        format: FORMAT,
        ways: ways.collect(),
        areas: areas.collect(),
        props: props.collect(),
        lamps: lamps.collect(),
        points: points.collect(),
        surfaces: baked.surfaces.clone(),
    })
}
