//! Pops as a table, as JSON and as faults.

use std::fmt;

use serde_json::json;

use crate::runtime::Level;
use crate::stages::encode::LEVEL_NAMES;
use crate::support::fault::{Code, Fault, Place};

/// The most that one house changes at one switch, from any of eight directions, by day or by night.
#[derive(Clone, Debug, PartialEq)]
pub struct Pop {
    pub house: String,
    /// The house's entrance, in world coordinates.
    pub at: [f64; 3],
    /// The finer level, and the coarser.
    pub levels: [Level; 2],
    /// The overlap of the two silhouettes, as intersection over union.
    pub overlap: f32,
    /// How far the house's mean colour moves, in CIE L*a*b*.
    pub color_shift: f32,
}

impl Pop {
    /// The least overlap that a player does not notice.
    const MIN_OVERLAP: f32 = 0.95;
    /// The largest shift in colour that a player does not notice.
    const MAX_SHIFT: f32 = 3.0;

    /// Whether a player would notice the switch.
    pub fn shows(&self) -> bool {
        self.overlap < Self::MIN_OVERLAP || self.color_shift > Self::MAX_SHIFT
    }

    fn level_names(&self) -> [&'static str; 2] {
        self.levels.map(|level| LEVEL_NAMES[level as usize])
    }
}

/// The pops of a town, in order of cell, house and switch. They display as a table, and serialize as a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Pops(pub Vec<Pop>);

impl Pops {
    /// One `pop` fault for each switch that shows, with a place at each house where it does.
    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        Level::ALL.windows(2).filter_map(|levels| {
            let pops: Vec<&Pop> = self.0.iter().filter(|pop| pop.levels == levels && pop.shows()).collect();
            let [finer, coarser] = pops.first()?.level_names();
            let (overlap, shift) = worst(pops.iter().copied());
            let mut flaws = Vec::new();
            if overlap < Pop::MIN_OVERLAP {
                flaws.push(format!("its silhouettes overlap by only {:.1}%", overlap * 100.0));
            }
            if shift > Pop::MAX_SHIFT {
                flaws.push(format!("its mean colour moves by {shift:.1} in CIE Lab"));
            }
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
        for levels in Level::ALL.windows(2) {
            let pops = self.0.iter().filter(|pop| pop.levels == levels);
            let mut line = |pop: &Pop, (overlap, shift): (f32, f32), what: &str| {
                writeln!(f, "{:<12}  {:6.1}%  {shift:6.2}  {what}", pop.level_names().join(" to "), overlap * 100.0)
            };
            for pop in pops.clone() {
                let remark = if pop.shows() { "  (shows)" } else { "" };
                line(pop, (pop.overlap, pop.color_shift), &format!("{:?}{remark}", pop.house))?;
            }
            if let Some(first) = pops.clone().next() {
                line(first, worst(pops), "the worst of each")?;
            }
        }
        Ok(())
    }
}

impl serde::Serialize for Pops {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rounded = |value: f32| (f64::from(value) * 1e4).round() / 1e4;
        serializer.collect_seq(self.0.iter().map(|pop| {
            json!({
                "house": pop.house,
                "levels": pop.level_names(),
                "overlap": rounded(pop.overlap),
                "color_shift": rounded(pop.color_shift),
                "shows": pop.shows(),
            })
        }))
    }
}
