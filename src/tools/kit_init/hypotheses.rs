//! Lists the ways to read a kit, drafts it in each, and ranks them by how much of the kit they use.

use glam::{Mat3, Vec3};

use super::drafter::Drafter;
use super::furniture;
use super::grid::{self, Grid, ScaleBasis};
use super::hints::Hints;
use super::numbers::number;
use super::scan::Model;
use super::words::Keyword;
use crate::input::kit::{Kind, Materials, UpAxis};
use crate::support::parallel;
use crate::support::sorted::{SortedSet, StableSort};

/// The groups of kinds that make a house. A reading that finds one more of these is better, whatever else it uses.
const MAIN_KINDS: [&[Kind]; 7] = [
    &[Kind::Wall],
    &[Kind::Window],
    &[Kind::Doorway, Kind::Passage],
    &[Kind::Leaf],
    &[Kind::Slab],
    &[Kind::Stair],
    &[Kind::Slope, Kind::Roof],
];
/// What finding one of the [`MAIN_KINDS`] is worth, in models.
const MAIN_KIND_SCORE: f32 = 6.0;
/// The largest square that is believed, in metres. A reading with a larger one gets half its score.
const MAX_LIKELY_SQUARE: f32 = 6.5;
/// A guess is sure if every other gets less than this share of its score.
const SURE_SHARE: f32 = 0.6;
/// A guess is likely if every other gets less than this share of its score.
const LIKELY_SHARE: f32 = 0.9;

/// One way to read a kit's models.
#[derive(Clone, Copy)]
pub struct Hypothesis {
    pub up: UpAxis,
    pub grid: Grid,
    /// How much of the kit a draft then uses.
    pub score: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sureness {
    Given,
    Sure,
    Likely,
    Unsure,
}

words!(Sureness { Given = "given", Sure = "sure", Likely = "likely", Unsure = "unsure" });

/// Something that a draft had to guess, for the user to check.
#[derive(Debug)]
#[non_exhaustive]
pub struct Guess {
    pub what: String,
    pub sureness: Sureness,
    /// What the guess rests on, or what else it could be.
    pub why: String,
    /// The flag that overrides the guess.
    pub flag: &'static str,
}

/// The hypotheses, with the best first. There is always one.
pub fn ranked(models: &[Model], materials: &Materials, hints: &Hints) -> Vec<Hypothesis> {
    let usual = Hypothesis { up: hints.up.unwrap_or_default(), grid: grid::usual(hints), score: 0.0 };
    if furniture::is_furniture_set(models) {
        let scale = Vec3::splat(
            hints.scale.unwrap_or_else(|| furniture::life_size_scale(&transformed(models, usual.up.to_y()))),
        );
        return vec![Hypothesis { grid: Grid { scale, ..usual.grid }, ..usual }];
    }
    let mut all = Vec::new();
    for up in hints.up.map_or(vec![UpAxis::Y, UpAxis::Z], |up| vec![up]) {
        all.extend(grid::guesses(&transformed(models, up.to_y()), hints).into_iter().map(|grid| Hypothesis {
            up,
            grid,
            score: 0.0,
        }));
    }
    let mut all = parallel::map(all, |hypothesis| {
        let models = hypothesis.apply(models);
        Hypothesis { score: score(&hypothesis.draft(&models, materials, hints)), ..hypothesis }
    });
    all.retain(|hypothesis| hypothesis.score > 0.0);
    all.stable_sort_by(|a, b| b.score.total_cmp(&a.score));
    if all.is_empty() { vec![usual] } else { all }
}

fn transformed(models: &[Model], by: Mat3) -> Vec<Model> {
    models.iter().map(|model| model.transformed(by)).collect()
}

/// The score of a draft, which is 0 if it has no wall.
pub fn score(drafter: &Drafter) -> f32 {
    let structure = || drafter.entries.iter().filter(|entry| entry.kind.needs_grid() && !entry.is_improvised);
    let has = |kinds: &&[Kind]| structure().any(|entry| kinds.contains(&entry.kind));
    let models: SortedSet<String> = structure().flat_map(|entry| &entry.parts).map(|part| part.model.label()).collect();
    let score = models.len() as f32 + MAIN_KIND_SCORE * MAIN_KINDS.into_iter().filter(has).count() as f32;
    let has_wall = structure().any(|entry| entry.kind.is_wall());
    f32::from(has_wall) * score * if drafter.grid.square > MAX_LIKELY_SQUARE { 0.5 } else { 1.0 }
}

/// Whether a kit has models that are named as a door and as a stair, and its draft uses none of them.
fn has_lost_door_and_stair(drafter: &Drafter) -> bool {
    let is_lost = |words: &[Keyword], kinds: &[Kind]| {
        let is_named = |model: &Model| model.words.has_any(words);
        drafter.models.iter().any(is_named)
            && !drafter
                .entries
                .iter()
                .any(|entry| kinds.contains(&entry.kind) && entry.parts.iter().any(|part| is_named(part.model)))
    };
    is_lost(&[Keyword::Door, Keyword::Doorway], &[Kind::Doorway, Kind::Passage])
        && is_lost(&[Keyword::Stair], &[Kind::Stair, Kind::TurningStair])
}

impl Hypothesis {
    /// The models, stood upright and scaled.
    pub fn apply(&self, models: &[Model]) -> Vec<Model> {
        transformed(models, Mat3::from_diagonal(self.grid.scale) * self.up.to_y())
    }

