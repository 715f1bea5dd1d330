//! Finds closed leaves that leave a gap in their doorways, although both declare the same `door`.

use glam::Vec3;

use super::{share_a_house, share_a_storey};
use crate::format::shapes::Aabb;
use crate::input::kit::{Kind, Opening};
use crate::stages::kit_checks::doorways::{Elevation, through_wall};
use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{DOOR_FIT, FLUSH, HAIRLINE, LEAF_CLEARANCE};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::sorted::SortedMap;

/// The number of points that are measured on each jamb, and on the head.
const SLICES: usize = 9;
/// The share of an opening's width over which its head is measured. Beyond it an arch is too steep to measure upward.
const HEAD_SHARE: f32 = 0.7;

/// A point on the edge of an opening.
struct RimPoint {
    /// The point's position, from the foot of the hinge.
    at: Vec3,
    /// The direction that leads out of the opening at this point.
    outward: Vec3,
}

pub fn check<'k>(subjects: &[&Subject<'k>]) -> Vec<Finding<'k>> {
    let of_kind = |kind| {
        let members = subjects.iter().filter(move |subject| subject.kind == kind);
        members.filter_map(|subject| Some((*subject, subject.member.spec.door?)))
    };
    let mut blamed = SortedMap::new();
    for (doorway, door) in of_kind(Kind::Doorway).filter(|(doorway, _)| !doorway.member.spec.is_double) {
        let Some((hole, rim)) = rim(doorway, door) else { continue };
        let fills = |(leaf, leaf_door): &(&Subject, Opening)| {
            leaf_door.is_same(door)
                && leaf.member.spec.height == doorway.member.spec.height
                && share_a_storey(leaf, doorway)
                && share_a_house(leaf, doorway)
        };
        for (leaf, _) in of_kind(Kind::Leaf).filter(fills) {
            let gaps = rim.iter().filter_map(|rim| gap(leaf, rim));
            let Some((width, place)) = gaps.reduce(|a, b| (a.0.max(b.0), a.1.union(b.1))) else { continue };
            let on_leaf = Dim::Z.set(place, Dim::Z.range(leaf.bounds));
            let hinge = Vec3::X * door.width / 2.0;
            let on_doorway = through_wall(doorway, Aabb::new(place.min - hinge, place.max - hinge));
            // The doorway is to blame if its hole is larger than its `door`. Otherwise the leaf is.
            let excess_width = hole.max.x.max(-hole.min.x) - hinge.x;
            let is_hole_too_large = excess_width.max(hole.max.y - door.height) > FLUSH;
            let mut pair = [(leaf, on_leaf), (doorway, on_doorway)];
            if is_hole_too_large {
                pair.reverse();
            }
            let [(culprit, place), (other, others_place)] = pair;
            let what =
                format!("leaves a gap of {} m against the {} {:?}", metres(width), other.kind, other.member.spec.name);
            let hint = "give the leaf the outline of the opening; or, if the two are not to meet, different `style`s";
            let finding = culprit.finding(Code::SeamGap, what, hint).at(place).with_partner(other.member, others_place);
            blamed.entry(&culprit.member.spec.name).or_insert(finding.caused_by(other.member.spec.name.clone()));
        }
    }
    blamed.into_values().collect()
}

/// A doorway's hole, and points along its jambs and head. The threshold has none, since a gap under a door is by
/// design.
fn rim(doorway: &Subject, door: Opening) -> Option<(Aabb, Vec<RimPoint>)> {
    let wall = Elevation::new(doorway, &doorway.mesh, door);
    let hole = wall.hole()?;
    let from_hinge = |x: f32, y: f32, outward| RimPoint { at: Vec3::new(x + door.width / 2.0, y, 0.0), outward };
    let jambs = Interval::new(hole.min.y + DOOR_FIT, wall.spring(hole)).stations(SLICES).filter_map(|y| {
        let width = wall.width(y)?;
        Some([from_hinge(width.low, y, Vec3::NEG_X), from_hinge(width.high, y, Vec3::X)])
    });
    let head = Interval::centred(HEAD_SHARE * door.width)
        .stations(SLICES)
        .filter_map(|x| Some(from_hinge(x, wall.height(x)?.high, Vec3::Y)));
    Some((hole, jambs.flatten().chain(head).collect()))
}

/// How far a leaf stops short of a point on the opening's edge, and where, if that is more than it needs to swing.
fn gap(leaf: &Subject, rim: &RimPoint) -> Option<(f32, Aabb)> {
    let (cut, along) = if rim.outward.y > 0.0 { (Dim::X, Dim::Y) } else { (Dim::Y, Dim::X) };
    let reach = leaf.mesh.reach(cut, cut.of(rim.at), along)?;
    let width = reach.excess(along.of(rim.at)) * along.of(rim.outward);
    (width > LEAF_CLEARANCE + HAIRLINE).then(|| (width, Aabb::around([rim.at, rim.at - rim.outward * width])))
}
