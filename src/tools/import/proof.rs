//! Finishes the houses and the ground together, since the streets must clear the houses as they are really built.

use serde_json::json;

use super::buildings::Building;
use super::clip::Limits;
use super::doors::Surroundings;
use super::draft::Proposal;
use super::fit::Fit;
use super::ground::{self, Ground};
use super::reading::Features;
use crate::input::heightmap::TownArea;
use crate::input::kit::Kit;
use crate::support::fault::{Fault, any_error};
use crate::support::geometry::Extent;
use crate::support::grid::Square;
use crate::support::parallel;
use crate::support::sorted::SortedSet;
use crate::tools::town_plans::Settings;
use crate::tools::town_plans::draft::{Fittings, HouseDraft};
use crate::tools::town_plans::finish::{self, FinishedHouse, Finisher};
use crate::tools::town_plans::placement::{OccupiedGround, OrientedRect};

pub struct Prover<'a> {
    pub features: &'a Features,
    pub kit: &'a Kit,
    pub settings: &'a Settings,
    pub surroundings: &'a Surroundings<'a>,
}

pub struct Finished<'k> {
    /// The house of each proposal, unless it was dropped.
    pub houses: Vec<Option<FinishedHouse>>,
    pub ground: Ground,
    pub finisher: Finisher<'k>,
}

impl<'a> Prover<'a> {
    pub fn finish(&self, fitted: &[(&Building, &Fit)], proposals: &[Proposal]) -> Result<Finished<'a>, Vec<Fault>> {
        let square_size = self.surroundings.square_size;
        let mut drafts = parallel::map(proposals, |proposal| self.first_valid(&proposal.draft));
        let extents = drafts.iter().flat_map(|draft| draft.footprint(square_size)).map(OrientedRect::extent);
        let limits = Limits::around(extents.fold(Extent::around([]), Extent::union));
        let finisher = self.finisher(&limits, &drafts)?;
        loop {
            let mut built = OccupiedGround::default();
            built.add(drafts.iter().flat_map(|draft| draft.standing(square_size)));
            let has_heightmap = self.settings.heightmap.is_some();
            let setting = ground::Setting { limits: &limits, built: &built, house_count: drafts.len(), has_heightmap };
            let ground = ground::lay(&self.features.others, setting);
            let door_wishes =
                |index: usize, site: &_| self.surroundings.door_wishes(fitted[index].0, &drafts[index], site);
            let houses = finisher.finish(&drafts, &ground.streets, door_wishes)?;

            // A house that has lost an arch may now stand on a street. Each round leaves fewer versions, so the rounds end.
            let mut has_changed = false;
            for (draft, house) in drafts.iter_mut().zip(&houses) {
                if let Some(house) =
                    house.as_ref().filter(|house| standing_squares(&house.draft) != standing_squares(draft))
                {
                    let later = draft
                        .plainer
                        .iter()
                        .skip_while(|wings| **wings != house.draft.wings)
                        .skip(1)
                        .cloned()
                        .collect();
                    *draft = HouseDraft { plainer: later, ..house.draft.clone() };
                    has_changed = true;
                }
            }
            if !has_changed {
                return Ok(Finished { houses, ground, finisher });
            }
        }
    }

    fn finisher(&self, limits: &Limits, drafts: &[HouseDraft]) -> Result<Finisher<'a>, Vec<Fault>> {
        let origin = finish::parse(&json!({ "origin": self.features.origin(), "streets": [] }), &mut Vec::new());
        let points = drafts.iter().map(|draft| draft.pose.origin).chain(limits.corners());
        let finisher = Finisher::new(self.kit, self.settings, &TownArea::of(&origin, None).around(points.collect()));
        // The origin is in no file yet, so no fault can point at it.
        let is_in_file = |fault: &Fault| {
            fault.source.as_ref().is_none_or(|at| origin.origins.iter().all(|origin| origin.source.file != at.file))
        };
        finisher.map_err(|faults| {
            faults
                .into_iter()
                .map(|fault| if is_in_file(&fault) { fault } else { Fault { source: None, ..fault } })
                .collect()
        })
    }

    /// A draft without those of its first versions that a plan file would be refused for, such as one with too many wings.
    fn first_valid(&self, draft: &HouseDraft) -> HouseDraft {
        let mut draft = draft.clone();
        while !draft.plainer.is_empty() {
            let mut faults = Vec::new();
            finish::parse(&draft.plan(&Fittings::default(), self.settings.layout), &mut faults);
            if !any_error(&faults) {
                break;
            }
            draft.wings = draft.plainer.remove(0);
        }
        draft
    }
}

fn standing_squares(draft: &HouseDraft) -> SortedSet<Square> {
    draft.wings.iter().filter(|wing| wing.lowest == 0).flat_map(|wing| wing.rect.squares()).collect()
}
