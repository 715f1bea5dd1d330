//! Whether the body can climb a stair, once the assembler has fitted it to the storey.

use glam::Vec3;

use super::finding::Finding;
use super::frame::Verdict;
use super::subject::{Subject, metres};
use super::tolerance::HAIRLINE;
use crate::format::shapes::Aabb;
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::stages::assemble::FlightFit;
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};

/// Lines up the flight, side by side, and the footfalls on each.
const LANES: usize = 47;
const PACES: usize = 151;
/// Times the body's step. Bodies walk a ramp, and up to this the treads still pass for what they walk on.
const RAMP_HELP: f64 = 1.25;

/// What ends the climb in one lane. Lengths are as fitted.
#[derive(Clone, Copy)]
enum Obstacle {
    Riser(f32),
    Headroom(f32),
    Hole(f32),
}

/// Stairs that the kit's walls, rails and floors leave no room on.
pub fn cramped(kit: &Kit, body: Shape) -> impl Iterator<Item = Finding<'_>> {
    kit.members().iter().filter_map(move |stair| {
        let clear = FlightFit::new(kit, stair.spec.flight?).clearance(kit);
        body.misfit(clear.width.into(), clear.height.into())?;
        let [width, height, wide, tall] =
            [clear.width, clear.height, 2.0 * body.radius() as f32, body.height() as f32].map(metres);
        let what =
            format!("stops a body of {wide} x {tall} m: walls, rails and the floor above leave {width} x {height} m");
        Some(Finding::new(
            Code::Impassable,
            stair,
            what,
            "use a larger `square` or `storey`, or thinner walls and rails",
        ))
    })
}

pub fn check<'k>(stair: &Subject<'k>, body: Shape) -> Verdict<'k> {
    if walk(stair, body, Code::Impassable).is_ok() {
        return Ok(());
    }
    let nimble = Shape::new(body.radius(), body.height(), body.step() * RAMP_HELP);
    let is_climbed = walk(stair, nimble, Code::Impassable).is_ok();
    walk(stair, body, if is_climbed { Code::HighSteps } else { Code::Impassable })
}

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
    let [wide, tall, step] = [2.0 * body.radius(), body.height(), body.step()].map(|length| metres(length as f32));

    let across = Interval::centred(flight.x);
    let lanes: Vec<_> = across.stations(LANES).map(|x| climb(stair, flight, x, body)).collect();
    let widest = lanes.split(Result::is_err).map(<[_]>::len).max().unwrap_or(0);
    let width = FlightFit::new(stair.kit, flight).width * widest as f32 / LANES as f32;
    if body.misfit(width.into(), f64::MAX).is_none() {
        return Ok(());
    }
    let blocked = lanes.iter().filter(|lane| lane.is_err()).count();
    let Some(&(obstacle, place)) = lanes[LANES / 2].as_ref().err().filter(|_| blocked > LANES / 2) else {
        let why = format!("its treads are clear for a width of {} m, and it needs {wide} m", metres(width));
        let place = lanes.iter().filter_map(|lane| Some(lane.err()?.1)).reduce(Aabb::union);
        return refuse(why, "widen the treads, or move what stands on them", place.unwrap_or(stair.bounds));
    };
    let (why, hint) = match obstacle {
        Obstacle::Riser(rise) => (
            format!("fitted to the storey it has a step of {} m, and the body takes {step} m", metres(rise)),
            "give it more steps, or lower the kit's `storey`; a stair that turns cannot be used, since it collides as one straight ramp",
        ),
        Obstacle::Headroom(height) => (
            format!("it has {} m of headroom, and the body needs {tall} m", metres(height)),
            "raise or remove what hangs over the treads",
        ),
        Obstacle::Hole(length) => (format!("it has no tread for {} m", metres(length)), "model the missing treads"),
    };
    refuse(why, hint, Dim::X.set(place, across))
}

/// Walks up the line at `x`, always on the highest surface within a step.
fn climb(stair: &Subject, flight: Vec3, x: f32, body: Shape) -> Result<(), (Obstacle, Aabb)> {
    let stretch = stair.size.storey / flight.y;
    let (step, tall) = (body.step() as f32 / stretch + HAIRLINE, body.height() as f32 / stretch);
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
        match above.filter(|y| y - level < tall) {
            // What rises from the tread is a step, and what starts over the body's waist hangs above it.
            Some(y) if y - level > tall / 2.0 && tread.is_some() => {
                return stop(Obstacle::Headroom((y - level) * stretch), y);
            }
            Some(y) => return stop(Obstacle::Riser((y - foot.y) * stretch), y),
            None if tread.is_some() || foot.y == 0.0 => foot = Vec3::new(x, level, z),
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
