//! One house's entry in `cell.json`, and how it differs from another.

use serde::Serialize;

use super::signed;
use crate::format::cell::CellId;
use crate::format::json::Rounded;
use crate::format::json::cell::{DoorEntry, HouseEntry, LampEntry, LookEntry, PassageEntry, RoomEntry, SocketEntry};
use crate::stages::encode::text;
use crate::support::digest::Digest;
use crate::support::fault::count;
use crate::support::sorted::SortedMap;

/// The parts of a house's entry that a comparison needs.
pub struct HouseSnapshot {
    pub cell: CellId,
    /// How often the house uses each kit member, by the member's name.
    pub member_uses: SortedMap<String, usize>,
    /// The number of triangles at `lod0`.
    triangles: usize,
    position: [Rounded; 3],
    rotation: Rounded,
    look: LookEntry,
    extras_digest: Option<String>,
    arrangement: String,
    room_count: usize,
    /// The house's rooms, doors, passages, lamps and sockets, each list with the noun for one of its items.
    lists: [(&'static str, ItemDigests); 5],
}

/// The digest of each item of one list, by the item's key.
type ItemDigests = SortedMap<String, String>;

fn digest(item: &impl Serialize) -> String {
    Digest::default().bytes(text::value(item).to_string()).finish()
}

impl HouseSnapshot {
    pub fn new(cell: CellId, house: HouseEntry) -> Self {
        // Room ids and index ranges are blanked, since they change when another house of the cell gains a room.
        let room = |room: RoomEntry| (room.key.clone(), digest(&RoomEntry { id: 0, ranges: None, ..room }));
        let door = |door: DoorEntry| (door.key.clone(), digest(&DoorEntry { rooms: [None; 2], ..door }));
        let passage =
            |passage: PassageEntry| (passage.key.clone(), digest(&PassageEntry { rooms: [None; 2], ..passage }));
        let lamp = |lamp: LampEntry| (lamp.key.clone(), digest(&LampEntry { room: None, ..lamp }));
        let socket = |socket: SocketEntry| (socket.key.clone(), digest(&SocketEntry { room: None, ..socket }));
        Self {
            cell,
            member_uses: house.members.into_iter().map(|member| (member.name, member.count)).collect(),
            triangles: house.triangles.lod0,
            position: house.position,
            rotation: house.rotation,
            look: house.look,
            extras_digest: house.extras.as_ref().map(digest),
            arrangement: house.arrangement,
            room_count: house.rooms.len(),
            lists: [
                ("room", house.rooms.into_iter().map(room).collect()),
                ("door", house.doors.into_iter().map(door).collect()),
                ("passage", house.passages.into_iter().map(passage).collect()),
                ("lamp", house.lamps.into_iter().map(lamp).collect()),
                ("socket", house.sockets.into_iter().map(socket).collect()),
            ],
        }
    }

    /// A few words on the house, for one that was added or removed.
    pub fn describe(&self) -> String {
        let rooms = count(self.room_count, "room");
        format!("in cell {}, with {rooms} and {}", self.cell, count(self.triangles, "triangle"))
    }

    /// A phrase for each way in which `new` differs. A change to a member's model is not among them: it is reported
    /// once, for the member.
    pub fn changes_to(&self, new: &Self) -> Vec<String> {
        let is_moved = self.position != new.position;
        let is_turned = self.rotation != new.rotation;
        let fields = [
            (is_moved, "moved"),
            (is_turned, "turned"),
            (self.look != new.look, "has another look"),
            (self.extras_digest != new.extras_digest, "has other extras"),
        ];
        let mut phrases: Vec<String> =
            fields.into_iter().filter(|&(differs, _)| differs).map(|(_, phrase)| phrase.into()).collect();
        if self.cell != new.cell {
            phrases.push(format!("moved to cell {}", new.cell));
        }

        for ((noun, before), (_, after)) in self.lists.iter().zip(&new.lists) {
            let added = after.keys().filter(|&key| !before.contains_key(key)).count();
            let removed = before.keys().filter(|&key| !after.contains_key(key)).count();
            let changed = before.iter().filter(|&(key, old)| after.get(key).is_some_and(|new| new != old));
            // Everything in a house moves with it, which is not worth a phrase for each list.
            let changed = if is_moved || is_turned { 0 } else { changed.count() };
            for (number, verb) in [(added, "added"), (removed, "removed"), (changed, "changed")] {
                if number > 0 {
                    phrases.push(format!("{} {verb}", count(number, noun)));
                }
            }
        }

        if self.arrangement != new.arrangement {
            phrases.push(match (new.members_beyond(self), self.members_beyond(new)) {
                (Some(gained), Some(lost)) => format!("{gained} in and {lost} out"),
                (Some(gained), None) => format!("{gained} in"),
                (None, Some(lost)) => format!("{lost} out"),
                (None, None) => "its members are rearranged".into(),
            });
            if self.triangles != new.triangles {
                phrases.push(format!("{} triangles", signed(self.triangles, new.triangles)));
            }
        }
        phrases
    }

    /// The members that this house uses more often than `other` does: "2 chair" if they are all alike, and otherwise
    /// "5 members".
    fn members_beyond(&self, other: &Self) -> Option<String> {
        let surplus = |(name, &uses): (&String, &usize)| {
            let more = uses.saturating_sub(other.member_uses.get(name).copied().unwrap_or(0));
            (more > 0).then(|| (name.clone(), more))
        };
        match &self.member_uses.iter().filter_map(surplus).collect::<Vec<_>>()[..] {
            [] => None,
            [(name, more)] => Some(format!("{more} {name}")),
            many => Some(count(many.iter().map(|(_, more)| more).sum(), "member")),
        }
    }
}
