//! The parts of the page that are drawn from the kit and the plans. Shards keep theirs, so a merge needs neither.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::{Deserialize, Serialize};

use super::html::{Text, image};
use super::page::Occasion;
use super::{faults, todo};
use crate::pipeline::render::{InMemory, Settings, Stage, Studio};
use crate::pipeline::{Bake, House};
use crate::support::fault::Fault;

const STREET_SIZE: [u32; 2] = [1200, 640];
/// On the map.
const MOST_HOUSES: usize = 10_000;

/// All the text is HTML, but for the names and credits.
#[derive(Serialize, Deserialize)]
pub struct Exhibits {
    pub has_pictures: bool,
    pub(super) kit: KitExhibit,
    pub(super) credits: Vec<String>,
    /// Only the first shard has it.
    pub(super) street: String,
    pub(super) house_count: usize,
    /// The first so many, by their places in the whole town's order of names.
    pub(super) houses: BTreeMap<usize, HouseExhibit>,
    /// By [`key`].
    pub(super) figures: BTreeMap<String, String>,
    /// By the entry that they are for.
    pub(super) placeholders: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct KitExhibit {
    pub name: String,
    pub members: usize,
    pub square: f32,
    pub storey: f32,
    pub tables: String,
}

#[derive(Serialize, Deserialize)]
pub struct HouseExhibit {
    pub name: String,
    pub rings: Vec<Vec<[i32; 2]>>,
    /// Its floor plans, if the page has room for them.
    pub card: Option<String>,
}

pub struct Exhibitor<'a> {
    pub bake: &'a Bake,
    pub faults: &'a [Fault],
    pub occasion: Occasion<'a>,
    /// By name.
    pub houses: BTreeMap<&'a str, &'a House>,
}

/// What takes the page's renders.
pub struct Camera<'a> {
    pub studio: &'a Studio<'a>,
    pub stage: Stage<InMemory<'a>>,
}

/// Tells a fault's figure from any other. It shows the first house, which each shard has its own idea of.
pub fn key(fault: &Fault) -> String {
    let source = fault.source.as_ref().map(|own| (own.file.name(), own.line(), own.column()));
    format!("{:?}", (fault.code, &fault.message, source, fault.places.first().map(|place| &place.house)))
}

pub fn text(write: impl Fn(&mut Formatter) -> fmt::Result) -> String {
    fmt::from_fn(write).to_string()
}

impl Exhibits {
    pub fn new(bake: &Bake, faults: &[Fault], occasion: Occasion, has_pictures: bool) -> Self {
        let houses = bake.houses().map(|house| (house.site.plan.name.as_str(), house)).collect();
        let (exhibitor, kit, studio) =
            (Exhibitor { bake, faults, occasion, houses }, &bake.kit, Studio::new(&bake.kit));
        let camera = has_pictures.then(|| Camera { studio: &studio, stage: Stage::new(InMemory::new(bake)) });
        let (camera, shard) = (camera.as_ref(), bake.options.shard);

        let is_own = |house: &House| bake.bakes(house.site.cell);
        let mut cards = exhibitor.floor_plans().into_iter();
        let houses = exhibitor.houses.iter().take(MOST_HOUSES).enumerate().filter_map(|(index, (&name, house))| {
            let card = cards.next();
            is_own(house).then(|| (index, HouseExhibit { name: name.into(), rings: exhibitor.rings(house), card }))
        });
        // A cause that several shards share may be among the first of the town, and not of this shard.
        let shared = faults.iter().filter(|fault| shard.is_some() && fault.source.is_none());
        let shown =
            faults::by_code(faults).into_iter().flat_map(|alike| alike.into_iter().take(faults::MOST_OF_A_CODE));
        let shown: BTreeMap<String, &Fault> = shown.chain(shared).map(|fault| (key(fault), fault)).collect();
        let items = todo::items(faults).into_iter().take(if shard.is_some() { usize::MAX } else { todo::MOST_ITEMS });
        Self {
            has_pictures,
            kit: KitExhibit {
                name: kit.name.clone(),
                members: kit.members().len(),
                square: kit.size.square,
                storey: kit.size.storey,
                tables: text(|f| exhibitor.write_heavy_members(f).and_then(|()| exhibitor.write_textures(f))),
            },
            credits: bake.credits(),
            street: if shard.is_none_or(|own| own.number == 1) {
                text(|f| exhibitor.write_street(f, camera))
            } else {
                String::new()
            },
            house_count: bake.houses().filter(|house| is_own(house)).count(),
            houses: houses.collect(),
            figures: shown
                .into_iter()
                .map(|(key, fault)| (key, text(|f| exhibitor.write_figure(f, fault, camera))))
                .collect(),
            placeholders: items
                .map(|item| {
                    (item.wanted.entry_text(), text(|f| exhibitor.write_placeholder(f, item.wanted, has_pictures)))
                })
                .collect(),
        }
    }

    /// With a later shard's.
    pub fn join(&mut self, other: Self) {
        self.house_count += other.house_count;
        self.houses.extend(other.houses);
        self.figures.extend(other.figures);
        self.placeholders.extend(other.placeholders);
    }
}

impl Exhibitor<'_> {
    fn write_street(&self, f: &mut Formatter, camera: Option<&Camera>) -> fmt::Result {
        if let Occasion::KitCheck { left_out, .. } = self.occasion {
            writeln!(f, "<p class=\"aside\">The reference street, built from this kit.</p>")?;
            for fault in left_out {
                writeln!(f, "<p class=\"aside\">Not all of it can be built: {}.</p>", Text(&fault.message))?;
            }
        }
        let settings = Settings { size: Some(STREET_SIZE), ..Settings::default() };
        match camera.map(|camera| camera.stage.street(None, &settings)) {
            Some(Ok(picture)) => writeln!(f, "<figure class=\"hero\">{}</figure>", image(&picture, "The street")),
            Some(Err(_)) => writeln!(f, "<p class=\"aside\">There is no street to draw.</p>"),
            None => writeln!(f, "<p class=\"aside\"><code>bake --pictures</code> adds renders to this page.</p>"),
        }
    }
}
