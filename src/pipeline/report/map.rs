//! The map of the town: the streets and the houses' footprints from above, as SVG.

use glam::{DVec3, IVec2, Vec2, Vec3Swizzles};
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};

use super::html::view_box;
use super::text::printable;
use crate::format::json::tile::WayKind;
use crate::input::plan::is_paved;
use crate::pipeline::House;
use crate::stages::ground::Way;
use crate::support::fault::{Fault, Severity};
use crate::support::grid;
use crate::support::sorted::{SortedMap, SortedSet};

const UNITS_PER_METRE: f64 = 10.0;
/// The space round the town, in the drawing's units.
const MARGIN: i32 = 30;
/// A map of more houses than this has no labels, because they would be too small to read.
const MAX_LABELS: usize = 40;
/// The most streets and paths on the map.
const MAX_WAYS: usize = 5000;
const MAX_LABEL_CHARACTERS: usize = 12;

/// The corners of a closed polygon, as the world's x and z in the drawing's units.
type Ring = Vec<[i32; 2]>;

/// One house on the map, with the card that it links to.
#[derive(Serialize, Deserialize)]
pub struct HouseEntry {
    pub name: String,
    /// The outline of the house and of its courtyards.
    pub rings: Vec<Ring>,
    /// The HTML of the house's floor plans, if the page has room for them.
    pub card: Option<String>,
}

/// The outline of a house, seen from above. `square_size` is in metres.
pub fn footprint(house: &House, square_size: f32) -> Vec<Ring> {
    let on_map = |corner: Vec2| {
        let in_world = DVec3::from(house.site.place(corner.extend(0.0).xzy() * square_size).at);
        (in_world.xz() * UNITS_PER_METRE).round().as_ivec2().to_array()
    };
    let rings = grid::outline(&Vec::from_iter(house.site.plan.massing.cover()));
    rings.into_iter().map(|ring| ring.into_iter().map(on_map).collect()).collect()
}

/// The SVG of the streets, the squares and the paths. In a large town, the paths are too small to see and are left out.
pub fn ways(ways: &[Way]) -> Markup {
    let is_shown = |way: &&Way| way.kind != WayKind::Path || ways.len() <= MAX_WAYS;
    html! {
        @for way in ways.iter().filter(is_shown).take(MAX_WAYS) {
            @let class = [if is_paved(&way.surface) { "paved" } else { "unpaved" }, if way.kind == WayKind::Square { " area" } else { "" }];
            polyline class=(class.concat()) stroke-width=((way.width * UNITS_PER_METRE).round()) points={
                @for point in &way.points {
                    @let [x, z] = (*point * UNITS_PER_METRE).round().as_ivec2().to_array();
                    (x) " " (z) " "
                }
            } { @if let Some(name) = &way.name { title { (printable(name)) } } }
        }
    }
}

/// The map with its caption. `ways` is the SVG from [`ways`]. `house_count` includes the houses that the map has no room
/// for.
pub fn figure(houses: &SortedMap<usize, HouseEntry>, ways: &str, house_count: usize, faults: &[Fault]) -> Markup {
    let Some([low, high]) = bounds(houses.values().flat_map(|house| &house.rings)) else { return html! {} };
    let serious = faults.iter().filter(|fault| fault.severity() != Severity::Note);
    let faulty: SortedSet<&str> = serious.flat_map(|fault| &fault.places).map(|place| place.house.as_str()).collect();
    html! {
        figure.map {
            svg viewBox=(view_box(low - MARGIN, high - low + 2 * MARGIN)) {
                (PreEscaped(ways))
                @for (index, house) in houses {
                    a href=[house.card.is_some().then(|| format!("#house-{index}"))] {
                        title { (printable(&house.name)) }
                        path class=[faulty.contains(house.name.as_str()).then_some("faulty")] d=(path_data(house)) {}
                        @if houses.len() <= MAX_LABELS { (label(house)) }
                    }
                    "\n"
                }
            }
            figcaption {
                "North is up. Each house leads to its floor plans."
                @if !faulty.is_empty() { " Those in orange show a fault." }
                @if houses.len() < house_count { " These are the first " (houses.len()) " houses." }
            }
        }
    }
}

fn path_data(house: &HouseEntry) -> Markup {
    html! {
        @for ring in &house.rings {
            "M" @for [x, z] in ring { (x) " " (z) " " } "z"
        }
    }
}

fn label(house: &HouseEntry) -> Markup {
    let Some([low, high]) = bounds(house.rings.iter()) else { return html! {} };
    let middle = (low + high) / 2;
    let short_name: String = house.name.chars().take(MAX_LABEL_CHARACTERS).collect();
    html! { text x=(middle.x) y=(middle.y) { (printable(&short_name)) } }
}

/// The lowest and the highest corner of the box round some rings. It is `None` if they have no points.
fn bounds<'a>(rings: impl Iterator<Item = &'a Ring>) -> Option<[IVec2; 2]> {
    rings.flatten().map(|&point| [IVec2::from(point); 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