    /// Runs every recogniser on `models`, to which this hypothesis has been applied.
    pub fn draft<'m>(&self, models: &'m [Model], materials: &'m Materials, hints: &'m Hints) -> Drafter<'m> {
        let mut drafter = Drafter::new(models, materials, hints, self.grid, self.up);
        if furniture::is_furniture_set(models) {
            drafter.draft_furniture(1.0);
            return drafter;
        }
        // Floors come first, since partitions stop under them. Walls come before all that is fitted to them.
        drafter.draft_floors();
        drafter.draft_walls();
        // Furniture comes before decorations, or a table lamp would be taken for a lantern and hung by the door.
        drafter.draft_furniture(furniture::life_size_scale(models));
        drafter.draft_stairs();
        drafter.draft_roofs();
        drafter.draft_fittings();
        drafter.draft_decorations();
        drafter.draft_outdoors();
        drafter
    }

    /// The warning that an earlier draft's grid is kept for the sake of edited members, though this one is better.
    pub fn passed_over(&self) -> Guess {
        let Grid { square, storey, scale, .. } = self.grid;
        let why = format!(
            "your edited members are measured in it, but --up {} --square {square} --storey {storey} --scale {} suits the models better",
            self.up, scale.x
        );
        Guess {
            what: "the earlier draft's grid should stay".into(),
            sureness: Sureness::Unsure,
            why,
            flag: "those flags",
        }
    }

    /// How sure this hypothesis is of the up axis, the grid and the scale, given `all` that were tried and its own draft.
    pub fn guesses(&self, all: &[Self], drafter: &Drafter) -> Vec<Guess> {
        let hints = drafter.hints;
        let Grid { square, storey, scale, scale_basis, .. } = self.grid;
        let against = |is_given: bool, is_rival: &dyn Fn(&&Self) -> bool, describe: &dyn Fn(&Self) -> String| {
            let rival = all.iter().find(is_rival).map(|rival| (rival, rival.score / self.score));
            match rival {
                _ if is_given => (Sureness::Given, String::new()),
                _ if self.score == 0.0 => (Sureness::Unsure, "there is no wall to measure".into()),
                None => (Sureness::Sure, "nothing else gives walls".into()),
                Some((rival, share)) => {
                    let sureness = [(SURE_SHARE, Sureness::Sure), (LIKELY_SHARE, Sureness::Likely)]
                        .into_iter()
                        .find(|(limit, _)| share < *limit);
                    (
                        sureness.map_or(Sureness::Unsure, |(_, sureness)| sureness),
                        format!("{} would use {:.0}% as much of the kit", describe(rival), 100.0 * share),
                    )
                }
            }
        };
        let modelled = |grid: Grid| Vec3::new(grid.square, grid.storey, 0.0) / grid.scale;
        let is_other_family = |other: &&Self| {
            other.up == self.up
                && modelled(other.grid).distance(modelled(self.grid)) > 0.1 * modelled(self.grid).length()
        };
        let as_modelled = |other: &Self| {
            format!("walls of {:.3} x {:.3}, as modelled,", modelled(other.grid).x, modelled(other.grid).y)
        };
        let of_scale = match scale_basis {
            ScaleBasis::Given => (Sureness::Given, ""),
            ScaleBasis::Unit => (Sureness::Sure, "the doors are then life size"),
            ScaleBasis::Doors => (Sureness::Likely, "it gives the smallest round square whose doors suit a body"),
            ScaleBasis::Storey => (Sureness::Unsure, "there is no door to measure"),
        };
        let guess = |what: String, flag, (sureness, why): (Sureness, String)| Guess { what, sureness, why, flag };
        let of_up = if hints.up.is_none() && has_lost_door_and_stair(drafter) {
            (Sureness::Unsure, "neither the doorway nor the stair fits, so the models may have another axis up".into())
        } else {
            against(hints.up.is_some(), &|other| other.up != self.up, &|other| {
                format!("{} up", other.up.to_string().to_uppercase())
            })
        };
        vec![
            guess(format!("{} is up", self.up.to_string().to_uppercase()), "--up", of_up),
            guess(
                format!("the walls are {square} x {storey} m"),
                "--square and --storey",
                against(hints.square.or(hints.storey).is_some(), &is_other_family, &as_modelled),
            ),
            guess(format!("the scale is {}", number(scale.x)), "--scale", (of_scale.0, of_scale.1.into())),
        ]
    }
}
