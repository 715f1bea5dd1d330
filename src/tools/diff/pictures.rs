//! Pictures of a house before and after a change, from the viewpoint where the change shows most.

use std::path::Path;

use crate::format::cell::CellId;
use crate::pipeline::render::{InMemory, Picture, Settings, TownRenderer, TownSource};
use crate::pipeline::{Bake, store};
use crate::support::parallel;
use crate::tools::preview::OnDisk;

/// The size of a picture on the page, in pixels.
const SIZE: [u32; 2] = [560, 420];
/// The size of the small renders that are compared to find the viewpoint that changes most, in pixels.
const THUMBNAIL_SIZE: [u32; 2] = [128, 96];
/// The storeys whose cutaways are tried, from the cellar up.
const STOREYS: std::ops::Range<i32> = -1..3;
/// The camera's azimuth for the view from the back, in degrees.
const BACK_AZIMUTH: f64 = 214.0;

/// Where one side of a diff can be drawn from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Side<'a> {
    /// A baked folder.
    Folder(&'a Path),
    /// A bake that is not written.
    Bake(&'a Bake),
}

/// Where a house is seen from. `Storey` looks down into a cutaway.
#[derive(Clone, Copy, PartialEq)]
pub enum Viewpoint {
    Front,
    Back,
    Storey(i32),
}

/// Draws the houses of one side of a diff.
pub struct SideRenderer<'a> {
    side: Side<'a>,
    /// The renderer, or `None` if the side's folder cannot be opened.
    renderer: Option<TownRenderer<Box<dyn TownSource + 'a>>>,
}

impl<'a> SideRenderer<'a> {
    pub fn new(side: Side<'a>) -> Self {
        let source: Option<Box<dyn TownSource>> = match side {
            Side::Folder(folder) => OnDisk::open(folder).ok().map(|source| Box::new(source) as _),
            Side::Bake(bake) => Some(Box::new(InMemory::new(bake))),
        };
        Self { side, renderer: source.map(TownRenderer::new) }
    }

    /// Whether this side has the cell's binaries. A checkout of the text files leaves the binaries of whatever was
    /// baked last, and a picture of those would mislead.
    pub fn can_draw(&self, cell: CellId) -> bool {
        let Side::Folder(folder) = self.side else { return true };
        store::read_world(folder).is_ok_and(|world| world.has_binaries(folder, cell))
    }

    fn draw(&self, house: &str, viewpoint: Viewpoint, size: [u32; 2]) -> Option<Picture> {
        let settings = Settings {
            size: Some(size),
            azimuth: (viewpoint == Viewpoint::Back).then_some(BACK_AZIMUTH),
            ..Settings::default()
        };
        let storey = if let Viewpoint::Storey(storey) = viewpoint { Some(storey) } else { None };
        self.renderer.as_ref()?.house(Some(house), storey, &[], &settings).ok()
    }
}

/// Draws both sides of a house from the front, and also from the viewpoint that differs most, if that is another.
/// A side that is `None` has no picture.
pub fn of_house(house: &str, sides: [Option<&SideRenderer>; 2]) -> Vec<(Viewpoint, [Option<Picture>; 2])> {
    let both = |viewpoint, size| sides.map(|side| side?.draw(house, viewpoint, size));
    let difference = |viewpoint| match both(viewpoint, THUMBNAIL_SIZE) {
        [Some(old), Some(new)] => old.difference(&new),
        _ => 0,
    };
    // The front is drawn before the parallel renders start, since the first render loads the cell.
    let mut pictures = vec![(Viewpoint::Front, both(Viewpoint::Front, SIZE))];
    if sides.iter().all(Option::is_some) {
        // The front comes last, so that it wins a tie.
        let candidates: Vec<Viewpoint> =
            STOREYS.rev().map(Viewpoint::Storey).chain([Viewpoint::Back, Viewpoint::Front]).collect();
        let differences = parallel::map(candidates, |viewpoint| (difference(viewpoint), viewpoint)).into_iter();
        if let Some((largest, viewpoint)) = differences.max_by_key(|&(difference, _)| difference)
            && largest > 0
            && viewpoint != Viewpoint::Front
        {
            pictures.push((viewpoint, both(viewpoint, SIZE)));
        }
    }
    pictures
}
