//! Checks the hole in a doorway or a passage: that the body can pass it, and that it matches the member's `door`.

use glam::{Affine3A, Vec3};

use super::frame::Verdict;
use super::subject::{Subject, metres};
use super::tolerance::{DOOR_FIT, FLUSH};
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Opening};
use crate::runtime::Shape;
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval, Mesh};
use crate::support::tolerance::ON_PLANE;

/// The spacing, in metres, of the vertical lines on which the body's outline is tested.
const COLUMN_SPACING: f32 = 0.005;

/// The front view of a wall with an opening in it. The drawn mesh and the collision boxes are both measured in this
/// way.
pub struct Elevation<'a> {
    mesh: &'a Mesh,
    declared_bounds: Aabb,
    /// The height at which the opening is looked for: half that of the declared door.
    waist: f32,
}

impl<'a> Elevation<'a> {
    pub fn new(subject: &Subject, mesh: &'a Mesh, door: Opening) -> Self {
        Self { mesh, declared_bounds: subject.declared_bounds(), waist: door.height / 2.0 }
    }

    /// Slices the wall where the axis `cut` is `at`, and gives the open intervals on the axis `along`.
    fn gaps(&self, cut: Dim, at: f32, along: Dim) -> impl Iterator<Item = Interval> + use<> {
        let whole = along.range(self.declared_bounds);
        let covered = self.mesh.covered(cut, at, along);
        let starts = [whole.low].into_iter().chain(covered.clone().into_iter().map(|solid| solid.high));
        let ends = covered.into_iter().map(|solid| solid.low).chain([whole.high]);
        let gaps = starts.zip(ends).map(move |(low, high)| Interval::new(low.max(whole.low), high.min(whole.high)));
        gaps.filter(|gap| gap.length() > FLUSH)
    }

    /// The opening from jamb to jamb, at the height `y`.
    pub fn width(&self, y: f32) -> Option<Interval> {
        self.gaps(Dim::Y, y, Dim::X).max_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// The opening from threshold to lintel, at the position `x`.
    pub fn height(&self, x: f32) -> Option<Interval> {
        self.gaps(Dim::X, x, Dim::Y).find(|gap| gap.contains(self.waist))
    }

    /// The opening's rectangle, as a box with no depth along Z.
    pub fn hole(&self) -> Option<Aabb> {
        let width = self.width(self.waist)?;
        let height = self.height(width.middle())?;
        Some(Aabb::new([width.low, height.low, 0.0], [width.high, height.high, 0.0]))
    }

    /// The height at which the opening's arch starts. For a square opening it is the height of the lintel.
    pub fn spring(&self, hole: Aabb) -> f32 {
        let beside_jambs = [hole.min.x + FLUSH, hole.max.x - FLUSH].into_iter().filter_map(|x| self.height(x));
        beside_jambs.map(|height| height.high).fold(hole.max.y, f32::min)
    }

    /// Whether no triangle comes near a body that stands in the middle of the hole. This is a fast path: most doorways
    /// pass it, and need no closer look.
    fn is_clear_in_the_middle(&self, body: Shape) -> bool {
        let Some(hole) = self.hole().filter(|hole| f64::from(hole.min.y) <= body.step()) else { return false };
        let across = Interval::new(hole.center().x, hole.center().x).grown(body.radius() as f32 + FLUSH);
        let up = Interval::new(hole.min.y + ON_PLANE, hole.min.y + body.height() as f32 + FLUSH);
        let is_apart = |a: Interval, b: Interval| a.high < b.low || b.high < a.low;
        let mut triangles = self.mesh.faces().map(|face| Aabb::around(face.map(|vertex| vertex.position)));
        up.high < hole.max.y
            && triangles.all(|bounds| is_apart(Dim::X.range(bounds), across) || is_apart(Dim::Y.range(bounds), up))
    }

    /// Whether the capsule's outline fits anywhere in the hole, with its feet no higher than it steps.
    fn admits(&self, body: Shape) -> bool {
        let Some(width) = self.width(self.waist) else { return false };
        if body.too_large_for(width.length().into(), f64::MAX).is_some() {
            return false;
        }
        if self.is_clear_in_the_middle(body) {
            return true;
        }
        let radius = body.radius() as f32;
        let count = (width.length() / COLUMN_SPACING) as usize;
        let columns: Vec<Option<Interval>> = width.stations(count).map(|x| self.height(x)).collect();
        let body_columns = ((2.0 * radius / COLUMN_SPACING) as usize).clamp(1, count.max(1));
        // A column's inset is how far the capsule's round foot and head are drawn in there.
        let insets =
            Interval::centred(2.0 * radius).stations(body_columns).map(|x| radius - (radius * radius - x * x).sqrt());
        // The room at one position is the range of heights in which the capsule clears every column that it covers.
        let room_in = |covered: &[Option<Interval>]| {
            let mut room = Interval::new(0.0, f32::MAX);
            for (column, inset) in covered.iter().zip(insets.clone()) {
                let clear = (*column)?.grown(inset);
                room = Interval::new(room.low.max(clear.low), room.high.min(clear.high));
            }
            Some(room)
        };
        let mut rooms = columns.windows(body_columns).filter_map(room_in);
        rooms.any(|room| {
            f64::from(room.low) <= body.step() && body.too_large_for(f64::MAX, room.length().into()).is_none()
        })
    }
}

pub fn check<'k>(subject: &Subject<'k>, body: Shape) -> Verdict<'k> {
    let Some(door) = subject.member.spec.door.filter(|_| subject.kind.is_wall()) else { return Ok(()) };
    let drawn = Elevation::new(subject, &subject.mesh, door);
    let hint = "make the opening larger; if a leaf is modelled in it, leave that node out with `without`";
    check_passable(subject, &drawn, door, body, "mesh", hint)?;
    check_declared_size(subject, &drawn, door)?;
    if subject.member.spec.also_short {
        let squeeze = subject.size.wall_height(Height::Short) / subject.size.storey;
        let mut squeezed = subject.mesh.clone();
        squeezed.transform(Affine3A::from_scale(Vec3::new(1.0, squeeze, 1.0)));
        let partition = Elevation::new(subject, &squeezed, door);
        check_passable(subject, &partition, door, body, "mesh, squeezed under a ceiling,", hint)?;
    }
    let solids = Mesh::of_solids(&subject.member.collision);
    let hint = "give `collision` as two jambs and a lintel, or leave it out to have it drafted";
    check_passable(subject, &Elevation::new(subject, &solids, door), door, body, "collision", hint)
}

