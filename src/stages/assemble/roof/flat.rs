//! Flat roofs: decks, parapets, and the elbows where two parapets meet.

use glam::Vec3;

use super::roofscape::Roofscape;
use crate::input::kit::{Bend, End, Kind, Query};
use crate::stages::assemble::assembler::{Assembler, jetty_side};
use crate::stages::assemble::{GridPlace, Owner, Placement};
use crate::support::grid::{Edge, Square, Storey};
use crate::support::tolerance::PROBE;

impl Assembler<'_, '_> {
    /// Builds every flat roof. Returns the height of the tallest parapet.
    pub(super) fn flat_roofs(&mut self, roofscape: &Roofscape) -> f32 {
        let mut height: f32 = 0.0;
        for &square in &roofscape.flat {
            let level = self.massing.storeys(square);
            self.deck(level, square);
            for edge in square.edges() {
                height = height.max(self.parapet(roofscape, level, edge).unwrap_or(0.0));
                self.elbow(roofscape, level, edge);
            }
            self.jetty_parapets(roofscape, level, square);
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
        if self.massing.is_terrace(level, square) {
            // A body walks onto a terrace, so its deck must be level with the floor indoors.
            let top = choice.member.collision.iter().map(|solid| solid.max.y).fold(0.0, f32::max);
            deck.frame.origin.y = self.size.floor_height(level) - top;
        }
        self.lay_jetty_strip(&deck, level);
        self.lay(deck, level);
    }

    /// Carries the parapets at the ends of a jetty out to its front.
    fn jetty_parapets(&mut self, roofscape: &Roofscape, level: Storey, square: Square) {
        let Some(front) = jetty_side(self.massing, level, square).map(|side| square.edge(side)) else { return };
        for across in [front.side.previous(), front.side.next()].map(|side| square.edge(side)) {
            if self.has_parapet(roofscape, level, front)
                && self.ends_jetty(level, front, across)
                && let Some(choice) = self.pick(Query::new(Kind::Parapet), GridPlace::edge(level, across))
            {
                self.put(self.continued(choice, level, [front, across], self.size.jetty(), Owner::Shell));
            }
        }
    }

    /// Whether an edge of a flat roof at the floor height of `level` has a parapet. A terrace has one on every side that a body
    /// could leave by, unless it has no wall under it: it is then a balcony, with rails.
    pub fn has_parapet(&self, roofscape: &Roofscape, level: Storey, edge: Edge) -> bool {
        let massing = self.massing;
        let is_needed = match massing.is_terrace(level, edge.square) {
            true => !massing.has(level, edge.beyond()) && massing.is_indoors(level - 1, edge.square),
            false => massing.storeys(edge.beyond()) < level || massing.lowest(edge.beyond()) > Some(level),
        };
        roofscape.flat.contains(&edge.square) && massing.storeys(edge.square) == level && is_needed
    }

    /// Places a parapet on an edge that needs one, and returns its height.
    fn parapet(&mut self, roofscape: &Roofscape, level: Storey, edge: Edge) -> Option<f32> {
        let has_parapet = |edge| self.has_parapet(roofscape, level, edge);
        if !has_parapet(edge) {
            return None;
        }
        let ends = [edge.side.previous(), edge.side.next()].map(|along| {
            let ahead = edge.square.beside(along);
            if has_parapet(ahead.edge(edge.side)) || self.massing.storeys(ahead) > level {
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
            let mut frame = self.frame(level, edge.end(), side);
            let jetty = jetty_side(self.massing, level, edge.square).filter(|jetty| [side, along].contains(jetty));
            frame.origin += jetty.map_or(Vec3::ZERO, |jetty| jetty.outward() * self.size.jetty());
            self.put(Placement::new(choice, at, frame, Owner::Shell));
        }
    }
}
