//! How much a house changes on screen when its cell switches level.

use std::fmt;
use std::path::Path;

use glam::{UVec2, Vec3};
use rayon::prelude::*;
use serde_json::json;

use super::stage::{LitPanes, Piece, Source, points, surface};
use super::{InMemory, PreviewError, folder, weather};
use crate::detail::{SCREEN_DEGREES, SCREEN_LINES};
use crate::driver::Bake;
use crate::encode::LEVEL_NAMES;
use crate::fault::{Code, Fault, Place};
use crate::geometry::{Aabb, Plane};
use crate::raster::{self, Bearing, Figure, Lens, Scene};
use crate::runtime::{CellId, Level, World};

const DIRECTIONS: u32 = 8;
/// Degrees: from a rise or a tower, where both walls and roofs show.
const ELEVATION: f64 = 12.0;
/// Noon's sun, and midnight.
const HOURS: [f64; 2] = [12.0, 0.0];
const LEVELS: [Level; 4] = [Level::Lod0, Level::Lod1, Level::Lod2, Level::Far];
/// Metres. From nearer than this a house is so large that one sample for each pixel of the screen is enough.
const LARGE_WITHIN: f32 = 150.0;

/// The most that one house changes at one switch, from any of eight directions, by day or by night.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pop {
    pub house: String,
    /// World coordinates.
    pub at: [f64; 3],
    /// The finer level, and the coarser.
    pub levels: [Level; 2],
    /// Of the two silhouettes: intersection over union.
    pub overlap: f32,
    /// Of the house's mean colour: the distance in CIE L*a*b*.
    pub color_shift: f32,
}

impl Pop {
    /// A smaller overlap shows.
    pub const LEAST_OVERLAP: f32 = 0.95;
    /// So does a larger shift.
    pub const MOST_SHIFT: f32 = 3.0;

    pub fn shows(&self) -> bool {
        self.overlap < Self::LEAST_OVERLAP || self.color_shift > Self::MOST_SHIFT
    }

    fn names(&self) -> [&'static str; 2] {
        self.levels.map(|level| LEVEL_NAMES[level as usize])
    }
}

/// By cell, house and switch. It displays as a table, and serializes as a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Pops(pub Vec<Pop>);

impl Pops {
    /// A `pop` for each switch that shows, at each house where it does.
    pub(crate) fn faults(&self) -> impl Iterator<Item = Fault> {
        LEVELS.windows(2).filter_map(|levels| {
            let pops: Vec<&Pop> = self.0.iter().filter(|pop| pop.levels == levels && pop.shows()).collect();
            let ([finer, coarser], (overlap, shift)) = (pops.first()?.names(), worst(pops.iter().copied()));
            let flaws = [
                (overlap < Pop::LEAST_OVERLAP)
                    .then(|| format!("its silhouettes overlap by only {:.1}%", overlap * 100.0)),
                (shift > Pop::MOST_SHIFT).then(|| format!("its mean colour moves by {shift:.1} in CIE Lab")),
            ];
            let flaws: Vec<String> = flaws.into_iter().flatten().collect();
            let hint = match levels[1] {
                Level::Far => {
                    "a hull is plain walls and slopes; keep `lod2` to those, or let it end farther away".into()
                }
                _ => format!(
                    "give the members `{coarser}` models of their own shape and colour, or let {finer} end farther away"
                ),
            };
            let message = format!("a house changes visibly from {finer} to {coarser}: {}", flaws.join(", and "));
            let places = pops.iter().map(|pop| Place { house: pop.house.clone(), at: pop.at }).collect();
            Some(Fault { places, ..Fault::new(Code::Pop, message, hint) })
        })
    }
}

/// The least overlap, and the largest shift.
fn worst<'p>(pops: impl Iterator<Item = &'p Pop>) -> (f32, f32) {
    pops.fold((1.0, 0.0), |(overlap, shift), pop| (overlap.min(pop.overlap), shift.max(pop.color_shift)))
}

impl fmt::Display for Pops {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "switch        overlap  colour  house")?;
        for levels in LEVELS.windows(2) {
            let pops = self.0.iter().filter(|pop| pop.levels == levels);
            let mut line = |pop: &Pop, (overlap, shift): (f32, f32), what: &str| {
                writeln!(f, "{:<12}  {:6.1}%  {shift:6.2}  {what}", pop.names().join(" to "), overlap * 100.0)
            };
            for pop in pops.clone() {
                let remark = if pop.shows() { "  (shows)" } else { "" };
                line(pop, (pop.overlap, pop.color_shift), &format!("{:?}{remark}", pop.house))?;
            }
            pops.clone().next().map_or(Ok(()), |first| line(first, worst(pops), "the worst of each"))?;
        }
        Ok(())
    }
}

