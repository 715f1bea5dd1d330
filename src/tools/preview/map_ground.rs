//! What the map shows of the baked ground: its areas, its ways, and a dot for each prop. It reads only each `tile.json`.

use std::path::Path;

use glam::{DVec2, Vec2, Vec3Swizzles};

use crate::format::json::tile::{TileJson, WayKind};
use crate::format::json::world::TileEntry;
use crate::format::json::{Rounded, TileFile};
use crate::input::kit::WATER;
use crate::input::plan;
use crate::pipeline::render::PreviewError;
use crate::pipeline::store;
use crate::runtime::CellId;
use crate::support::raster::{Canvas, Srgb8};

/// The farthest from its tile's origin that a point is drawn, in metres, so that a damaged number cannot stall the map.
const MAX_OFFSET: f64 = 3e4;
/// The least scale at which props are drawn, in pixels per metre.
const MIN_SCALE_FOR_PROPS: f64 = 1.0;
const PAVED: Srgb8 = Srgb8([252, 250, 244]);
const PAVED_AREA: Srgb8 = Srgb8([232, 229, 222]);
const WATER_INK: Srgb8 = Srgb8([150, 190, 214]);
const UNPAVED: Srgb8 = Srgb8([206, 184, 142]);
const PROP: Srgb8 = Srgb8([112, 116, 84]);
const TREE: Srgb8 = Srgb8([128, 164, 104]);
/// The width of the dot that marks a tree, a length of fence and any other prop, in metres.
const TREE_WIDTH: f64 = 3.0;
const FENCE_WIDTH: f64 = 0.5;
const PROP_WIDTH: f64 = 1.2;

pub struct MapTile {
    pub id: CellId,
    json: TileJson,
}

impl MapTile {
    pub fn read(folder: &Path, entry: &TileEntry) -> Result<Self, PreviewError> {
        let path = store::tile_path(folder, entry.id, TileFile::Tile);
        let json = serde_json::from_slice(&store::read_tile_file(folder, entry, TileFile::Tile)?);
        Ok(Self { id: entry.id, json: json.map_err(|why| PreviewError::Damaged { path, why: why.to_string() })? })
    }

    fn in_world(&self, [x, z]: [Rounded; 2]) -> DVec2 {
        self.id.origin().xz() + DVec2::new(x.to_f64(), z.to_f64()).clamp_length_max(MAX_OFFSET)
    }

    /// The points of the tile's streets and squares.
    pub fn street_points(&self) -> impl Iterator<Item = DVec2> {
        let streets = self.json.ways.iter().filter(|way| way.kind != WayKind::Path);
        streets.flat_map(|way| &way.points).map(|&point| self.in_world(point))
    }
}

/// Draws the tiles' ways and props. `pixel` converts from the world, at `scale` pixels to a metre.
pub fn draw(canvas: &mut Canvas, tiles: &[MapTile], pixel: &dyn Fn(DVec2) -> Vec2, scale: f64) {
    for tile in tiles {
        for area in &tile.json.areas {
            let rings = area.rings.iter().map(|ring| ring.iter().map(|&point| pixel(tile.in_world(point))).collect());
            let ink = match area.surface.as_str() {
                WATER => WATER_INK,
                surface if plan::is_paved(surface) => PAVED_AREA,
                _ => UNPAVED,
            };
            canvas.fill(&Vec::from_iter(rings), ink);
        }
    }
    for (is_paved, ink) in [(false, UNPAVED), (true, PAVED)] {
        for tile in tiles {
            for way in tile.json.ways.iter().filter(|way| plan::is_paved(&way.surface) == is_paved) {
                let points: Vec<Vec2> = way.points.iter().map(|&point| pixel(tile.in_world(point))).collect();
                for &[from, to] in points.array_windows() {
                    canvas.line(from, to, (way.width.to_f64() * scale) as f32, ink);
                }
                if way.kind == WayKind::Square {
                    canvas.fill(&[points], ink);
                }
            }
        }
    }
    for tile in tiles.iter().filter(|_| scale >= MIN_SCALE_FOR_PROPS) {
        for prop in &tile.json.props {
            let [x, _, z] = prop.position;
            let (width, ink) = match prop.kind.as_str() {
                "tree" | "fruit_tree" => (TREE_WIDTH, TREE),
                "fence" | "hedge" | "garden_wall" => (FENCE_WIDTH, PROP),
                _ => (PROP_WIDTH, PROP),
            };
            let at = pixel(tile.in_world([x, z]));
            canvas.line(at, at, (width * scale) as f32, ink);
        }
    }
}
