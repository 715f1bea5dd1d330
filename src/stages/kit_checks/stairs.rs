//! Checks that the body can climb a stair, once the assembler has fitted it to the storey.

use glam::Vec3;

use super::finding::Finding;
use super::frame::Verdict;
use super::subject::{Subject, metres};
use super::tolerance::HAIRLINE;
use crate::format::shapes::Aabb;
use crate::input::kit::{Kind, Kit};
use crate::runtime::Shape;
use crate::stages::assemble::FlightFit;
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};

/// The number of parallel lines on which the flight is climbed.
const LANES: usize = 47;
/// The number of points that are sampled on each lane.
const PACES: usize = 151;
/// Steps up to this many times the body's step get only a warning. A stair collides as a ramp, so the body still gets
/// up, and such treads still look like what it walks on.
const RAMP_ALLOWANCE: f64 = 1.25;

/// What ends the climb in one lane. Each length is in metres, after the stair is fitted to the storey.
#[derive(Clone, Copy)]
enum Obstacle {
    Riser(f32),
    Headroom(f32),
    Hole(f32),
}

/// Finds the stairs on which the kit's walls, rails and floors leave no room for the body.
pub fn cramped(kit: &Kit, body: Shape) -> impl Iterator<Item = Finding<'_>> {
    kit.members().iter().filter(|member| member.spec.kind == Kind::Stair).filter_map(move |stair| {
        let clear = FlightFit::new(kit, stair.spec.flight?).clearance(kit);
        body.too_large_for(clear.width.into(), clear.height.into())?;
        let width = metres(clear.width);
        let height = metres(clear.height);
        let body_width = metres(2.0 * body.radius() as f32);
        let body_height = metres(body.height() as f32);
        let what = format!(
            "stops a body of {body_width} x {body_height} m: walls, rails and the floor above leave {width} x {height} m"
        );
        let hint = "use a larger `square` or `storey`, or thinner walls and rails";
        Some(Finding::new(Code::Impassable, stair, what, hint))
    })
}

pub fn check<'k>(stair: &Subject<'k>, body: Shape) -> Verdict<'k> {
    if walk(stair, body, Code::Impassable).is_ok() {
        return Ok(());
    }
    let higher_stepping = Shape::new(body.radius(), body.height(), body.step() * RAMP_ALLOWANCE);
    let is_climbed = walk(stair, higher_stepping, Code::Impassable).is_ok();
    walk(stair, body, if is_climbed { Code::HighSteps } else { Code::Impassable })
}

/// Climbs every lane, and fails with `code` unless enough clear lanes lie side by side for the body's width.
fn walk<'k>(stair: &Subject<'k>, body: Shape, code: Code) -> Verdict<'k> {
    let Some(flight) = stair.member.spec.flight else { return Ok(()) };
    let refuse = |why: String, hint: &str, place: Aabb| {
        let what = if code == Code::HighSteps {
            "can be climbed only as the ramp that it collides as"
        } else {
            "stops the body"
        };
        Err(stair.finding(code, format!("{what}: {why}"), hint).at(place))
    };
    let body_width = metres((2.0 * body.radius()) as f32);
    let body_height = metres(body.height() as f32);
    let step = metres(body.step() as f32);

    let across = Interval::centred(flight.x);
    let lanes: Vec<_> = across.stations(LANES).map(|x| climb(stair, flight, x, body)).collect();
    let widest = lanes.split(Result::is_err).map(<[_]>::len).max().unwrap_or(0);
    let width = FlightFit::new(stair.kit, flight).width * widest as f32 / LANES as f32;
    if body.too_large_for(width.into(), f64::MAX).is_none() {
        return Ok(());
    }
    let blocked = lanes.iter().filter(|lane| lane.is_err()).count();
    // If most lanes are blocked, the middle lane's obstacle is reported. Otherwise the stair is too narrow.
    let Some(&(obstacle, place)) = lanes[LANES / 2].as_ref().err().filter(|_| blocked > LANES / 2) else {
        let why = format!("its treads are clear for a width of {} m, and it needs {body_width} m", metres(width));
        let place = lanes.iter().filter_map(|lane| Some(lane.err()?.1)).reduce(Aabb::union);
        return refuse(why, "widen the treads, or move what stands on them", place.unwrap_or(stair.bounds));
    };
    let (why, hint) = match obstacle {
        Obstacle::Riser(rise) => (
            format!("fitted to the storey it has a step of {} m, and the body takes {step} m", metres(rise)),
            "give it more steps, or lower the kit's `storey`; a stair that turns is of the kind `turning_stair`",
        ),
        Obstacle::Headroom(height) => (
            format!("it has {} m of headroom, and the body needs {body_height} m", metres(height)),
            "raise or remove what hangs over the treads",
        ),
        Obstacle::Hole(length) => (format!("it has no tread for {} m", metres(length)), "model the missing treads"),
    };
    refuse(why, hint, Dim::X.set(place, across))
}

/// Walks up the lane at `x`, always on the highest surface that is within a step.
fn climb(stair: &Subject, flight: Vec3, x: f32, body: Shape) -> Result<(), (Obstacle, Aabb)> {
    // No flight of a turning stair climbs more than half a storey.
    let rise = if stair.kind == Kind::TurningStair { stair.size.storey / 2.0 } else { stair.size.storey };
    let stretch = rise / flight.y;
    let step = body.step() as f32 / stretch + HAIRLINE;
    let body_height = body.height() as f32 / stretch;
    let start = stair.bounds.max.z.max(0.0);
    let mut foot = Vec3::new(x, 0.0, start);
    let mut heights = Vec::new();
    for z in Interval::new(start, -flight.z).stations(PACES) {
        heights.clear();
        heights.extend(stair.crossings(Dim::Y, Vec3::new(x, 0.0, z)));
        let surfaces = || heights.iter().copied();
        let stop = |obstacle, y: f32| Err((obstacle, Aabb::around([foot, Vec3::new(x, y, z)])));
        let tread = surfaces().filter(|y| (y - foot.y).abs() <= step).reduce(f32::max);
        let above = surfaces().filter(|&y| y > foot.y + step).reduce(f32::min);
        let level = tread.unwrap_or(foot.y);
        match above.filter(|y| y - level < body_height) {
            // An obstacle that starts above the body's waist is overhead. A lower one is a step that is too high.
            Some(y) if y - level > body_height / 2.0 && tread.is_some() => {
                return stop(Obstacle::Headroom((y - level) * stretch), y);
            }
            Some(y) => return stop(Obstacle::Riser((y - foot.y) * stretch), y),
            None if tread.is_some() || foot.y == 0.0 => foot = Vec3::new(x, level.max(0.0), z),
            None if f64::from(foot.z - z) > body.radius() => return stop(Obstacle::Hole(foot.z - z), foot.y),
            None => {}
        }
    }
    let head = Vec3::new(x, flight.y, -flight.z);
    if head.y - foot.y > step {
        Err((Obstacle::Riser((head.y - foot.y) * stretch), Aabb::around([foot, head])))
    } else {
        Ok(())
    }
}
