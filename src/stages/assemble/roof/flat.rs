//! Flat roofs: decks, parapets and their elbows.

use glam::Vec3;

use super::scape::Roofscape;
use crate::input::kit::{Bend, End, Kind, Query};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{At, Owner, Placement};
use crate::support::grid::{Edge, Square, Storey};
use crate::support::tolerance::PROBE;

impl Assembler<'_, '_> {
    /// Returns the height of the parapets.
    pub(super) fn flat_roofs(&mut self, scape: &Roofscape) -> f32 {
        let mut height: f32 = 0.0;
        for &square in &scape.flat {
            let level = self.plan.massing.storeys(square);
            self.deck(level, square);
            for edge in square.edges() {
                height = height.max(self.parapet(scape, level, edge).unwrap_or(0.0));
                self.elbow(scape, level, edge);
            }
        }
        height
    }

    fn deck(&mut self, level: Storey, square: Square) {
        let at = At::square(level, square);
        let Some(choice) = self.pick(Query::new(Kind::Deck), at) else { return };
        let mut deck = self.tile(choice, at, level, Owner::Shell).backed_by(Owner::Nobody);
        if choice.member.spec.kind != Kind::Deck {
            // Clear of the ceiling, which may be the same member.
            deck.frame.origin += Vec3::Y * PROBE;
        }
        self.lay(deck, level);
    }

    fn has_parapet(&self, scape: &Roofscape, level: Storey, edge: Edge) -> bool {
        let storeys = |square| self.plan.massing.storeys(square);
        scape.flat.contains(&edge.square) && storeys(edge.square) == level && storeys(edge.beyond()) < level
    }

    fn parapet(&mut self, scape: &Roofscape, level: Storey, edge: Edge) -> Option<f32> {
        let has = |edge| self.has_parapet(scape, level, edge);
        if !has(edge) {
            return None;
        }
        let ends = [edge.side.previous(), edge.side.next()].map(|along| {
            let ahead = edge.square.beside(along);
            if has(ahead.edge(edge.side)) || self.plan.massing.storeys(ahead) > level {
                End::Open
            } else if has(edge.square.edge(along)) || has(ahead.beside(edge.side).edge(along.opposite())) {
                End::Corner
            } else {
                End::Post
            }
        });
        let at = At::edge(level, edge);
        let choice = self.pick(Query { ends: Some(ends), ..Query::new(Kind::Parapet) }, at)?;
        self.put(Placement::new(choice, at, self.edge_frame(level, edge), Owner::Shell));
        Some(choice.member.bounds.max.y)
    }

    /// At the +X end of an edge, if two parapets meet there.
    fn elbow(&mut self, scape: &Roofscape, level: Storey, edge: Edge) {
        let has = |edge| self.has_parapet(scape, level, edge);
        let (side, along) = (edge.side, edge.side.next());
        let bend = if has(edge) && has(edge.square.edge(along)) {
            Bend::Outer
        } else if has(edge.beyond().edge(along)) && has(edge.square.beside(along).edge(side)) {
            Bend::Inner
        } else {
            return;
        };
        let at = At::edge(level, edge);
        if let Some(choice) = self.pick(Query { bend: Some(bend), ..Query::new(Kind::Elbow) }, at) {
            self.put(Placement::new(choice, at, self.frame(level, edge.end(), side), Owner::Shell));
        }
    }
}
