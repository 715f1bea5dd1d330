//! Recognises door leaves, and fits each to the doorway that it is most like.

use glam::Vec3;

use super::drafter::{Candidate, Drafter, Entry, Search};
use super::holes::Hole;
use super::numbers::metres;
use super::part::{Part, SIZE_TOLERANCE, near};
use super::scan::Wish;
use super::shapes::TRIM_TOLERANCE;
use super::walls::Wall;
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kind, Opening};

/// A leaf's pivot is taken for its hinge if it is this near an edge, as a share of the leaf's width.
const HINGE_MARGIN: f32 = 0.15;
/// The share of its outline that a model must fill to be taken for a leaf by shape alone.
const MIN_COVERAGE: f32 = 0.85;
/// The greatest thickness of a leaf without its handles, as a share of its width.
const MAX_LEAF_THICKNESS: f32 = 0.4;
/// The greatest depth of a leaf with its handles, in metres. A deeper one is squeezed, or it would block its doorway when open.
const MAX_DEPTH: f32 = 0.25;
/// The narrowest leaf of a pair that opens alone, in metres. A body must get through while the other is shut.
const MIN_PAIRED_WIDTH: f32 = 0.8;
/// The thickness that is given to a leaf which is one face, in metres.
const SHEET_LEAF_THICKNESS: f32 = 0.05;

#[derive(Clone, Copy)]
struct Leaf<'m> {
    part: Part<'m>,
    is_arched: bool,
    /// Whether the leaf is one face that was cut out of a wall, and so needs a back and edges.
    is_sheet: bool,
}

impl<'m> Candidate<'m> for Leaf<'m> {
    fn part(&self) -> Part<'m> {
        self.part
    }
}

/// The choice in the `door` style group, which keeps arched leaves in arched doorways.
pub fn door_style(is_arched: bool) -> &'static str {
    if is_arched { "arched" } else { "square" }
}

