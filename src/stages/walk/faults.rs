//! Writes the fault for a house that cannot be walked. To say what is wrong, it measures the largest body that would
//! pass.

use super::navmesh::NavmeshBuilder;
use super::swings::Shortfall;
use super::{Attempt, HouseBuilder, crossings, stitch, swings};
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind};
use crate::support::fault::{Code, Fault, count};
use crate::support::tolerance::NAVMESH_CLEARANCE;

/// The step between the sizes of body that are tried, in metres.
const SIZE_STEP: f64 = 0.01;

/// Whether the opening itself is too narrow or too low for the body, whatever stands near it.
pub fn is_too_small(aperture: &Aperture, body: Shape) -> bool {
    body.too_large_for((aperture.gate.x - 2.0 * NAVMESH_CLEARANCE).into(), aperture.gate.y.into()).is_some()
}

/// The `no-path` fault of a house, or `None` if it can be walked. A house gets only one. Its message is about the
/// blocked opening that is nearest to the street or, if none is blocked, about the first door that traps the body.
pub fn no_path(builder: HouseBuilder, attempt: &Attempt) -> Option<Fault> {
    let HouseBuilder { site, kit, body } = builder;
    let apertures = &attempt.assembly.apertures;
    let remoteness = |&index: &usize| (apertures[index].to.is_some(), apertures[index].at.storey.abs());
    let index = attempt.blocked.iter().copied().min_by_key(remoteness).or(attempt.trapping.first().copied())?;
    let aperture = &apertures[index];
    let (noun, kit_remedy) = match aperture.kind {
        ApertureKind::Doorway(_) => ("door", "a larger `doorway`"),
        ApertureKind::StairWell => ("stair", "a larger `square` or `storey`, or thinner walls and rails"),
        ApertureKind::Passage | ApertureKind::Window | ApertureKind::OpenSide => {
            ("passage", "a larger `passage` or `square`")
        }
    };

    // If the plan places this opening, the fault points at that place in the plan.
    let edge = aperture.at.as_edge();
    let street_door = edge.filter(|_| aperture.at.storey == 0).and_then(|edge| site.plan.door_on(edge));
    let pin = edge.and_then(|edge| site.plan.inside.pin(aperture.at.storey, edge));
    let source = pin.map(|pin| &pin.source).or(street_door.map(|door| &door.source));
    let plan_remedy = if source.is_some() { "move it" } else { "enlarge the house there" };

    let (why, hint) = if !attempt.blocked.contains(&index) {
        let Shortfall { has, needs } = swings::shortfall(builder, &attempt.assembly, index)?;
        let why = format!("its leaf traps the body {has:.2} m from the hinge, and the body needs {needs:.2} m");
        (why, format!("{plan_remedy}, give the kit a narrower leaf, or bake for a smaller body"))
    } else if is_too_small(aperture, body) {
        let wide = 2.0 * body.radius();
        let tall = body.height();
        let why = format!(
            "it is {:.2} m wide and {:.2} m high, and the body is {wide:.2} x {tall:.2} m",
            aperture.gate.x, aperture.gate.y
        );
        (why, format!("give the kit {kit_remedy}, or bake for a smaller body"))
    } else {
        let why = describe_bottleneck(builder, attempt, index);
        (why, format!("{plan_remedy}, give the kit {kit_remedy}, or bake for a smaller body"))
    };
    let others = attempt.failures().count() - 1;
    let others = if others > 0 { format!("; likewise {}", count(others, "other opening")) } else { String::new() };
    let message = format!("the body cannot pass the {noun} {:?}: {why}{others}", aperture.key);

    let place =
        |aperture: &Aperture| site.place(aperture.bounds.center().with_y(kit.size.floor_height(aperture.at.storey)));
    let other_failures = attempt.failures().filter(|other| other.key != aperture.key);
    let places = [aperture].into_iter().chain(other_failures).map(place).collect();
    Some(Fault { places, ..Fault::new(Code::NoPath, message, hint).at(source.unwrap_or(&site.plan.source)) })
}

/// A clause for the message, which gives the size of the tightest place between an aperture and the floors that it
/// joins.
fn describe_bottleneck(builder: HouseBuilder, attempt: &Attempt, aperture: usize) -> String {
    let HouseBuilder { site, kit, body } = builder;
    let Attempt { layout, assembly, .. } = attempt;
    let passes = |body: Shape| {
        let (rects, exits) = NavmeshBuilder { site, layout, assembly, size: kit.size, body }.floor_rects();
        !crossings::blocked(&stitch::stitch(&rects, exits), assembly).contains(&aperture)
    };
    let largest_passing = |max_size: f64, body_of_size: &dyn Fn(f64) -> Shape| {
        let sizes = Vec::from_iter((1..=(max_size / SIZE_STEP) as u32).map(|steps| f64::from(steps) * SIZE_STEP));
        sizes.partition_point(|&size| passes(body_of_size(size))).checked_sub(1).map(|last| sizes[last])
    };
    let wide = 2.0 * body.radius();
    let tall = body.height();
    let step = body.step();
    if let Some(width) = largest_passing(wide, &|width| Shape::new(width / 2.0, tall, step)) {
        return format!("the way there admits a body {width:.2} m wide, and this one is {wide:.2} m");
    }
    match largest_passing(tall, &|height| Shape::new(body.radius(), height, step)) {
        Some(height) => format!("the way there admits a body {height:.2} m tall, and this one is {tall:.2} m"),
        None => format!("collision that is higher than its step of {step:.2} m lies across the way"),
    }
}
