//! The boxes that stand for a house in the light outdoors: its rooms, its open floors, its jetties and its eaves.

use glam::{Vec2, Vec3Swizzles};

use super::occluder::{Occluder, OccluderForm};
use crate::format::shapes::Aabb;
use crate::input::kit::Dimensions;
use crate::input::plan::Massing;
use crate::stages::assemble::{eave_height, roof_rise};
use crate::stages::site::Site;
use crate::support::grid::{self, Side, Square, Storey, widened};
use crate::support::sorted::SortedMap;

/// The farthest that a house shades anything, in metres.
const MAX_REACH: f32 = 32.0;
/// How far a box shades, for each metre of its height.
const REACH_PER_HEIGHT: f32 = 3.5;
/// How far eaves shade, in metres.
const EAVES_REACH: f32 = 2.5;
/// A pitched roof shades as much as a box of this share of its height would.
const ROOF_SHARE: f32 = 0.4;

/// A solid part of the house over one square. It reaches from the floor of one storey to the floor of another. If the two
/// are the same, it is that floor alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Layer {
    bottom: Storey,
    top: Storey,
    /// The wing whose roof is on it, if it is the highest layer.
    roofed_by: Option<usize>,
}

pub fn occluders(site: &Site, size: Dimensions) -> Vec<Occluder> {
    let massing = &site.plan.massing;
    let occluder = |[min, max]: [Vec2; 2], [bottom, top]: [f32; 2], form: OccluderForm, reach: f32| {
        let bounds = Aabb::new(min.extend(bottom).xzy(), max.extend(top).xzy());
        Occluder { anchor: site.cell.origin(), frame: site.frame, bounds, rise: 0.0, form, reach }
    };
    let underside = |storey: Storey| size.floor_height(storey) - size.slab;

    let mut squares_by_layer = SortedMap::<Layer, Vec<Square>>::new();
    for square in massing.cover() {
        for layer in layers(massing, square) {
            squares_by_layer.entry(layer).or_default().push(square);
        }
    }
    let mut occluders = Vec::new();
    for (layer, squares) in squares_by_layer {
        let pitched = layer.roofed_by.map(|wing| &massing.wings()[wing]).filter(|wing| wing.roof.is_pitched());
        let top = pitched.map_or(size.floor_height(layer.top), |wing| eave_height(wing, massing, size));
        let rise = pitched.map_or(0.0, |wing| {
            let [min, max] = wing.rect.in_metres(size.square);
            ROOF_SHARE * roof_rise(wing, size) * (max - min).min_element() / 2.0
        });
        let form = match layer.bottom {
            0 => OccluderForm::Standing,
            bottom if bottom < layer.top => OccluderForm::Raised,
            _ => OccluderForm::Deck,
        };
        let reach = (REACH_PER_HEIGHT * top).min(MAX_REACH);
        for rect in grid::rectangles(&squares) {
            occluders.push(Occluder {
                rise,
                ..occluder(rect.in_metres(size.square), [underside(layer.bottom), top], form, reach)
            });
        }
    }
    for wing in massing.wings() {
        if let Some(side) = wing.jetty {
            let heights = [underside(wing.lowest.max(1)), eave_height(wing, massing, size)];
            let corners = widened(wing.rect.in_metres(size.square), side, size.jetty());
            occluders.push(occluder(corners, heights, OccluderForm::Raised, EAVES_REACH));
        }
    }
    for roof in massing.roofs() {
        let wing = &massing.wings()[roof.wing];
        let overhang = |side: Side| size.eaves + if wing.jetty == Some(side) { size.jetty() } else { 0.0 };
        let corners = roof
            .slopes
            .iter()
            .fold(roof.wing_rect.in_metres(size.square), |corners, &(side, _)| widened(corners, side, overhang(side)));
        let height = eave_height(wing, massing, size) - size.slab;
        occluders.push(occluder(corners, [height; 2], OccluderForm::Eaves, EAVES_REACH));
    }
    occluders
}

/// The layers over a square, from the ground up.
fn layers(massing: &Massing, square: Square) -> Vec<Layer> {
    let storeys = massing.storeys(square);
    let mut layers: Vec<Layer> = Vec::new();
    for storey in 0..=storeys {
        let is_closed = storey < storeys && massing.is_indoors(storey, square);
        let top = storey + Storey::from(is_closed);
        let is_deck = storey == storeys || (storey > 0 && massing.has_floor(storey, square));
        match layers.last_mut() {
            Some(below) if below.top == storey => below.top = top,
            _ if is_closed || is_deck => layers.push(Layer { bottom: storey, top, roofed_by: None }),
            _ => {}
        }
    }
    if let Some(highest) = layers.last_mut() {
        highest.roofed_by = massing.wing(square);
    }
    layers
}
