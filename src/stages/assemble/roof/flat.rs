//! Flat roofs: decks, parapets, and the elbows where two parapets meet.

use glam::Vec3;

use super::roofscape::Roofscape;
use crate::input::kit::{Bend, End, Kind, Query};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{GridPlace, Owner, Placement};
use crate::support::grid::{Edge, Square, Storey};
use crate::support::tolerance::PROBE;

impl Assembler<'_, '_> {
    /// Builds every flat roof. Returns the height of the tallest parapet.
    pub(super) fn flat_roofs(&mut self, roofscape: &Roofscape) -> f32 {
        let mut height: f32 = 0.0;
        for &square in &roofscape.flat {
            let level = self.plan.massing.storeys(square);
            self.deck(level, square);
            for edge in square.edges() {
                height = height.max(self.parapet(roofscape, level, edge).unwrap_or(0.0));
                self.elbow(roofscape, level, edge);
            }
        }
        height
    }

    fn deck(&mut self, level: Storey, square: Square) {
        let at = GridPlace::square(level, square);
        let Some(choice) = self.pick(Query::new(Kind::Deck), at) else { return };
        let mut deck = self.tile(choice, at, level, Owner::Shell).backed_by(Owner::Nobody);
        if choice.member.spec.kind != Kind::Deck {
            // A slab that stands in for the deck is lifted clear of the ceiling, which may be the same member.
            deck.frame.origin += Vec3::Y * PROBE;
        }
        self.lay(deck, level);
    }

    fn has_parapet(&self, roofscape: &Roofscape, level: Storey, edge: Edge) -> bool {
        let storeys = |square| self.plan.massing.storeys(square);
        roofscape.flat.contains(&edge.square) && storeys(edge.square) == level && storeys(edge.beyond()) < level
    }

    /// Places a parapet on an edge that needs one, and returns its height.
    fn parapet(&mut self, roofscape: &Roofscape, level: Storey, edge: Edge) -> Option<f32> {
        let has_parapet = |edge| self.has_parapet(roofscape, level, edge);
        if !has_parapet(edge) {
            return None;
        }
        let ends = [edge.side.previous(), edge.side.next()].map(|along| {
            let ahead = edge.square.beside(along);
            if has_parapet(ahead.edge(edge.side)) || self.plan.massing.storeys(ahead) > level {
                End::Open
            } else if has_parapet(edge.square.edge(along))
                || has_parapet(ahead.beside(edge.side).edge(along.opposite()))
            {
                End::Corner
            } else {
                End::Post
            }
        });
        let at = GridPlace::edge(level, edge);
        let choice = self.pick(Query { ends: Some(ends), ..Query::new(Kind::Parapet) }, at)?;
        self.put(Placement::new(choice, at, self.edge_frame(level, edge), Owner::Shell));
        Some(choice.member.bounds.max.y)
    }

    /// Places an elbow at the +X end of an edge, if two parapets meet there.
    fn elbow(&mut self, roofscape: &Roofscape, level: Storey, edge: Edge) {
        let has_parapet = |edge| self.has_parapet(roofscape, level, edge);
        let side = edge.side;
        let along = edge.side.next();
        let bend = if has_parapet(edge) && has_parapet(edge.square.edge(along)) {
            Bend::Outer
        } else if has_parapet(edge.beyond().edge(along)) && has_parapet(edge.square.beside(along).edge(side)) {
            Bend::Inner
        } else {
            return;
        };
        let at = GridPlace::edge(level, edge);
        if let Some(choice) = self.pick(Query { bend: Some(bend), ..Query::new(Kind::Elbow) }, at) {
            self.put(Placement::new(choice, at, self.frame(level, edge.end(), side), Owner::Shell));
        }
    }
}
