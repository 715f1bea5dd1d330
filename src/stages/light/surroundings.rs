//! The boxes that shade a house or a tile, and the lamps outdoors that light it.
//!
//! They come from the sites, the layouts and the ground's plan alone, so no neighbour need be assembled. Each has
//! a reach, beyond which it has no effect at all. That is why an edit bakes only the cells near it again, and why tiles
//! agree along their sides.

use glam::{DVec3, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::house_boxes;
use super::occluder::{Occluder, OccluderForm};
use crate::format::cell::CellId;
use crate::format::light::LampStrength;
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::Kit;
use crate::stages::assemble::{self, LAMPLIGHT, LIGHT};
use crate::stages::ground::{GroundPlan, Prop};
use crate::stages::site::Site;
use crate::support::geometry::{BucketGrid, Extent};
use crate::support::parallel;

/// The farthest that a prop shades, in metres.
const MAX_PROP_REACH: f32 = 8.0;
/// A prop is taken for a box that has these shares of its width and its height.
const PROP_WIDTH_SHARE: f32 = 0.8;
const PROP_HEIGHT_SHARE: f32 = 0.7;
/// How far beyond its walls a house may have surfaces, such as steps, in metres.
const HOUSE_MARGIN: f32 = 4.0;
/// How far beyond its square a tile may have surfaces, such as a tree's crown, in metres.
const TILE_MARGIN: f64 = 4.0;
/// The light of a lit window.
const WINDOW_STRENGTH: LampStrength = LampStrength { power: 5.0, range: 8.0 };
const WINDOW_COLOR: Vec3 = Vec3::new(1.0, 0.6, 0.25);
/// How far in front of its wall a window's light starts, in metres.
pub const WINDOW_GAP: f32 = 0.25;
/// The longest range of a lamp outdoors, in metres.
const MAX_LAMP_RANGE: f32 = LampStrength::STREET.range.max(LampStrength::LANTERN.range).max(WINDOW_STRENGTH.range);

#[derive(Clone, Copy, Debug, Serialize)]
pub struct OutdoorLamp {
    pub position: DVec3,
    /// The lamp's colour times its power.
    pub light: Vec3,
    pub range: f32,
    /// The level direction that a window faces, or `None` for a flame, which shines all round.
    pub outward: Option<Vec3>,
}

/// All that can affect the light outside one house, or on one tile. It is serialised only to make the cache's keys.
#[derive(Default, Serialize)]
pub struct Surroundings {
    pub occluders: Vec<Occluder>,
    pub lamps: Vec<OutdoorLamp>,
}

/// The occluders and the lamps of a whole town, found by the ground that they reach.
#[derive(Default)]
pub struct TownOutline {
    houses: BucketGrid<Occluder>,
    props: BucketGrid<Occluder>,
    /// Each lamp and each lit window. A lamp that hangs on a house has that house's name.
    lamps: BucketGrid<(OutdoorLamp, Option<String>)>,
}

impl OutdoorLamp {
    pub fn new(position: DVec3, color: Vec3, LampStrength { power, range }: LampStrength) -> Self {
        Self { position, light: color * power, range, outward: None }
    }

    /// The light that spills from a lit window, whose frame is in the house's.
    fn of_window(window: Frame, site: &Site) -> Self {
        let window = site.frame.then(window);
        let position = site.cell.origin() + window.to_outer(Vec3::Z * WINDOW_GAP).as_dvec3();
        Self { outward: Some(window.turn(Vec3::Z)), ..Self::new(position, WINDOW_COLOR, WINDOW_STRENGTH) }
    }
}

impl TownOutline {
    /// `windows` has the lit windows of each of the `sites`.
    pub fn new(sites: &[&Site], windows: &[Vec<Frame>], ground: Option<&GroundPlan>, kit: &Kit) -> Self {
        let mut town = Self::default();
        let houses =
            parallel::map(sites, |site| (house_boxes::occluders(site, kit.size), assemble::likely_lamps(site, kit)));
        for ((site, windows), (occluders, lamps)) in sites.iter().zip(windows).zip(houses) {
            for occluder in occluders {
                // A wall must also be known wherever a lamp behind it could reach.
                town.houses.add(occluder.extent(occluder.reach.max(MAX_LAMP_RANGE)), occluder);
            }
            for (position, color) in lamps {
                let position = site.in_world(position);
                town.add_lamp(OutdoorLamp::new(position, color, LampStrength::LANTERN), Some(site.plan.name.clone()));
            }
            for &window in windows {
                town.add_lamp(OutdoorLamp::of_window(window, site), None);
            }
        }
        for prop in ground.into_iter().flat_map(GroundPlan::props) {
            town.add_prop(prop, kit);
        }
        town
    }

    fn add_lamp(&mut self, lamp: OutdoorLamp, house: Option<String>) {
        self.lamps.add(Extent::around([lamp.position.xz()]).grown(lamp.range.into()), (lamp, house));
    }

    fn add_prop(&mut self, prop: &Prop, kit: &Kit) {
        let member = &kit.outdoors.members[prop.member];
        let anchor = prop.stand.origin.extend(0.0).xzy();
        for socket in member.spec.sockets.iter().filter(|socket| socket.kind == LIGHT) {
            let position = anchor + prop.transform(anchor).transform_point3(socket.at).as_dvec3();
            self.add_lamp(OutdoorLamp::new(position, socket.color.unwrap_or(LAMPLIGHT), LampStrength::STREET), None);
        }
        let middle = member.bounds.center() * prop.scale;
        let half = member.bounds.size() * prop.scale * PROP_WIDTH_SHARE / 2.0;
        let top = member.bounds.max.y * prop.scale.y;
        let bounds = Aabb::new((middle - half).with_y(top * (1.0 - PROP_HEIGHT_SHARE)), (middle + half).with_y(top));
        let reach = (top + half.xz().min_element()).min(MAX_PROP_REACH);
        let frame = prop.frame(anchor);
        let occluder = Occluder { anchor, frame, bounds, rise: 0.0, form: OccluderForm::Prop, reach };
        self.props.add(occluder.extent(reach), occluder);
    }

    /// The surroundings of a house. They have its own boxes but not its own lamps, which its assembly knows exactly.
    pub fn around_house(&self, site: &Site, kit: &Kit) -> Surroundings {
        let outlines =
            site.blocks(kit.size.square, HOUSE_MARGIN).into_iter().chain(site.raised_blocks(kit.size.square));
        let extent = outlines.map(|outline| outline.extent()).fold(Extent::around([]), Extent::union);
        let lamps = self.lamps.within(extent).filter(|(_, house)| house.as_ref() != Some(&site.plan.name));
        Surroundings {
            occluders: self.houses.within(extent).copied().collect(),
            lamps: lamps.map(|&(lamp, _)| lamp).collect(),
        }
    }

    pub fn around_tile(&self, tile: CellId) -> Surroundings {
        let extent = Extent::of_cell(tile).grown(TILE_MARGIN);
        Surroundings {
            occluders: self.houses.within(extent).chain(self.props.within(extent)).copied().collect(),
            lamps: self.lamps.within(extent).map(|&(lamp, _)| lamp).collect(),
        }
    }
}
