//! Writes the faults for street doors that a body cannot reach. To say what is wrong, it measures the widest gap or the
//! gentlest slope on the way.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::door_index::DoorIndex;
use super::envelope::MAX_GROUND_SLOPE;
use super::flights::MAX_FOOT_SLOPE;
use super::streets::{Reachability, StreetDoor, Streets};
use crate::support::fault::{Code, Fault, first_few};
use crate::support::geometry::Extent;
use crate::support::outdoors::{Obstacles, OutdoorSearch, Walker};
use crate::support::sorted::SortedMap;

/// The step between the widths of body that are tried, in metres.
const WIDTH_STEP: f64 = 0.05;
/// The most houses round a yard that a message names.
const MAX_NAMED_HOUSES: usize = 4;
/// The limits of slope that are tried, in degrees.
const SLOPE_LIMITS: [u8; 12] = [45, 46, 48, 50, 52, 55, 60, 65, 70, 75, 80, 85];

/// A more able body than the project's, which is tried in order to learn what stops the real one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TestBody {
    /// A body that climbs any slope, and is this many times [`WIDTH_STEP`] wide.
    Narrow(u32),
    /// A body of the usual width that climbs slopes of up to this many degrees.
    Climbs(u8),
    /// A body of the usual width that climbs any slope.
    ClimbsAnything,
}

/// A survey of the ground for each test body. They are kept because the houses round one yard ask the same questions.
struct TestSurveys<'o> {
    obstacles: &'o Obstacles,
    /// The radius of the project's body, with its clearance.
    radius: f64,
    surveys: SortedMap<TestBody, OutdoorSearch>,
}

impl TestSurveys<'_> {
    /// Whether a test body can walk from open country to `goal`.
    fn reaches(&mut self, body: TestBody, goal: DVec2) -> bool {
        let radius = self.radius;
        let walker = match body {
            TestBody::Narrow(steps) => Walker { radius: f64::from(steps) * WIDTH_STEP / 2.0, steepest: f64::INFINITY },
            TestBody::Climbs(degrees) => Walker { radius, steepest: libm::tan(f64::from(degrees).to_radians()) },
            TestBody::ClimbsAnything => Walker { radius, steepest: f64::INFINITY },
        };
        let survey = self.surveys.entry(body).or_insert_with(|| OutdoorSearch::new(walker));
        survey.reach(self.obstacles, goal).is_open()
    }
}

/// The faults for the doors that a body cannot use, by the index of each door's house among the sites.
pub fn by_house(streets: &mut Streets) -> SortedMap<usize, Vec<Fault>> {
    let unusable = streets.find_unusable_doors();
    let unusable = Vec::from_iter(unusable.into_iter().map(|door| (door, streets.reachability(door))));
    let radius = streets.envelope.margin().into();
    let mut surveys = TestSurveys { obstacles: streets.obstacles(), radius, surveys: SortedMap::new() };
    let mut faults = SortedMap::<usize, Vec<Fault>>::new();
    for (door, reachability) in unusable {
        let house_faults = faults.entry(streets.door(door).house).or_default();
        // A house whose doors all open on closed yards gets only one fault.
        if house_faults.is_empty() || !matches!(reachability, Reachability::Enclosed(_)) {
            house_faults.push(door_fault(streets, door, reachability, &mut surveys));
        }
    }
    faults
}

fn door_fault(streets: &Streets, door: DoorIndex, reachability: Reachability, surveys: &mut TestSurveys) -> Fault {
    let StreetDoor { house, wall, .. } = *streets.door(door);
    let site = streets.sites[house];
    let name = &site.plan.name;
    let outside = streets.envelope.wall_frame(wall).to_outer(Vec3::Z * streets.envelope.doorstep);
    let outside = outside.with_y(site.ground(outside.xz()));
    let pinned = site.plan.doors.iter().find(|door| door.edge == wall);
    let move_hint = if pinned.is_some() { "move the door" } else { "no other wall does better: move the house" };
    let fault = match streets.goal(door) {
        None => {
            let degrees = |slope: f32| libm::atanf(slope).to_degrees();
            let drop = -outside.y;
            let mut message =
                format!("the door on {wall} of {name:?} is {drop:.1} m above the ground, with no room for steps");
            let slope = site.slope(outside.xz());
            if slope > MAX_FOOT_SLOPE {
                let slope = degrees(slope);
                let most = degrees(MAX_FOOT_SLOPE);
                message += &format!(
                    ": the ground there slopes {slope:.0} degrees, and a flight must end on {most:.0} or less"
                );
            }
            let remedy = if pinned.is_some() { "move it to the uphill side" } else { move_hint };
            Fault::new(Code::NoRoomForSteps, message, format!("{remedy}, or level the ground there"))
        }
        Some(goal) => {
            let Barrier { why, remedy } = if surveys.reaches(TestBody::ClimbsAnything, goal) {
                steep_ground(goal, surveys)
            } else {
                narrow_gap(streets, house, goal, reachability, surveys)
            };
            let message = format!("no way leads from open country to the door on {wall} of {name:?}: {why}");
            Fault::new(Code::NoWayIn, message, format!("{move_hint}, or {remedy}"))
        }
    };
    Fault { places: vec![site.place(outside)], ..fault.at(pinned.map_or(&site.plan.source, |door| &door.source)) }
}

/// What stops a body on its way to a door, as clauses for a fault's message and for its hint.
struct Barrier {
    why: String,
    remedy: String,
}

/// Measures the slope that every way to `goal` must cross.
fn steep_ground(goal: DVec2, surveys: &mut TestSurveys) -> Barrier {
    let limit = libm::atanf(MAX_GROUND_SLOPE).to_degrees() as u8;
    let failed = SLOPE_LIMITS.partition_point(|&degrees| !surveys.reaches(TestBody::Climbs(degrees), goal));
    let degrees = failed.checked_sub(1).map_or(limit, |last| SLOPE_LIMITS[last]);
    let why = format!(
        "every way crosses ground of over {degrees} degrees, and {limit} is the most for any engine's character"
    );
    Barrier { why, remedy: "shape a gentler way in the height map".into() }
}

/// Measures the widest way to `goal`, which is outside a door of `house`, and names the houses that close it in.
fn narrow_gap(
    streets: &Streets,
    house: usize,
    goal: DVec2,
    reachability: Reachability,
    surveys: &mut TestSurveys,
) -> Barrier {
    let needed = 2.0 * surveys.radius;
    let widths = Vec::from_iter(1..=(needed / WIDTH_STEP) as u32);
    let widest = widths.partition_point(|&steps| surveys.reaches(TestBody::Narrow(steps), goal)) as f64 * WIDTH_STEP;
    let extent = match reachability {
        Reachability::Enclosed(yard) => yard,
        _ => Extent::around([goal]),
    };
    let neighbours = streets.houses_within(extent.grown(needed)).filter(|&other| other != house);
    let names = Vec::from_iter(neighbours.map(|other| format!("{:?}", streets.sites[other].plan.name)));
    let walls = if names.is_empty() { "its own walls".into() } else { first_few(&names, MAX_NAMED_HOUSES) };
    let why = if widest > 0.0 {
        format!("the widest way past {walls} is {widest:.2} m, and the body needs {needed:.2} m")
    } else {
        format!("it opens on a yard that is closed in by {walls}")
    };
    let gap = needed + f64::from(2.0 * streets.envelope.wall);
    Barrier { why, remedy: format!("leave a gap of {gap:.2} m between the walls") }
}
