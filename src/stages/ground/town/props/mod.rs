//! Places the kit's outdoor props by its rules, in the rules' order.
//!
//! | module | job |
//! |---|---|
//! | `placer` | chooses a member, seats it on the ground, and records it |
//! | `claims` | says where a prop may stand, so that none blocks a way |
//! | `by_houses` | props against walls |
//! | `yards` | fences, their gates, and the props inside them |
//! | `public` | props on squares, beside streets and on open ground |

mod by_houses;
mod claims;
mod placer;
mod public;
mod yards;

pub use placer::Setting;

use crate::input::kit::OutdoorPlace;
use crate::stages::ground::plan::Prop;
use placer::Placer;

pub fn place(setting: Setting) -> Vec<Prop> {
    let mut placer = Placer::new(setting);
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
            OutdoorPlace::Open => placer.scatter(rule),
        }
    }
    placer.props
}
