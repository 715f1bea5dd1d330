//! Says what keeps a body from a house: it measures the gap or the slope that would let one through.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3Swizzles};

use super::STEEPEST_GROUND;
use super::flights::STEEPEST_FOOT;
use super::streets::{DoorIndex, Streets, Verdict};
use crate::support::fault::{Code, Fault, first_few};
use crate::support::geometry::Extent;
use crate::support::outdoors::{Obstacles, Survey, Walker};

/// Metres between the widths that are tried.
const WIDTH_STEP: f64 = 0.05;
/// A message names no more than this many of the houses round a yard.
const MOST_NAMED: usize = 4;
/// The slopes that are tried.
const DEGREES: [u8; 12] = [45, 46, 48, 50, 52, 55, 60, 65, 70, 75, 80, 85];

/// A body that differs from the project's in one way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trial {
    /// It climbs any slope, and is so many width steps broad.
    Width(u32),
    Degrees(u8),
    AnySlope,
}

/// The surveys are kept, since the houses of one yard ask the same of them.
struct Trials<'o> {
    obstacles: &'o Obstacles,
    radius: f64,
    surveys: BTreeMap<Trial, Survey>,
}

impl Trials<'_> {
    fn reaches(&mut self, trial: Trial, goal: DVec2) -> bool {
        let (radius, steepest) = match trial {
            Trial::Width(steps) => (f64::from(steps) * WIDTH_STEP / 2.0, f64::INFINITY),
            Trial::Degrees(degrees) => (self.radius, libm::tan(f64::from(degrees).to_radians())),
            Trial::AnySlope => (self.radius, f64::INFINITY),
        };
        let survey = self.surveys.entry(trial).or_insert_with(|| Survey::new(Walker { radius, steepest }));
        survey.reach(self.obstacles, goal).is_open()
    }
}

/// The faults of the houses that cannot be entered, by each house's index among the sites.
pub fn faults(streets: &mut Streets) -> BTreeMap<usize, Vec<Fault>> {
    let verdicts = Vec::from_iter(streets.judge().into_iter().map(|door| (door, streets.verdict(door))));
    let radius = streets.envelope.margin().into();
    let mut trials = Trials { obstacles: &streets.obstacles, radius, surveys: BTreeMap::new() };
    let mut faults = BTreeMap::<usize, Vec<Fault>>::new();
    for (door, verdict) in verdicts {
        let found = faults.entry(streets.door(door).house).or_default();
        // A house whose doors are all shut in has one fault.
        if found.is_empty() || !matches!(verdict, Verdict::Enclosed(_)) {
            found.push(fault(streets, door, verdict, &mut trials));
        }
    }
    faults
}

fn fault(streets: &Streets, door: DoorIndex, verdict: Verdict, trials: &mut Trials) -> Fault {
    let (house, wall) = (streets.door(door).house, streets.door(door).wall);
    let (site, envelope) = (streets.sites[house], &streets.envelope);
    let (plan, name) = (&site.plan, &site.plan.name);
    let before = envelope.wall_frame(wall).to_outer(glam::Vec3::Z * envelope.doorstep);
    let before = before.with_y(site.ground(before.xz()));
    let pinned = plan.doors.iter().find(|own| own.edge == wall);
    let others = if pinned.is_some() { "move the door" } else { "no other wall does better: move the house" };
    let fault = match streets.goal(door) {
        None => {
            let degrees = |slope: f32| libm::atanf(slope).to_degrees();
            let (drop, slope) = (-before.y, site.slope(before.xz()));
            let mut message =
                format!("the door on {wall} of {name:?} is {drop:.1} m above the ground, with no room for steps");
            if slope > STEEPEST_FOOT {
                let (slope, most) = (degrees(slope), degrees(STEEPEST_FOOT));
                message += &format!(
                    ": the ground there slopes {slope:.0} degrees, and a flight must end on {most:.0} or less"
                );
            }
            let remedy = if pinned.is_some() { "move it to the uphill side" } else { others };
            Fault::new(Code::NoRoomForSteps, message, format!("{remedy}, or level the ground there"))
        }
        Some(goal) => {
            let (why, remedy) = barrier(streets, house, goal, verdict, trials);
            let message = format!("no way leads from open country to the door on {wall} of {name:?}: {why}");
            Fault::new(Code::NoWayIn, message, format!("{others}, or {remedy}"))
        }
    };
    Fault { places: vec![site.place(before)], ..fault.at(pinned.map_or(&plan.source, |own| &own.source)) }
}

/// A clause with the measure that fails, and the remedy.
fn barrier(streets: &Streets, house: usize, goal: DVec2, verdict: Verdict, trials: &mut Trials) -> (String, String) {
    if trials.reaches(Trial::AnySlope, goal) {
        let limit = libm::atanf(STEEPEST_GROUND).to_degrees() as u8;
        let too_few = DEGREES.partition_point(|&degrees| !trials.reaches(Trial::Degrees(degrees), goal));
        let degrees = too_few.checked_sub(1).map_or(limit, |last| DEGREES[last]);
        let why = format!(
            "every way crosses ground of over {degrees} degrees, and {limit} is the most for any engine's character"
        );
        return (why, "shape a gentler way in the height map".into());
    }
    let needed = 2.0 * trials.radius;
    let widths = Vec::from_iter(1..=(needed / WIDTH_STEP) as u32);
    let widest = widths.partition_point(|&steps| trials.reaches(Trial::Width(steps), goal)) as f64 * WIDTH_STEP;
    let extent = if let Verdict::Enclosed(extent) = verdict { extent } else { Extent::around([goal]) };
    let around = streets.houses_within(extent.grown(needed)).filter(|&other| other != house);
    let names = Vec::from_iter(around.map(|other| format!("{:?}", streets.sites[other].plan.name)));
    let walls = if names.is_empty() { "its own walls".into() } else { first_few(&names, MOST_NAMED) };
    let why = match widest > 0.0 {
        true => format!("the widest way past {walls} is {widest:.2} m, and the body needs {needed:.2} m"),
        false => format!("it opens on a yard that is closed in by {walls}"),
    };
    (why, format!("leave a gap of {:.2} m between the walls", needed + f64::from(2.0 * streets.envelope.wall)))
}