/// Checks that the body can pass through `wall`. `obstacle` names what was measured, for the message.
fn check_passable<'k>(
    subject: &Subject<'k>,
    wall: &Elevation,
    door: Opening,
    body: Shape,
    obstacle: &str,
    hint: &str,
) -> Verdict<'k> {
    if wall.admits(body) {
        return Ok(());
    }
    let declared = Aabb::new([-door.width / 2.0, 0.0, 0.0], [door.width / 2.0, door.height, 0.0]);
    let opening = match wall.hole() {
        None => "no opening".to_owned(),
        Some(hole) => {
            let [width, height, _] = hole.size().to_array().map(metres);
            let sill = metres(hole.min.y);
            let sill = if sill > FLUSH { format!(" over a threshold of {sill} m") } else { String::new() };
            format!("an opening of {width} x {height} m{sill}")
        }
    };
    let width = metres((2.0 * body.radius()) as f32);
    let height = metres(body.height() as f32);
    let what = format!("stops a body of {width} x {height} m: its {obstacle} leaves {opening}");
    Err(subject.finding(Code::Impassable, what, hint).at(through_wall(subject, wall.hole().unwrap_or(declared))))
}

/// Checks that the hole is centred, and is the size of `door`.
fn check_declared_size<'k>(subject: &Subject<'k>, wall: &Elevation, door: Opening) -> Verdict<'k> {
    let Some(hole) = wall.hole() else { return Ok(()) };
    let sideways_error = (hole.min.x + door.width / 2.0).abs().max((hole.max.x - door.width / 2.0).abs());
    // An arch may be declared by any height from its spring to its crown.
    let height_error = Interval::new(wall.spring(hole), hole.max.y).excess(door.height).abs();
    if sideways_error.max(height_error) <= DOOR_FIT {
        return Ok(());
    }
    let has = [hole.size().x, hole.max.y].map(metres);
    let wanted = [door.width, door.height].map(metres);
    let (off_centre, hint) = match metres(hole.center().x) {
        x if x.abs() > DOOR_FIT => {
            (format!(" centred on x = {x}"), "move the opening to the middle of the piece".into())
        }
        _ => (String::new(), format!("give it the `door` {has:?}, or cut the opening to {wanted:?}")),
    };
    let what = format!("has an opening of {has:?}{off_centre}, and its `door` is {wanted:?}");
    Err(subject.finding(Code::WrongOpening, what, hint).at(through_wall(subject, hole)))
}

/// Gives a flat box the wall's thickness along Z, so that the report can mark it.
pub fn through_wall(subject: &Subject, place: Aabb) -> Aabb {
    Dim::Z.set(place, subject.main_surfaces(Dim::Z, 0.5).unwrap_or(Dim::Z.range(subject.bounds)))
}
