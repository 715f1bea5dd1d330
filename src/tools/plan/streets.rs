//! The streets: a square, main roads that leave it, crooked rings round it, and lanes from each ring to the next.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::tools::town_plans::plots::{Plot, nearest_on};
use crate::tools::town_plans::sketch::Dice;

/// Between two lanes, in the depths of a block.
const BLOCK_LENGTH: f64 = 1.6;
/// A main road's width, in a lane's.
const MAIN_WIDTH: f64 = 1.4;
/// Houses follow the main roads out: one seems this much nearer to the square.
const RIBBON: f64 = 0.85;

const NAMES: [&str; 40] = [
    "Mill", "Bridge", "Castle", "Well", "Orchard", "Chapel", "Brook", "Forge", "Barley", "Elm", "Tanner", "Cooper",
    "Weaver", "Dyer", "Mason", "Potter", "Ash", "Willow", "Hazel", "Rowan", "Fox", "Swan", "Heron", "Lark", "Salt",
    "Wool", "Corn", "Hay", "Bell", "Candle", "Kiln", "Quarry", "Meadow", "Marsh", "Ferry", "Cross", "Oak", "Thorn",
    "Pond", "Flax",
];
const ENDINGS: [&str; 7] = ["Street", "Lane", "Row", "Walk", "Way", "Passage", "Rise"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    /// A side of the square, with houses only on its left.
    Square,
    Main,
    Lane,
}

/// A straight part of a street.
pub struct Stretch {
    pub street: String,
    pub rank: Rank,
    pub ends: [DVec2; 2],
    pub width: f64,
    pub dice: Dice,
}

impl Stretch {
    pub fn plot(&self) -> Plot {
        Plot::strip(self.ends[0], self.ends[1], self.width)
    }

    /// Those with the least are built on first.
    fn remoteness(&self) -> f64 {
        let favour = match self.rank {
            Rank::Square => 0.0,
            Rank::Main => RIBBON,
            Rank::Lane => self.dice.between("favour", 0.95, 1.1),
        };
        self.ends[0].midpoint(self.ends[1]).length() * favour
    }
}

/// All in metres.
#[derive(Clone, Copy)]
pub struct Web {
    pub dice: Dice,
    pub square_radius: f64,
    /// From one ring to the next.
    pub block: f64,
    pub lane: f64,
}

/// For each gap between two main roads, its corners from the one up to the other.
type Ring = Vec<Vec<DVec2>>;

impl Web {
    /// Out to so many rings, in the order that they are built on.
    pub fn stretches(self, rings: usize) -> Vec<Stretch> {
        let (mut stretches, mut names) = (Vec::new(), (0..).map(|index| self.name(index)));
        let mut name = || names.next().unwrap_or_default();
        let all: Vec<Ring> = (0..=rings).map(|ring| self.ring(ring)).collect();
        for (ring, sectors) in all.iter().enumerate() {
            for (sector, corners) in sectors.iter().enumerate() {
                let mut add = |street: String, rank, ends| {
                    let width = self.lane * if rank == Rank::Main { MAIN_WIDTH } else { 1.0 };
                    stretches.push(Stretch { street, rank, ends, width, dice: self.dice.and(stretches.len()) });
                };
                let (street, rank) =
                    if ring == 0 { ("Market Square".into(), Rank::Square) } else { (name(), Rank::Lane) };
                corners.array_windows().for_each(|&ends| add(street.clone(), rank, ends));
                let Some(outer) = all.get(ring + 1).map(|outer| &outer[sector]) else { continue };
                add(format!("{} Road", NAMES[sector]), Rank::Main, [corners[0], outer[0]]);
                for &corner in &corners[1..corners.len() - 1] {
                    add(name(), Rank::Lane, [corner, nearest(outer, corner)]);
                }
            }
        }
        stretches.sort_by_cached_key(|stretch| stretch.remoteness().to_bits());
        stretches
    }

    fn name(self, index: usize) -> String {
        let (first, round) = (index + self.dice.index("names", NAMES.len()), index / NAMES.len());
        let name = format!("{} {}", NAMES[first % NAMES.len()], ENDINGS[(index % NAMES.len() + round) % ENDINGS.len()]);
        match round / ENDINGS.len() {
            0 => name,
            ward => format!("Ward {ward}, {name}"),
        }
    }

    fn ring(self, ring: usize) -> Ring {
        let (mains, dice) = (4 + self.dice.index("mains", 2), self.dice.named("ring").and(ring));
        let radius = self.square_radius + self.block * ring as f64;
        // A main road sways from side to side on its way out.
        let main = |road: usize| {
            let own = self.dice.named("main").and(road % mains);
            let sway =
                libm::sin(ring as f64 * 0.7 + TAU * own.share("phase")) * 0.35 * self.block / (radius + self.block);
            TAU * (self.dice.share("north") + (road as f64 + own.between("bearing", -0.12, 0.12)) / mains as f64) + sway
        };
        let corner = |angle: f64, dice: Dice| {
            let wave = |count: f64, name| libm::sin(count * angle + TAU * self.dice.share(name));
            let out = radius * (1.0 + 0.09 * wave(2.0, "oval") + 0.05 * wave(3.0, "lobes"));
            let (sin, cos) = libm::sincos(angle);
            DVec2::new(cos, sin) * (out + self.block * dice.between("out", -0.09, 0.09))
        };
        let sector = |road: usize| {
            let (from, to) = (main(road), main(road + 1));
            let parts = ((to - from) * radius / (self.block * BLOCK_LENGTH)).round().max(1.0) as usize;
            let between = (1..parts).map(|part| {
                let dice = dice.and(road).and(part);
                corner(from + (to - from) * (part as f64 + dice.between("along", -0.22, 0.22)) / parts as f64, dice)
            });
            let [first, last] = [road, road + 1].map(|road| corner(main(road % mains), dice.and(road % mains)));
            [first].into_iter().chain(between).chain([last]).collect()
        };
        (0..mains).map(sector).collect()
    }
}

fn nearest(line: &[DVec2], point: DVec2) -> DVec2 {
    let feet = line.array_windows().map(|&ends| nearest_on(ends, point));
    feet.min_by_key(|foot| foot.distance(point).to_bits()).unwrap_or(point)
}
