//! Which lamps and window panes are lit at each hour of the day.

use glam::DVec3;

use super::space::Pose;
use super::{Fixture, House, Location, World};

/// The hour at which night starts.
const DUSK: f64 = 18.0;
/// The hour at which night ends.
const DAWN: f64 = 6.0;

/// A lamp that is lit, from [`World::lit_lamps`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp<'w> {
    /// The lamp's name, which stays the same when the town is baked again.
    pub key: &'w str,
    /// The position of the lamp's flame.
    pub position: DVec3,
    /// The colour of the light, in linear RGB.
    pub color: [f32; 3],
    /// The room that the lamp lights, or the outdoor square that it is in.
    pub location: Location,
}

/// A window pane that is lit from inside, from [`World::lit_panes`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pane<'w> {
    /// The house that the pane belongs to.
    pub house: House<'w>,
    /// The centre of the pane.
    pub position: DVec3,
    /// The random number, from 0 to 1, that the bake drew for the pane. The pane's vertices carry the same number.
    pub draw: f32,
}

/// Whether an hour of the day is at night, which lasts from 18:00 to 6:00. Hours over 24 and under 0 wrap round.
pub fn is_night(hour: f64) -> bool {
    (hour - DUSK).rem_euclid(24.0) < 24.0 + DAWN - DUSK
}

/// How high the sun stands at an hour of the day: 0 all night, rising to 1 at noon.
pub fn daylight(hour: f64) -> f64 {
    let fraction_of_day = (hour - DAWN).rem_euclid(24.0) / (DUSK - DAWN);
    if fraction_of_day < 1.0 { libm::sin(fraction_of_day * std::f64::consts::PI) } else { 0.0 }
}

impl World {
    /// The lamps that are lit at an hour of the day: every loaded lamp [at night](is_night), and none by day.
    pub fn lit_lamps(&self, hour: f64) -> impl Iterator<Item = Lamp<'_>> {
        let indoors = self.rooms().flat_map(|room| room.fixtures().map(move |fixture| (fixture, room.location())));
        let on_tiles = self.terrain.tiles.iter().flat_map(|tile| {
            tile.props.fixtures.iter().map(|fixture| Fixture::new(fixture, Pose::at(tile.id.origin())))
        });
        let outdoors = self.houses().flat_map(House::fixtures).chain(on_tiles);
        let outdoors = outdoors.map(|fixture| (fixture, Location::outdoors(fixture.position)));
        let fixtures = indoors.chain(outdoors).take_while(move |_| is_night(hour));
        fixtures.filter_map(|(fixture, location)| {
            Some(Lamp { key: fixture.key, position: fixture.position, color: fixture.light?, location })
        })
    }

    /// The window panes that are lit at an hour of the day.
    ///
    /// Each house lights a fixed share of its panes [at night](is_night): those whose [`draw`](Pane::draw) is less than
    /// that share. The same panes are lit every night, and none is lit by day.
    pub fn lit_panes(&self, hour: f64) -> impl Iterator<Item = Pane<'_>> {
        self.houses().take_while(move |_| is_night(hour)).flat_map(|house| {
            let lit = house.data().panes.iter().filter(move |pane| pane.draw < house.data().lit_share);
            lit.map(move |pane| Pane { house, position: house.pose().to_world(pane.position), draw: pane.draw })
        })
    }
}
