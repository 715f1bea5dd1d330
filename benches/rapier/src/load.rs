//! Times the load of a cell, from its bytes in memory to a world that answers queries.

use housegen::runtime::CellData;
use rapier3d::prelude::*;

use crate::Result;
use crate::cell::Cell;
use crate::peer::{self, Collision};
use crate::race::{Figure, race};

const ROUNDS: usize = 301;

pub fn run(cell: &Cell) -> Result<Vec<Figure>> {
    let collision = Collision::parse(&cell.collision_json)?;
    let world = cell.world()?;
    let build = |collision: &Collision| peer::queryable(collision.with_doors_shut());
    let physics = build(&collision);
    let boxes = world.houses().flat_map(|house| house.solids()).count() + world.doors().count();
    let has_floor = |stand| physics.query_pipeline().cast_ray(&Ray::new(stand, Vector::NEG_Y), 0.1, true).is_some();
    if physics.colliders.len() != boxes || !world.rooms().all(|room| has_floor(cell.to_peer(room.stand() + 0.01))) {
        return Err("rapier has other boxes, or cannot be queried yet".into());
    }

    let figure = |work, [ours, peer]: [f64; 2]| {
        let [bin, json] = [cell.rooms_bin.len(), cell.collision_json.len()].map(|bytes| bytes / 1000);
        Figure { work, ours, peer, note: format!("{boxes} boxes; rooms.bin is {bin} kB and collision.json {json} kB") }
    };
    let parse_and_build = || Collision::parse(&cell.collision_json).map(|collision| build(&collision));
    Ok(vec![
        figure("load a cell", race(ROUNDS, || cell.world(), parse_and_build)),
        figure(
            "load a cell, with sight, paths and light",
            race(ROUNDS, || CellData::read(&cell.rooms_bin), parse_and_build),
        ),
        figure("load a cell, JSON already parsed", race(ROUNDS, || cell.world(), || build(&collision))),
    ])
}