impl<'m> Drafter<'m> {
    /// Drafts leaves for each different doorway. Returns whether the kit has both arched and square doorways.
    pub fn draft_leaves(&mut self, walls: &mut [Wall<'m>]) -> bool {
        let leaves = self.find_leaves(walls);
        // An arched leaf would leave a square doorway's corners open. So if every leaf is arched, and some doorway is
        // too, the square doorways become passages.
        let is_arched = |wall: &Wall| wall.kind == Kind::Doorway && wall.hole.is_some_and(|hole| hole.is_arched);
        if !leaves.is_empty() && leaves.iter().all(|leaf| leaf.is_arched) && walls.iter().any(is_arched) {
            for wall in walls.iter_mut().filter(|wall| wall.kind == Kind::Doorway && wall.span == 1 && !is_arched(wall))
            {
                wall.kind = Kind::Passage;
            }
        }
        for wall in walls.iter_mut().filter(|wall| wall.kind == Kind::Doorway && wall.span == 1 && !is_arched(wall)) {
            let width = wall.hole.map_or(0.0, |hole| hole.opening().width);
            let is_half = |leaf: &Leaf| (width / leaf.part.bounds().max.x).round() >= 2.0;
            wall.is_double = width >= 2.0 * MIN_PAIRED_WIDTH && !leaves.is_empty() && leaves.iter().all(is_half);
        }
        let openings = openings(walls);
        let has_both_arches =
            [true, false].iter().all(|&is_arched| openings.iter().any(|(hole, _)| hole.is_arched == is_arched));
        let has_inner = openings.iter().any(|(_, height)| *height == Height::Short);

        let misfit = |leaf: &Leaf, (hole, _): &(Hole, Height)| {
            let size = leaf.part.bounds().max;
            let opening = hole.opening();
            let stretch = (size.x / opening.width - 1.0).abs() + (size.y / opening.height - 1.0).abs();
            (leaf.is_arched != hole.is_arched, stretch.to_bits())
        };
        let mut entries = Vec::new();
        for (index, opening @ (hole, height)) in openings.iter().enumerate() {
            // Each leaf goes to the opening that it fits best. An opening that gets none borrows the leaf that is
            // nearest in shape.
            let fits_here_best =
                |leaf: &&Leaf| (0..openings.len()).min_by_key(|&other| misfit(leaf, &openings[other])) == Some(index);
            let mut chosen: Vec<_> = leaves.iter().filter(fits_here_best).collect();
            if chosen.is_empty() {
                chosen.extend(leaves.iter().min_by_key(|leaf| misfit(leaf, opening)));
            }
            let door = hole.opening();
            for leaf in chosen {
                let front = fitted(leaf.part, door);
                let backs = front.iter().filter(|_| leaf.is_sheet).map(|part| part.mirrored(Vec3::Z, 0.0));
                let entry = Entry::new(Kind::Leaf, front.iter().copied().chain(backs))
                    .maybe("height", (*height == Height::Short).then_some("short"))
                    .with("door", metres([door.width, door.height]))
                    .maybe("cut", leaf.is_sheet.then_some(true))
                    .also(if *height == Height::Full && !has_inner { &["short"] } else { &[] });
                entries.push(if has_both_arches { entry.styled("door", door_style(hole.is_arched)) } else { entry });
            }
        }
        if openings.is_empty() {
            entries.extend(leaves.iter().map(|leaf| Entry::new(Kind::Leaf, [leaf.part])));
        }
        self.add_alternatives("leaf", entries);
        has_both_arches
    }

    fn find_leaves(&mut self, walls: &[Wall<'m>]) -> Vec<Leaf<'m>> {
        let openings = openings(walls);
        let is_named = |words: &Words| {
            words.has(Keyword::Door)
                && words.is_only(&[Keyword::Door])
                && !words.has(Keyword::Frame)
                && words.furniture.is_none()
        };
        let mut leaves = self.recognise(is_named, Search::ByNameThenShape, |this, model| {
            let leaf = hinged(Part::lengthwise(model));
            let size = leaf.size();
            let depth_map = leaf.front();
            let fills = |(hole, _): &(Hole, Height)| {
                near(size.x, hole.opening().width, 2.0 * TRIM_TOLERANCE)
                    && near(size.y, hole.opening().height, 2.0 * TRIM_TOLERANCE)
            };
            let is_sized = if model.words.has_noun() {
                size.y > this.grid.storey / 2.0 || openings.iter().any(fills)
            } else {
                openings.iter().any(fills) && depth_map.coverage() > MIN_COVERAGE
            };
            let is_wall = walls.iter().flat_map(|wall| &wall.parts).any(|part| std::ptr::eq(part.model, model));
            let is_hollow = depth_map.depth_in([0.3, 0.7], [0.1, 0.5]).is_none();
            // A handle may stand out far, so the thickness is that of most of the leaf.
            let thickness: f32 = [leaf, leaf.turned(2)].iter().filter_map(|side| side.front().median_depth()).sum();
            let is_shaped =
                thickness <= MAX_LEAF_THICKNESS * size.x && size.y >= size.x / 2.0 && is_sized && !is_hollow;
            if is_wall || !(is_shaped || model.wish == Wish::Use) {
                return Err("it is not shaped like a door leaf");
            }
            let part = leaf.stretched(Vec3::new(1.0, 1.0, (MAX_DEPTH / size.z).min(1.0)));
            Ok(Leaf { part, is_arched: depth_map.is_arched(), is_sheet: false })
        });
        self.prefer_light(&mut leaves);
        for painted in walls.iter().filter_map(|wall| wall.leaf) {
            let look = painted.front().look_at_sides();
            let is_known = |known: &Leaf| {
                let has_look =
                    known.part.front().look_at_sides().zip(look).is_some_and(|(known, look)| known.is_like(look));
                std::ptr::eq(known.part.model, painted.model)
                    || (known.is_sheet && has_look && near(known.part.size().x, painted.size().x, SIZE_TOLERANCE))
            };
            if !leaves.iter().any(is_known) {
                let part = painted.moved(Vec3::Z * SHEET_LEAF_THICKNESS / 2.0 - painted.bounds().min);
                leaves.push(Leaf { part, is_arched: false, is_sheet: true });
            }
        }
        leaves
    }
}

/// The distinct openings that need a leaf: those of the doorways, or those of the passages if the kit has no doorway.
fn openings(walls: &[Wall]) -> Vec<(Hole, Height)> {
    let has_doorway = walls.iter().any(|wall| wall.kind == Kind::Doorway && wall.span == 1);
    let kind = if has_doorway { Kind::Doorway } else { Kind::Passage };
    let with_opening = walls.iter().filter(|wall| wall.kind == kind || wall.span > 1 && wall.kind == Kind::Doorway);
    let mut openings: Vec<(Hole, Height)> = Vec::new();
    // Each leaf of a double door fills half of its opening.
    let for_one_leaf = |hole: Hole, leaves: u32| Hole {
        bounds: Aabb::new(
            hole.bounds.min,
            hole.bounds.max - Vec3::X * hole.bounds.size().x * (1.0 - 1.0 / leaves as f32),
        ),
        ..hole
    };
    for (hole, height) in with_opening
        .filter_map(|wall| Some((for_one_leaf(wall.hole?, if wall.is_double { 2 } else { wall.span }), wall.height)))
    {
        let is_known = |(known, known_height): &(Hole, Height)| {
            known.opening().is_same(hole.opening()) && known.is_arched == hole.is_arched && *known_height == height
        };
        if !openings.iter().any(is_known) {
            openings.push((hole, height));
        }
    }
    openings
}

/// Moves a leaf so that its hinge is at the origin, and it reaches along +X.
fn hinged(leaf: Part) -> Part {
    let leaf = if leaf.bounds().max.x.abs() < HINGE_MARGIN * leaf.size().x { leaf.turned(2) } else { leaf };
    let bounds = leaf.bounds();
    let width = leaf.size().x;
    let x = if (-HINGE_MARGIN / 2.0 * width..0.0).contains(&bounds.min.x) { 0.0 } else { bounds.min.x };
    leaf.pivoted(Vec3::new(x, bounds.min.y, bounds.center().z), SIZE_TOLERANCE * width)
}

/// Scales a leaf to fill a door's opening. A leaf of half that width is paired with a copy of itself, and the two
/// swing as one.
fn fitted(leaf: Part, door: Opening) -> Vec<Part> {
    let reach = leaf.bounds().max;
    let halves = (door.width / reach.x).round().clamp(1.0, 2.0);
    let leaf = leaf.stretched(Vec3::new(door.width / halves / reach.x, door.height / reach.y, 1.0));
    [leaf, leaf.turned(2).moved(Vec3::X * door.width)][..halves as usize].to_vec()
}
