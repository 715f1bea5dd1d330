//! Tells the designer of the rooms that a building's programme asks for, and that its layout had no place for.

use super::assembler::Assembler;
use crate::support::fault::{Code, Fault};
use crate::support::sorted::SortedSet;

impl Assembler<'_, '_> {
    /// Adds a note for each kind of room that a rule requires, and that no storey of the house has.
    pub fn report_missing_rooms(&mut self) {
        let Some(programme) = &self.plan.inside.programme else { return };
        let Some(door) = self.layout.street_doors.first() else { return };
        let rules = self.layout.floors.keys().flat_map(|&storey| programme.rules_on(storey, self.massing.tallest()));
        let required: SortedSet<_> = rules.filter(|rule| rule.count[0] > 0).map(|rule| rule.kind).collect();
        for kind in required.into_iter().filter(|&kind| self.layout.rooms.iter().all(|room| room.kind != kind)) {
            let message = format!("a building of use \"{}\" has no place for its {kind}", programme.name);
            let hint = "make the building larger, draw the room in `floors`, or relax the room's rule";
            let places = vec![self.site.place(self.edge_frame(0, *door).origin)];
            self.faults.push(Fault { places, ..Fault::new(Code::MissingRoom, message, hint) });
        }
    }
}
