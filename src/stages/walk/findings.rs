//! Says what keeps the body from a room: it measures the largest body that would pass.

use super::navmesh::{CLEARANCE, Mesher};
use super::{Builder, Trial, crossings, stitch, swings};
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind};
use crate::support::fault::{Code, Fault, count};

/// Metres between the sizes of body that are tried.
const SIZE_STEP: f64 = 0.01;

/// Whether the opening itself is what stops the body.
pub fn is_too_small(way: &Aperture, body: Shape) -> bool {
    body.misfit((way.gate.x - 2.0 * CLEARANCE).into(), way.gate.y.into()).is_some()
}

/// One for the house, about the failure that is nearest the street.
pub fn fault(builder: Builder, trial: &Trial) -> Option<Fault> {
    let Builder { site, body, .. } = builder;
    let apertures = &trial.assembly.apertures;
    let remoteness = |&index: &usize| (apertures[index].to.is_some(), apertures[index].at.storey.abs());
    let index = trial.blocked.iter().copied().min_by_key(remoteness).or(trial.trapping.first().copied())?;
    let way = &apertures[index];
    let (noun, member) = match way.kind {
        ApertureKind::Doorway(_) => ("door", "a larger `doorway`"),
        ApertureKind::StairWell => ("stair", "a larger `square` or `storey`, or thinner walls and rails"),
        ApertureKind::Passage | ApertureKind::Window => ("passage", "a larger `passage` or `square`"),
    };
    let edge = way.at.as_edge();
    let door = site.plan.doors.iter().find(|door| way.to.is_none() && Some(door.edge) == edge).map(|door| &door.source);
    let pin = edge.and_then(|edge| site.plan.inside.pin(way.at.storey, edge)).map(|pin| &pin.source);
    let elsewhere = if pin.or(door).is_some() { "move it" } else { "enlarge the house there" };
    let (why, hint) = if !trial.blocked.contains(&index) {
        let [has, needs] = swings::shortfall(builder, &trial.assembly, index)?;
        let why = format!("its leaf traps the body {has:.2} m from the hinge, and the body needs {needs:.2} m");
        (why, format!("{elsewhere}, give the kit a narrower leaf, or bake for a smaller body"))
    } else if is_too_small(way, body) {
        let (wide, tall) = (2.0 * body.radius(), body.height());
        let why = format!(
            "it is {:.2} m wide and {:.2} m high, and the body is {wide:.2} x {tall:.2} m",
            way.gate.x, way.gate.y
        );
        (why, format!("give the kit {member}, or bake for a smaller body"))
    } else {
        (narrows(builder, trial, index), format!("{elsewhere}, give the kit {member}, or bake for a smaller body"))
    };
    let others = trial.failures().count() - 1;
    let others = if others > 0 { format!("; likewise {}", count(others, "other opening")) } else { String::new() };
    let message = format!("the body cannot pass the {noun} {:?}: {why}{others}", way.key);
    let floor = |way: &Aperture| way.bounds.center().with_y(builder.kit.size.floor_height(way.at.storey));
    let rest = trial.failures().filter(|other| other.key != way.key);
    let places = [way].into_iter().chain(rest).map(|way| site.place(floor(way))).collect();
    Some(Fault { places, ..Fault::new(Code::NoPath, message, hint).at(pin.or(door).unwrap_or(&site.plan.source)) })
}

/// A clause on the tightest place between an opening and the floors that it joins.
fn narrows(builder: Builder, trial: &Trial, way: usize) -> String {
    let Builder { site, kit, body } = builder;
    let passes = |body: Shape| {
        let mesher = Mesher { site, layout: &trial.layout, assembly: &trial.assembly, size: kit.size, body };
        let (slabs, exits) = mesher.slabs();
        !crossings::blocked(&stitch::stitch(&slabs, exits), &trial.assembly).contains(&way)
    };
    let largest = |size: f64, shape: &dyn Fn(f64) -> Shape| {
        let sizes = Vec::from_iter((1..=(size / SIZE_STEP) as u32).map(|steps| f64::from(steps) * SIZE_STEP));
        sizes.partition_point(|&size| passes(shape(size))).checked_sub(1).map(|last| sizes[last])
    };
    let (wide, tall, step) = (2.0 * body.radius(), body.height(), body.step());
    if let Some(width) = largest(wide, &|width| Shape::new(width / 2.0, tall, step)) {
        return format!("the way there admits a body {width:.2} m wide, and this one is {wide:.2} m");
    }
    match largest(tall, &|height| Shape::new(body.radius(), height, step)) {
        Some(height) => format!("the way there admits a body {height:.2} m tall, and this one is {tall:.2} m"),
        None => format!("collision that is higher than its step of {step:.2} m lies across the way"),
    }
}
