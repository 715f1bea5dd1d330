//! The parts of the page that are rendered from the kit and the plans.
//!
//! Each shard stores its fragments in `shard.json`, so a merge needs neither the kit nor the plans.

use serde::{Deserialize, Serialize};

use super::context::{Context, Renderers, ReportKind};
use super::map::{self, HouseEntry};
use super::{budgets, faults, house_cards, street, todo};
use crate::pipeline::Bake;
use crate::pipeline::render::{InMemory, MemberRenderer, TownRenderer};
use crate::support::fault::Fault;
use crate::support::sorted::SortedMap;

/// The most houses that the map shows.
const MAX_HOUSES: usize = 10_000;

/// The rendered parts of one report, or of one shard's share of it.
#[derive(Serialize, Deserialize)]
pub struct ReportFragments {
    pub has_pictures: bool,
    pub(super) kit: KitSummary,
    /// The plans' attributions, as plain text.
    pub(super) credits: Vec<String>,
    /// The HTML of the street's render. It is empty in every shard but the first.
    pub(super) street: String,
    /// The SVG of the streets and paths on the map. It too is only in the first shard.
    #[serde(default)]
    pub(super) ways: String,
    /// The number of houses that were baked, whether or not the page shows them.
    pub(super) house_count: usize,
    /// The houses that the page shows. The key is a house's index among all the town's houses, sorted by name.
    pub(super) houses: SortedMap<usize, HouseEntry>,
    /// The HTML of each fault's figure, as [`faults::figures`] made them.
    pub(super) figures: SortedMap<String, String>,
    /// The HTML of the link to each missing member's placeholder model, by the member's entry for the manifest.
    pub(super) placeholders: SortedMap<String, String>,
    /// The HTML of the picture of each placeholder, by the same keys.
    #[serde(default)]
    pub(super) placeholder_pictures: SortedMap<String, String>,
}

/// What the page says about the kit.
#[derive(Serialize, Deserialize)]
pub struct KitSummary {
    pub name: String,
    /// The number of members.
    pub members: usize,
    /// The side of a grid square, in metres.
    pub square: f32,
    /// The height of a storey, in metres.
    pub storey: f32,
    /// The HTML of the tables of the costliest members and textures.
    pub tables: String,
}

impl ReportFragments {
    pub fn new(bake: &Bake, faults: &[Fault], kind: ReportKind, has_pictures: bool) -> Self {
        let context = Context::new(bake, faults, kind);
        let kit = &bake.kit;
        let member_renderer = MemberRenderer::new(kit);
        let renderers =
            has_pictures.then(|| Renderers { members: &member_renderer, town: TownRenderer::new(InMemory::new(bake)) });
        let renderers = renderers.as_ref();
        let has_street = bake.options.shard.is_none_or(|shard| shard.number == 1);
        Self {
            has_pictures,
            kit: KitSummary {
                name: kit.name.clone(),
                members: kit.members().len(),
                square: kit.size.square,
                storey: kit.size.storey,
                tables: budgets::kit_tables(&context).into_string(),
            },
            credits: bake.credits.clone(),
            street: if has_street { street::picture(kind, renderers).into_string() } else { String::new() },
            ways: bake.ground().filter(|_| has_street).map(|ground| map::ways(ground.ways()).0).unwrap_or_default(),
            house_count: bake.houses().filter(|house| bake.bakes(house.site.cell)).count(),
            houses: house_entries(&context),
            figures: faults::figures(&context, renderers),
            placeholders: todo::placeholder_links(&context),
            placeholder_pictures: if has_pictures { todo::placeholder_pictures(&context) } else { SortedMap::new() },
        }
    }

    /// Adds the fragments of a later shard.
    pub fn join(&mut self, other: Self) {
        self.house_count += other.house_count;
        self.houses.extend(other.houses);
        self.figures.extend(other.figures);
        self.placeholders.extend(other.placeholders);
        self.placeholder_pictures.extend(other.placeholder_pictures);
    }
}

/// The entries of the houses that this bake covers.
///
/// The limits on houses and on cards are applied to the whole town first, so that every shard stops at the same house.
fn house_entries(context: &Context) -> SortedMap<usize, HouseEntry> {
    let mut cards = house_cards::render(context).into_iter();
    let mut entries = SortedMap::new();
    for (index, (&name, house)) in context.houses.iter().take(MAX_HOUSES).enumerate() {
        let card = cards.next();
        if context.bake.bakes(house.site.cell) {
            let rings = map::footprint(house, context.bake.kit.size.square);
            entries.insert(index, HouseEntry { name: name.into(), rings, card });
        }
    }
    entries
}
