//! A kit's rules for where its furniture goes.

use crate::format::sidecar::SpotKind;
use crate::input::plan::RoomKind;

#[derive(Clone, Debug)]
pub struct Rule {
    /// What the members that it places fit.
    pub put: String,
    /// Empty: any.
    pub rooms: Vec<RoomKind>,
    /// The first that has room is taken.
    pub places: Vec<Place>,
    /// What its hosts fit, for the places that have one.
    pub by: Vec<String>,
    /// The most in a room, or at each host.
    pub count: u32,
    /// Square metres of floor for each. A smaller room still gets one.
    pub per: Option<f32>,
    pub chance: f32,
    /// Decay does not thin it out.
    pub is_essential: bool,
    /// The states of a house that it holds in.
    pub condition: [f32; 2],
    /// Metres from the floor up to a piece that is hung.
    pub height: f32,
    /// Metres that stay free before it, or all round it in the middle of a room.
    pub clear: f32,
    pub point: Option<SpotKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Under each chimney.
    Chimney,
    Wall,
    Corner,
    /// Under one.
    Window,
    Middle,
    Hung,
    /// Flat, in the middle, and under whatever else is there.
    Floor,
    Scattered,
    /// Round a host, and facing it.
    At,
    /// Next to a host, and facing as it does.
    Beside,
    /// In front of a host, and facing it.
    Before,
    On,
}

words!(Place {
    Chimney = "chimney", Wall = "wall", Corner = "corner", Window = "window", Middle = "middle", Hung = "hung",
    Floor = "floor", Scattered = "scattered", At = "at", Beside = "beside", Before = "before", On = "on",
});

impl Place {
    pub fn has_host(self) -> bool {
        matches!(self, Self::At | Self::Beside | Self::Before | Self::On)
    }

    /// What is put there is walked over, or is out of the way.
    pub fn is_harmless(self) -> bool {
        matches!(self, Self::Floor | Self::Scattered | Self::On)
    }
}

/// The later rules for a thing take the place of all the earlier ones for it. Those for new things come last.
pub fn overlay(earlier: Vec<Rule>, mut later: Vec<Rule>) -> Vec<Rule> {
    let replaced: Vec<String> = later.iter().map(|rule| rule.put.clone()).collect();
    let mut rules = Vec::new();
    for rule in earlier {
        rules.extend(later.extract_if(.., |own| own.put == rule.put));
        rules.extend((!replaced.contains(&rule.put)).then_some(rule));
    }
    rules.extend(later);
    rules
}