impl serde::Serialize for Pops {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rounded = |value: f32| (f64::from(value) * 1e4).round() / 1e4;
        serializer.collect_seq(self.0.iter().map(|pop| {
            let (overlap, shift) = (rounded(pop.overlap), rounded(pop.color_shift));
            json!({ "house": pop.house, "levels": pop.names(), "overlap": overlap, "color_shift": shift, "shows": pop.shows() })
        }))
    }
}

/// Draws each house of a baked folder alone, on both sides of each switch and from that switch's distance.
pub fn pops(folder: &Path) -> Result<Pops, PreviewError> {
    let source = folder::OnDisk::open(folder)?;
    measure(&source, source.distances())
}

impl Bake {
    pub(crate) fn pops(&self) -> Result<Pops, PreviewError> {
        measure(&InMemory::new(self), self.options.distances.levels)
    }
}

fn measure(source: &impl Source, distances: [f32; 3]) -> Result<Pops, PreviewError> {
    let mut pops = Vec::new();
    for (cell, _) in source.cells() {
        let mut world = World::new();
        source.load_rooms(&mut world, cell)?;
        let levels = LEVELS.iter().map(|&level| source.pieces(cell, level)).collect::<Result<Vec<_>, _>>()?;
        let levels: Vec<&[Piece]> = levels.iter().map(|pieces| &**pieces).collect();
        let switches = (0..world.houses().count()).flat_map(|house| (0..3).map(move |switch| (house, switch)));
        let of = |(house, switch): (usize, usize)| of_house(&world, cell, house, &levels, switch, distances[switch]);
        pops.extend(switches.collect::<Vec<_>>().into_par_iter().filter_map(of).collect::<Vec<_>>());
    }
    Ok(Pops(pops))
}

fn of_house(
    world: &World,
    cell: CellId,
    index: usize,
    levels: &[&[Piece]],
    switch: usize,
    distance: f32,
) -> Option<Pop> {
    let house = world.houses().nth(index)?;
    let ground = Plane::through((house.origin() - cell.origin()).as_vec3(), Vec3::Y);
    let (mut overlap, mut color_shift) = (1.0f32, 0.0f32);
    for hour in HOURS {
        let lit = LitPanes::new(world, cell, hour);
        let sides = [switch, switch + 1].map(|level| {
            let mut meshes: Vec<_> = levels[level].iter().flat_map(|own| lit.split(own, |own| own == index)).collect();
            meshes.iter_mut().for_each(|(mesh, _)| mesh.clip(ground));
            meshes
        });
        let bounds = Aabb::around(sides.iter().flatten().flat_map(|(mesh, _)| points(mesh)));
        let lenses: Vec<Lens> = (0..DIRECTIONS).map(|turn| lens(bounds, turn, distance)).collect();
        let sky = weather::outdoors(hour, Bearing::default(), f32::INFINITY);
        let [finer, coarser]: [Vec<Figure>; 2] = sides.map(|meshes| {
            let scene = Scene { subject: bounds, ..Scene::new(meshes.into_iter().map(surface).collect(), sky) };
            raster::figures(&scene, &lenses)
        });
        for (finer, coarser) in finer.iter().zip(&coarser) {
            overlap = overlap.min(finer.overlap(coarser));
            color_shift = color_shift.max(raster::lab(finer.mean_color()).distance(raster::lab(coarser.mean_color())));
        }
    }
    let levels = [LEVELS[switch], LEVELS[switch + 1]];
    Some(Pop { house: house.name().into(), at: house.entrance().into(), levels, overlap, color_shift })
}

fn lens(house: Aabb, turn: u32, distance: f32) -> Lens {
    let toward = Bearing { azimuth: f64::from(turn * 360 / DIRECTIONS), elevation: ELEVATION }.direction();
    // Never from inside it.
    let eye = house.center() + toward * distance.max(house.size().length());
    let lines = if distance < LARGE_WITHIN { SCREEN_LINES / 3 } else { SCREEN_LINES };
    Lens::perspective(eye, -toward, SCREEN_DEGREES, UVec2::splat(lines)).cropped(&house.corners())
}
