//! Places the plans' props, and then the kit's by its rules, in the rules' order.
//!
//! | module | job |
//! |---|---|
//! | `placer` | chooses a member, seats it on the ground, and records it |
//! | `claims` | says where a prop may stand, so that none blocks a way |
//! | `planned` | the props that the plans give, and those of their areas |
//! | `fences` | pieces that stand end to end |
//! | `by_houses` | props against walls |
//! | `yards` | fences, their gates, and the props inside them |
//! | `public` | props on squares, beside streets and on open ground |

mod by_houses;
mod claims;
mod fences;
mod placer;
mod planned;
mod public;
mod yards;

pub use placer::Setting;

use crate::input::kit::OutdoorPlace;
use crate::input::plan::Landscape;
use crate::stages::ground::plan::{Prop, Unplaced};
use placer::Placer;

/// Returns the props, and those of the plans that found no room.
pub fn place(setting: Setting, landscape: &Landscape) -> (Vec<Prop>, Vec<Unplaced>) {
    let mut placer = Placer::new(setting);
    let unplaced = placer.place_planned(&landscape.props);
    placer.fill_areas(&landscape.areas);
    let mut yards = yards::Yards::new(setting.lots.len());
    for (index, rule) in setting.kit.outdoors.rules.iter().enumerate() {
        // Each rule of one sort has its own random numbers, which rules for other sorts do not change.
        let earlier = setting.kit.outdoors.rules[..index].iter().filter(|other| other.put == rule.put).count();
        let rule = placer::KeyedRule::new(rule, earlier);
        match rule.place {
            OutdoorPlace::Middle => placer.fill_middles(rule),
            OutdoorPlace::Square => placer.ring_squares(rule),
            OutdoorPlace::Street => placer.line_streets(rule),
            OutdoorPlace::Front | OutdoorPlace::Wall => placer.line_walls(rule),
            OutdoorPlace::Fence => yards.fence(&mut placer, rule),
            OutdoorPlace::Yard => yards.furnish(&mut placer, rule),
            OutdoorPlace::Open => placer.scatter(rule, setting.tiles.iter().copied(), None),
        }
    }
    (placer.props, unplaced)
}
