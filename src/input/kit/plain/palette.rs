//! Chooses the surface of the kit that each sort of plain member is covered with.

use glam::Vec3;

use super::shapes::SOFFIT;
use super::swatch::{FlatPatch, Swatch, flat_patches};
use crate::input::kit::material::Materials;
use crate::input::kit::member::Member;
use crate::input::kit::query::Kind;
use crate::input::kit::spec::Spec;

/// The most members of one kind that are searched for a swatch.
const MAX_DONORS: usize = 4;
/// The most members that are searched for a colour.
const MAX_PALETTE_MEMBERS: usize = 64;
/// A member of more triangles is not searched for a colour. It is slow to search, and has few flat faces.
const MAX_PALETTE_TRIANGLES: usize = 2000;
/// A surface whose brightest channel is under this reads as a black box, whatever its shape.
const MIN_BRIGHTNESS: f32 = 0.05;
/// How much farther from the usual colour a patch may be for each doubling of its area.
const AREA_WEIGHT: f32 = 0.02;
/// A patch that is farther than this from the usual colour is tinted toward it.
const MAX_COLOR_DISTANCE: f32 = 0.35;

/// What a plain member should seem to be made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MaterialClass {
    Roofing,
    Masonry,
    Walling,
    Flooring,
    Joinery,
}

impl MaterialClass {
    pub fn of(spec: &Spec) -> Self {
        match spec.kind {
            Kind::Slope if spec.fits.as_deref() == Some(SOFFIT) => Self::Joinery,
            Kind::Slope | Kind::Ridge | Kind::Eave | Kind::Verge | Kind::Awning => Self::Roofing,
            Kind::Plinth | Kind::Parapet | Kind::Elbow | Kind::Chimney => Self::Masonry,
            kind if kind.is_wall() || kind == Kind::Gable => Self::Walling,
            Kind::Slab | Kind::Ceiling | Kind::Deck => Self::Flooring,
            _ => Self::Joinery,
        }
    }

    /// The kinds of member that are made of the same stuff, with the best first.
    fn donors(self) -> &'static [Kind] {
        match self {
            Self::Roofing => &[Kind::Slope, Kind::Roof],
            Self::Masonry => &[Kind::Parapet, Kind::Plinth, Kind::Chimney, Kind::Wall],
            Self::Walling => &[Kind::Wall, Kind::Window],
            Self::Flooring => &[Kind::Slab, Kind::Deck, Kind::Ceiling],
            Self::Joinery => &[Kind::Rail],
        }
    }

    /// The linear colour that such a thing usually has.
    fn usual_color(self) -> Vec3 {
        match self {
            Self::Roofing => Vec3::new(0.36, 0.12, 0.07),
            Self::Masonry => Vec3::new(0.36, 0.35, 0.33),
            Self::Walling => Vec3::new(0.6, 0.58, 0.54),
            Self::Flooring => Vec3::new(0.42, 0.28, 0.16),
            Self::Joinery => Vec3::new(0.34, 0.19, 0.09),
        }
    }
}

/// The swatch for a class. It comes from a member of the same stuff, or else from the surface of the kit that is nearest to
/// the class's usual colour.
pub fn swatch(class: MaterialClass, real: &[Member], materials: &mut Materials) -> Swatch {
    let is_bright = |patch: &FlatPatch| patch.mean_color(materials).max_element() >= MIN_BRIGHTNESS;
    let of_kind = |&kind: &Kind| {
        let donors = real.iter().filter(|member| member.spec.kind == kind).take(MAX_DONORS);
        let patches = donors.flat_map(|member| flat_patches(member, materials));
        Swatch::largest_of(patches.filter(|patch| kind.is_roofing() || is_bright(patch)).collect(), materials)
    };
    let found =
        class.donors().iter().find_map(of_kind).or_else(|| nearest_in_color(class.usual_color(), real, materials));
    found.unwrap_or_else(|| {
        let plain = materials.plain();
        Swatch::flat(plain).tinted((class.usual_color() / materials[plain].pbr().color.truncate()).min(Vec3::ONE))
    })
}

fn nearest_in_color(wanted: Vec3, real: &[Member], materials: &Materials) -> Option<Swatch> {
    // Square roots make equal distances look about equal.
    let distance = |color: Vec3| color.map(f32::sqrt).distance(wanted.map(f32::sqrt));
    let is_simple = |member: &&Member| member.full.triangles() <= MAX_PALETTE_TRIANGLES;
    // Furniture has the most colours, but its textures are the least like a building's.
    let (furniture, structure): (Vec<&Member>, _) =
        real.iter().filter(is_simple).partition(|member| member.spec.kind == Kind::Furniture);
    let patches = structure
        .into_iter()
        .chain(furniture)
        .take(MAX_PALETTE_MEMBERS)
        .flat_map(|member| flat_patches(member, materials));
    let colored = patches.map(|patch| (patch.mean_color(materials), patch));
    let cost = |(color, patch): &(Vec3, FlatPatch)| distance(*color) - AREA_WEIGHT * libm::log2f(patch.area);
    let (color, patch) = colored
        .filter(|(color, _)| color.max_element() >= MIN_BRIGHTNESS)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
    let tint = if distance(color) > MAX_COLOR_DISTANCE {
        (wanted / color.max(Vec3::splat(MIN_BRIGHTNESS))).min(Vec3::ONE)
    } else {
        Vec3::ONE
    };
    Some(Swatch::largest_of(vec![patch], materials)?.tinted(tint))
}
