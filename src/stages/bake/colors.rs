//! The colour that multiplies each part of a house: its look's tint, and indoors that of the kit's palette.

use glam::Vec3;

use crate::format::gltf::look::{Look, Uptake};
use crate::input::kit::{Aspect, Finish, Kind, Palette, Part};
use crate::input::plan::Plan;
use crate::stages::assemble::{Assembly, Placement};
use crate::stages::layout::{Layout, RoomIndex};
use crate::support::rng::RngKey;

pub struct HouseColors {
    look: Look,
    /// Each room's colour for each [`Finish`].
    rooms: Vec<[Vec3; 3]>,
}

impl HouseColors {
    pub fn new(plan: &Plan, layout: &Layout, assembly: &Assembly, palette: &Palette) -> Self {
        let rooms = layout.rooms.iter().zip(&assembly.rooms).map(|(room, space)| {
            let key = RngKey::square(room.storey, room.anchor);
            // A porch or a balcony belongs to the house's outside.
            Finish::ALL
                .map(|finish| if space.is_open { Vec3::ONE } else { palette.room_color(plan, room.kind, key, finish) })
        });
        Self { look: plan.look, rooms: rooms.collect() }
    }

    /// The brightness of each room's walls, as a factor on the colour that the artist gave them.
    pub fn room_brightness(&self) -> Vec<f32> {
        let grime = self.look.tint(Uptake::of(None));
        self.rooms.iter().map(|colors| (grime * colors[Finish::Walls as usize]).element_sum() / 3.0).collect()
    }

    /// The colour of a part that is drawn with a room, or with the shell.
    pub fn of(&self, placement: &Placement, part: &Part, room: Option<RoomIndex>) -> Vec3 {
        let finish = match placement.member.spec.kind {
            _ if part.uptake == Uptake::NONE => None,
            _ if part.is_cloth => Some(Finish::Cloth),
            Kind::Slab if part.aspect == Aspect::Front => Some(Finish::Floors),
            kind => kind.is_wall().then_some(Finish::Walls),
        };
        let in_room = room.zip(finish).map_or(Vec3::ONE, |(room, finish)| self.rooms[room.0][finish as usize]);
        self.look.tint(part.uptake) * in_room
    }
}
