//! The ground that houses, steps and the ways before doors have taken.

use glam::DVec2;

use super::streets::DoorIndex;
use crate::stages::site::Site;
use crate::support::geometry::{Buckets, Extent, Polygon};

#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    House,
    Masonry(DoorIndex),
    /// Before a door or a flight. Two may share it.
    Way(DoorIndex),
}

#[derive(Clone, Copy)]
pub struct ClaimId(usize);

#[derive(Default)]
pub struct Claims {
    /// With their corners in the world. `None` for one that was withdrawn.
    all: Vec<Option<(Claim, Vec<DVec2>)>>,
    by_place: Buckets<ClaimId>,
}

impl Claims {
    pub fn add(&mut self, site: &Site, claim: Claim, outline: &Polygon) -> ClaimId {
        let id = ClaimId(self.all.len());
        let corners: Vec<DVec2> = outline.0.iter().map(|&corner| site.to_world(corner)).collect();
        self.by_place.add(Extent::around(corners.iter().copied()), id);
        self.all.push(Some((claim, corners)));
        id
    }

    pub fn withdraw(&mut self, id: ClaimId) {
        self.all[id.0] = None;
    }

    /// Those that share ground with an outline in the site's frame.
    pub fn on(&self, site: &Site, outline: &Polygon) -> impl Iterator<Item = Claim> {
        let near = Extent::around(outline.0.iter().map(|&corner| site.to_world(corner)));
        let sides = outline.sides();
        self.by_place.within(near).filter_map(move |id| {
            let (claim, corners) = self.all[id.0].as_ref()?;
            let seen = Polygon(corners.iter().map(|&corner| site.to_local(corner)).collect());
            (!seen.within(&sides).is_empty()).then_some(*claim)
        })
    }
}
