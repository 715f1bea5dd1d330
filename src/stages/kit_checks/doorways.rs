//! The hole in a doorway or a passage: whether the body passes it, and whether it is the `door` that is declared.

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

/// Metres between the columns that the body's outline is tested on.
const COLUMN: f32 = 0.005;

/// A wall with a way through it, seen from in front. What is drawn and what collides are both measured so.
pub struct Elevation<'a> {
    mesh: &'a Mesh,
    module: Aabb,
    /// The height at which the way through is sought.
    waist: f32,
}

impl<'a> Elevation<'a> {
    pub fn new(subject: &Subject, mesh: &'a Mesh, door: Opening) -> Self {
        Self { mesh, module: subject.module(), waist: door.height / 2.0 }
    }

    fn gaps(&self, cut: Dim, at: f32, along: Dim) -> impl Iterator<Item = Interval> + use<> {
        let (whole, covered) = (along.range(self.module), self.mesh.covered(cut, at, along));
        let starts = [whole.low].into_iter().chain(covered.clone().into_iter().map(|solid| solid.high));
        let ends = covered.into_iter().map(|solid| solid.low).chain([whole.high]);
        let gaps = starts.zip(ends).map(move |(low, high)| Interval::new(low.max(whole.low), high.min(whole.high)));
        gaps.filter(|gap| gap.length() > FLUSH)
    }

    /// From jamb to jamb.
    pub fn width(&self, y: f32) -> Option<Interval> {
        self.gaps(Dim::Y, y, Dim::X).max_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// From threshold to lintel.
    pub fn height(&self, x: f32) -> Option<Interval> {
        self.gaps(Dim::X, x, Dim::Y).find(|gap| gap.contains(self.waist))
    }

    /// Flat in z.
    pub fn hole(&self) -> Option<Aabb> {
        let width = self.width(self.waist)?;
        let height = self.height(width.middle())?;
        Some(Aabb::new([width.low, height.low, 0.0], [width.high, height.high, 0.0]))
    }

    /// The height at which an arch starts; for a square head, the lintel's.
    pub fn spring(&self, hole: Aabb) -> f32 {
        let beside_jambs = [hole.min.x + FLUSH, hole.max.x - FLUSH].into_iter().filter_map(|x| self.height(x));
        beside_jambs.map(|height| height.high).fold(hole.max.y, f32::min)
    }

    /// Whether no triangle comes near the body where it stands in the middle of the hole. It is so in most doorways, which
    /// then need no closer look.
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
        let Some(width) = self.width(self.waist).filter(|width| body.misfit(width.length().into(), f64::MAX).is_none())
        else {
            return false;
        };
        if self.is_clear_in_the_middle(body) {
            return true;
        }
        let radius = body.radius() as f32;
        let count = (width.length() / COLUMN) as usize;
        let columns: Vec<Option<Interval>> = width.stations(count).map(|x| self.height(x)).collect();
        let across = ((2.0 * radius / COLUMN) as usize).clamp(1, count.max(1));
        // How far its round foot and head are drawn in, at each column.
        let insets =
            Interval::centred(2.0 * radius).stations(across).map(|x| radius - (radius * radius - x * x).sqrt());
        columns.windows(across).any(|under| {
            let room =
                under.iter().zip(insets.clone()).try_fold(Interval::new(0.0, f32::MAX), |room, (column, inset)| {
                    let clear = (*column)?.grown(inset);
                    Some(Interval::new(room.low.max(clear.low), room.high.min(clear.high)))
                });
            room.is_some_and(|room| {
                f64::from(room.low) <= body.step() && body.misfit(f64::MAX, room.length().into()).is_none()
            })
        })
    }
}

pub fn check<'k>(subject: &Subject<'k>, body: Shape) -> Verdict<'k> {
    let Some(door) = subject.member.spec.door.filter(|_| subject.kind.is_wall()) else { return Ok(()) };
    let drawn = Elevation::new(subject, &subject.mesh, door);
    let hint = "make the opening larger; if a leaf is modelled in it, leave that node out with `without`";
    passes(subject, &drawn, door, body, "mesh", hint)?;
    is_as_declared(subject, &drawn, door)?;
    if subject.member.spec.also_short {
        let mut squeezed = subject.mesh.clone();
        squeezed.transform(Affine3A::from_scale(Vec3::new(
            1.0,
            subject.size.wall_height(Height::Short) / subject.size.storey,
            1.0,
        )));
        passes(
            subject,
            &Elevation::new(subject, &squeezed, door),
            door,
            body,
            "mesh, squeezed under a ceiling,",
            hint,
        )?;
    }
    let solids = Mesh::of_solids(&subject.member.collision);
    let hint = "give `collision` as two jambs and a lintel, or leave it out to have it drafted";
    passes(subject, &Elevation::new(subject, &solids, door), door, body, "collision", hint)
}

fn passes<'k>(
    subject: &Subject<'k>,
    wall: &Elevation,
    door: Opening,
    body: Shape,
    by: &str,
    hint: &str,
) -> Verdict<'k> {
    if wall.admits(body) {
        return Ok(());
    }
    let declared = Aabb::new([-door.width / 2.0, 0.0, 0.0], [door.width / 2.0, door.height, 0.0]);
    let leaves = match wall.hole() {
        None => "no opening".to_owned(),
        Some(hole) => {
            let [width, height, sill] = [hole.size().x, hole.size().y, hole.min.y].map(metres);
            let sill = if sill > FLUSH { format!(" over a threshold of {sill} m") } else { String::new() };
            format!("an opening of {width} x {height} m{sill}")
        }
    };
    let [width, height] = [2.0 * body.radius(), body.height()].map(|length| metres(length as f32));
    let what = format!("stops a body of {width} x {height} m: its {by} leaves {leaves}");
    Err(subject.finding(Code::Impassable, what, hint).at(through_wall(subject, wall.hole().unwrap_or(declared))))
}

fn is_as_declared<'k>(subject: &Subject<'k>, wall: &Elevation, door: Opening) -> Verdict<'k> {
    let Some(hole) = wall.hole() else { return Ok(()) };
    let aside = (hole.min.x + door.width / 2.0).abs().max((hole.max.x - door.width / 2.0).abs());
    // An arch may be declared by any height from its spring to its crown.
    let above = Interval::new(wall.spring(hole), hole.max.y).excess(door.height).abs();
    if aside.max(above) <= DOOR_FIT {
        return Ok(());
    }
    let [has, wanted] = [[hole.size().x, hole.max.y], [door.width, door.height]].map(|size| size.map(metres));
    let (off_centre, hint) = match metres(hole.center().x) {
        x if x.abs() > DOOR_FIT => {
            (format!(" centred on x = {x}"), "move the opening to the middle of the piece".into())
        }
        _ => (String::new(), format!("give it the `door` {has:?}, or cut the opening to {wanted:?}")),
    };
    let what = format!("has an opening of {has:?}{off_centre}, and its `door` is {wanted:?}");
    Err(subject.finding(Code::WrongOpening, what, hint).at(through_wall(subject, hole)))
}

pub fn through_wall(subject: &Subject, place: Aabb) -> Aabb {
    Dim::Z.set(place, subject.body(Dim::Z, 0.5).unwrap_or(Dim::Z.range(subject.bounds)))
}
