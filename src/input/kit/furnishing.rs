//! A kit's rules for where its furniture goes.

use crate::format::sidecar::SpotKind;
use crate::input::plan::RoomKind;
use crate::support::fault::Source;

/// One entry of a manifest's `furnishing`: it puts one sort of furniture into rooms.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The sort of furniture to place, as the word in its members' `fits`.
    pub put: String,
    /// The kinds of room that the rule applies to. An empty list means every kind.
    pub rooms: Vec<RoomKind>,
    /// The places to try, in order. The piece goes in the first place that has room for it.
    pub places: Vec<Place>,
    /// The sorts of furniture that may be the piece's host, such as the table for a chair. Only some places have a
    /// host.
    pub by: Vec<String>,
    /// The most pieces to put in a room, or at each host.
    pub count: u32,
    /// The square metres of floor that each piece needs. A smaller room still gets one piece.
    pub per: Option<f32>,
    /// The probability that each piece is placed.
    pub chance: f32,
    /// Whether the piece is as likely in a decayed house as in a sound one. A kit always borrows such a piece if it has
    /// none.
    pub is_essential: bool,
    /// The range of house states, from 0 (decayed) to 1 (peak), in which the rule applies.
    pub condition: [f32; 2],
    /// The height of a hung piece's bottom above the floor, in metres.
    pub height: f32,
    /// The metres of floor that stay free in front of the piece, or all round a piece in the middle of a room.
    pub clear: f32,
    /// The gameplay point to give a piece that has no socket of that kind.
    pub point: Option<SpotKind>,
    pub source: Source,
}

impl Rule {
    /// All that the rule says, without its place in a file, for the cache's keys.
    pub(super) fn settings(&self) -> impl std::fmt::Debug {
        let Self {
            put,
            rooms,
            places,
            by,
            count,
            per,
            chance,
            is_essential,
            condition,
            height,
            clear,
            point,
            source: _,
        } = self;
        (put, rooms, places, by, count, per, chance, is_essential, condition, height, clear, point)
    }
}

/// Where in a room a rule puts a piece of furniture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// One piece stands under each chimney.
    Chimney,
    Wall,
    Corner,
    /// The piece stands under a window.
    Window,
    Middle,
    Hung,
    /// The piece lies flat in the middle of the room, under any other furniture.
    Floor,
    Scattered,
    /// The pieces stand round their host and face it, as chairs do at a table.
    At,
    /// The piece stands next to its host, and faces the same way.
    Beside,
    /// The piece stands in front of its host, and faces it.
    Before,
    /// The piece stands on top of its host.
    On,
    /// The piece stands at the end of the room that is farthest from its entrance, in the middle, and faces that entrance.
    End,
    /// The pieces stand in rows on each side of an aisle, and face the room's far end.
    Rows,
}

words!(Place {
    Chimney = "chimney", Wall = "wall", Corner = "corner", Window = "window", Middle = "middle", Hung = "hung",
    Floor = "floor", Scattered = "scattered", At = "at", Beside = "beside", Before = "before", On = "on", End = "end", Rows = "rows",
});

impl Place {
    /// Whether this place is relative to another piece of furniture, which is called the host.
    pub fn has_host(self) -> bool {
        matches!(self, Self::At | Self::Beside | Self::Before | Self::On)
    }

    /// Whether a piece in this place needs no collision, because it is walked over or is out of the way.
    pub fn never_blocks(self) -> bool {
        matches!(self, Self::Floor | Self::Scattered | Self::On)
    }
}

/// Lays one list of rules over another. The `later` rules for a sort of furniture or prop replace all the `earlier` rules
/// for that sort, and take their position. Rules for new sorts come last. `put` gives a rule's sort.
pub fn overlay<R>(earlier: Vec<R>, mut later: Vec<R>, put: fn(&R) -> &String) -> Vec<R> {
    let replaced: Vec<String> = later.iter().map(put).cloned().collect();
    let mut rules = Vec::new();
    for rule in earlier {
        rules.extend(later.extract_if(.., |replacement| put(replacement) == put(&rule)));
        if !replaced.contains(put(&rule)) {
            rules.push(rule);
        }
    }
    rules.extend(later);
    rules
}
