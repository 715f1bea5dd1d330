//! Places props against the walls of houses.

use glam::DVec2;

use super::claims::Backing;
use super::placer::{Choice, KeyedRule, Placer};
use crate::input::kit::OutdoorPlace;
use crate::stages::ground::town::lots::Facade;

/// The number of places along the walls that are tried for each prop.
const TRIES: usize = 5;
/// The gap between a prop and whatever stands farthest out of a wall, in metres.
pub const WALL_GAP: f64 = 0.02;

impl Placer<'_> {
    pub fn line_walls(&mut self, rule: KeyedRule) {
        let off_wall = f64::from(self.setting.envelope.relief()) + WALL_GAP;
        for lot in self.setting.lots {
            for draws in (0..rule.count).map(|attempt| rule.at_house(lot, attempt)) {
                let Some(choice) = self.choose_by_rule(rule, draws, || Some(lot)) else { continue };
                let [min, max] = choice.crown;
                let suits = |facade: &&Facade| {
                    facade.length > max.x - min.x && lot.has_door_on(facade.side) == (rule.place == OutdoorPlace::Front)
                };
                let facades: Vec<&Facade> = lot.facades.iter().filter(suits).collect();
                for draws in (0..TRIES).map(|number| draws.retry(number)) {
                    let Some(facade) = facades.get((draws.draw("facade") * facades.len() as f64) as usize) else {
                        break;
                    };
                    let along = (draws.draw("along") - 0.5) * (facade.length - (max.x - min.x)) - (min.x + max.x) / 2.0;
                    let stand = facade.stand.moved(DVec2::new(along, off_wall - min.y));
                    // The prop takes the ground back to the wall, even if only its upper part reaches so far.
                    let foot = [choice.foot[0].with_y(min.y), choice.foot[1]];
                    if self.try_place(rule, Choice { foot, ..choice }, stand, Backing::Wall, Some(lot)) {
                        break;
                    }
                }
            }
        }
    }
}
