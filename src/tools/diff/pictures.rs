//! A house before and after, from where the change shows most.

use std::path::Path;

use rayon::prelude::*;

use crate::format::cell::CellId;
use crate::pipeline::Bake;
use crate::pipeline::render::{InMemory, Picture, Settings, Source, Stage};
use crate::pipeline::store;
use crate::tools::preview::OnDisk;

const SIZE: [u32; 2] = [560, 420];
/// Enough to tell which view changes most.
const SKETCH: [u32; 2] = [128, 96];
/// From the cellar up.
const STOREYS: std::ops::Range<i32> = -1..3;

/// Where one side of a diff can be drawn from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Side<'a> {
    /// A baked folder.
    Folder(&'a Path),
    /// A bake that is not written.
    Bake(&'a Bake),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Angle {
    Front,
    Back,
    Storey(i32),
}

/// One side's stage.
pub struct Sitter<'a> {
    side: Side<'a>,
    stage: Option<Stage<Box<dyn Source + 'a>>>,
}

impl<'a> Sitter<'a> {
    pub fn new(side: Side<'a>) -> Self {
        let source: Option<Box<dyn Source>> = match side {
            Side::Folder(folder) => OnDisk::open(folder).ok().map(|source| Box::new(source) as _),
            Side::Bake(bake) => Some(Box::new(InMemory::new(bake))),
        };
        Self { side, stage: source.map(Stage::new) }
    }

    /// A checkout of the text files leaves the binaries of whatever was baked last, and those would mislead.
    pub fn can_draw(&self, cell: CellId) -> bool {
        let Side::Folder(folder) = self.side else { return true };
        store::read_index(folder).is_ok_and(|index| index.has_binaries(folder, cell))
    }

    fn draw(&self, house: &str, angle: Angle, size: [u32; 2]) -> Option<Picture> {
        let settings =
            Settings { size: Some(size), azimuth: (angle == Angle::Back).then_some(214.0), ..Settings::default() };
        let storey = if let Angle::Storey(storey) = angle { Some(storey) } else { None };
        self.stage.as_ref()?.house(Some(house), storey, &[], &settings).ok()
    }
}

/// From the front, and from wherever else differs more. A side that is `None` has no picture.
pub fn of_house(house: &str, sides: [Option<&Sitter>; 2]) -> Vec<(Angle, [Option<Picture>; 2])> {
    let both = |angle, size| sides.map(|side| side?.draw(house, angle, size));
    let difference = |angle| match both(angle, SKETCH) {
        [Some(old), Some(new)] => old.difference(&new),
        _ => 0,
    };
    // First and alone, since it loads the cell.
    let front = both(Angle::Front, SIZE);
    let others = STOREYS.rev().map(Angle::Storey).chain([Angle::Back, Angle::Front]);
    let others: Vec<Angle> = others.filter(|_| sides.iter().all(Option::is_some)).collect();
    let most = others.into_par_iter().map(|angle| (difference(angle), angle)).max_by_key(|&(difference, _)| difference);
    let other = most.filter(|&(difference, angle)| difference > 0 && angle != Angle::Front);
    [(Angle::Front, front)].into_iter().chain(other.map(|(_, angle)| (angle, both(angle, SIZE)))).collect()
}
