//! Records the ground that houses and steps stand on, and the ground that must stay clear in front of doors and steps.

use glam::DVec2;

use super::door_index::DoorIndex;
use crate::stages::site::Site;
use crate::support::geometry::{BucketGrid, Extent, Polygon};

/// What a piece of ground is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    House,
    /// A door's landing or flight stands there.
    Steps(DoorIndex),
    /// The ground must stay clear, in front of a door or its flight. Two doors may share such ground.
    Clearance(DoorIndex),
    /// A jetty or a raised wing is over the ground. The value is the height of its underside in the world, in metres.
    Overhang(f64),
}

#[derive(Clone, Copy)]
pub struct ClaimId(usize);

#[derive(Default)]
pub struct Claims {
    /// Each claim, with the corners of its outline in the world. A claim that was withdrawn is `None`.
    all: Vec<Option<(Claim, Vec<DVec2>)>>,
    by_place: BucketGrid<ClaimId>,
}

impl Claims {
    /// Claims the ground within an outline, which is in the site's frame.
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

    /// The claims that overlap an outline, which is in the site's frame.
    pub fn on(&self, site: &Site, outline: &Polygon) -> impl Iterator<Item = Claim> {
        let extent = Extent::around(outline.0.iter().map(|&corner| site.to_world(corner)));
        let sides = outline.sides();
        self.by_place.within(extent).filter_map(move |id| {
            let (claim, corners) = self.all[id.0].as_ref()?;
            let claimed = Polygon(corners.iter().map(|&corner| site.to_local(corner)).collect());
            (!claimed.within(&sides).is_empty()).then_some(*claim)
        })
    }
}
