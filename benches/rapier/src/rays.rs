//! Rays from inside the rooms, with the doors shut. Both sides give the distance, the normal and what was struck.

use std::hint::black_box;

use rapier3d::prelude::*;

use crate::Result;
use crate::cell::{Cell, vector};
use crate::peer::{self, Collision};
use crate::race::{Figure, race};
use crate::samples::Samples;

const POINTS: usize = 20_000;
/// The length of each ray, in metres.
const REACH: f64 = 30.0;
/// Two hits agree if their distances differ by at most this many metres.
const TOLERANCE: f64 = 0.002;
/// The share of rays that may disagree. Rapier's boxes are rounded to `f32`, so a ray that grazes a box may hit it in
/// one library and miss it in the other.
const MAX_DISAGREEING: f64 = 0.001;

pub fn run(cell: &Cell) -> Result<Vec<Figure>> {
    let world = cell.world()?;
    let physics = peer::settled(Collision::parse(&cell.collision_json)?.with_doors_shut());
    let queries = physics.query_pipeline();
    let mut samples = Samples::default();
    let mut points = samples.indoors(&world, POINTS);
    points.retain(|&point| queries.intersect_point(cell.to_peer(point)).next().is_none());
    let rays: Vec<_> = points.into_iter().map(|point| (point, samples.direction())).collect();
    let peer_rays: Vec<_> = rays.iter().map(|&(from, way)| Ray::new(cell.to_peer(from), vector(way))).collect();

    let ours = || rays.iter().map(|&(from, way)| black_box(world.cast_ray(from, way, REACH)).map(|hit| hit.distance));
    let cast = |ray| black_box(queries.cast_ray_and_get_normal(ray, REACH as f32, true));
    let peer = || peer_rays.iter().map(|ray| cast(ray).map(|(_, hit)| f64::from(hit.time_of_impact)));
    let differs =
        |(ours, peer): &(Option<f64>, Option<f64>)| (ours.unwrap_or(REACH) - peer.unwrap_or(REACH)).abs() > TOLERANCE;
    let count = rays.len();
    let differing = ours().zip(peer()).filter(differs).count();
    if differing as f64 > MAX_DISAGREEING * count as f64 {
        return Err(format!("{differing} of {count} rays end elsewhere for rapier").into());
    }

    let [ours, peer] = race(41, || ours().flatten().count(), || peer().flatten().count()).map(|all| all / count as f64);
    let note = format!("{count} rays of {REACH} m from random points indoors; {differing} end over 2 mm apart");
    Ok(vec![Figure { work: "ray indoors", ours, peer, note }])
}
