//! Floor plans, as SVG. They are drawn in whole numbers with few elements, since a page may hold thousands.

use std::fmt::{self, Display, Formatter, Write};

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::exhibits::Exhibitor;
use super::html::Text;
use super::page::Page;
use crate::pipeline::House;
use crate::stages::layout::{Boundary, Floor, Layout, Stair, Swing};
use crate::support::fault::count;
use crate::support::grid::{self, Edge, Storey};

/// Of the drawing, in a square.
const UNITS: f32 = 20.0;
/// Pixels for each of those.
const SCALE: f32 = 1.5;
const MARGIN: i32 = 11;
/// Bytes of all the houses' plans: some thousands of houses.
const MOST_BYTES: usize = 4 << 20;
/// Houses that are drawn before the room that is left is looked at.
const AT_ONCE: usize = 128;

/// The data of one `path` element. It is given points in squares.
#[derive(Default)]
struct Path(String);

fn units(squares: Vec2) -> IVec2 {
    (squares * UNITS).round().as_ivec2()
}

impl Path {
    fn add(&mut self, commands: fmt::Arguments) {
        // A string takes any write.
        let _ = self.0.write_fmt(commands);
    }

    fn line(&mut self, from: Vec2, to: Vec2) {
        let (from, by) = (units(from), units(to) - units(from));
        match by {
            IVec2 { x, y: 0 } => self.add(format_args!("M{} {}h{x}", from.x, from.y)),
            IVec2 { x: 0, y } => self.add(format_args!("M{} {}v{y}", from.x, from.y)),
            IVec2 { x, y } => self.add(format_args!("M{} {}l{x} {y}", from.x, from.y)),
        }
    }

    /// The middle `share` of an edge.
    fn along(&mut self, edge: Edge, share: f32) {
        let half = edge.side.next().direction() * share / 2.0;
        self.line(edge.middle() - half, edge.middle() + half);
    }

    /// Its sides run along the axes.
    fn ring(&mut self, corners: &[Vec2]) {
        let Some(first) = corners.first().map(|&corner| units(corner)) else { return };
        self.add(format_args!("M{} {}", first.x, first.y));
        for by in corners.windows(2).map(|pair| units(pair[1] - pair[0])) {
            self.add(format_args!("{}{}", if by.y == 0 { 'h' } else { 'v' }, by.x + by.y));
        }
        self.add(format_args!("z"));
    }

    /// The open leaf, and the arc that it sweeps.
    fn leaf(&mut self, edge: Edge, Swing { into, hinge, .. }: Swing) {
        let (open, shut) = (into.middle() - edge.middle(), -hinge.direction() / 2.0);
        let hinge = edge.middle() - shut / 2.0;
        self.line(hinge, hinge + open);
        let (radius, by, sweep) = (UNITS / 2.0, units(shut - open), u8::from(open.perp_dot(shut) > 0.0));
        self.add(format_args!("a{radius} {radius} 0 0 {sweep} {} {}", by.x, by.y));
    }

    /// Treads, and an arrow that points up the flight.
    fn stair(&mut self, stair: &Stair) {
        let (up, across) = (stair.climbs.direction(), stair.hall.direction());
        let (foot, head) = (stair.foot.middle(), stair.head().middle());
        for tread in (0..=4 * (stair.run - 1)).map(|tread| foot + up * tread as f32 / 4.0) {
            self.line(tread - across * 0.35, tread + across * 0.35);
        }
        let tip = head + up * 0.3;
        self.line(foot, tip);
        [across, -across].into_iter().for_each(|side| self.line(tip, tip + (side - up) * 0.2));
    }
}

pub fn storey_name(storey: Storey) -> String {
    match storey {
        ..0 => "cellar".into(),
        0 => "ground floor".into(),
        1.. => format!("storey {storey}"),
    }
}

/// The paths of a floor, each with its class in the style sheet.
fn paths(layout: &Layout, storey: Storey, floor: &Floor) -> [(&'static str, Path); 5] {
    let [mut rooms, mut halls, mut gaps, mut windows, mut lines] = <[Path; 5]>::default();
    for room in layout.rooms.iter().filter(|room| room.storey == storey) {
        let path = if room.kind.is_way() { &mut halls } else { &mut rooms };
        grid::outline(&room.squares).iter().for_each(|ring| path.ring(ring));
    }
    // An edge between two rooms is drawn from one of them.
    let edges = floor.squares().flat_map(|(square, _)| square.edges());
    for edge in edges.filter(|edge| edge.shared() == *edge || floor.room(edge.beyond()).is_none()) {
        match floor.boundary(edge) {
            Some(Boundary::Window) => windows.along(edge, 0.5),
            Some(Boundary::Passage) => gaps.along(edge, 0.7),
            Some(Boundary::Door(swing)) => {
                gaps.along(edge, 0.5);
                lines.leaf(edge, swing);
            }
            Some(Boundary::Wall) | None => {}
        }
    }
    layout.stairs.iter().filter(|stair| stair.serves(storey)).for_each(|stair| lines.stair(stair));
    [("r", rooms), ("h", halls), ("g", gaps), ("o", windows), ("l", lines)]
}

/// In the plan's own axes, with a mark at each of `marks`, which are in squares.
pub fn svg(house: &House, layout: &Layout, storey: Storey, marks: &[Vec2]) -> impl Display {
    fmt::from_fn(move |f| {
        let [low, high] = house.site.plan.massing.bounds.corners().map(units);
        let (corner, size) = (low - MARGIN, high - low + 2 * MARGIN);
        let width = (size.x as f32 * SCALE).round();
        write!(
            f,
            "<svg class=\"plan\" viewBox=\"{} {} {} {}\" width=\"{width}\">",
            corner.x, corner.y, size.x, size.y
        )?;
        let paths = layout.floors.get(&storey).into_iter().flat_map(|floor| paths(layout, storey, floor));
        for (class, Path(data)) in paths.filter(|(_, path)| !path.0.is_empty()) {
            write!(f, "<path class=\"{class}\" d=\"{data}\"/>")?;
        }
        for mark in marks.iter().map(|&mark| units(mark)) {
            write!(f, "<circle cx=\"{}\" cy=\"{}\" r=\"4\"/>", mark.x, mark.y)?;
        }
        write!(f, "</svg>")
    })
}

impl Exhibitor<'_> {
    /// A card for each house by name, for as many as the page has room for.
    pub fn floor_plans(&self) -> Vec<String> {
        let card = |(index, (name, house)): (usize, (&&str, &&House))| {
            let layout = house.layout();
            let floors = fmt::from_fn(|f| {
                layout.floors.keys().try_for_each(|&storey| {
                    write!(
                        f,
                        "<figure>{}<figcaption>{}</figcaption></figure>",
                        svg(house, &layout, storey, &[]),
                        storey_name(storey)
                    )
                })
            });
            let (name, rooms) = (Text(name), count(layout.rooms.len(), "room"));
            format!("<div class=\"house\" id=\"house-{index}\"><h3>{name} <small>{rooms}</small></h3>{floors}</div>")
        };
        let mut bytes = 0;
        let fits = |card: &String| {
            bytes += card.len();
            bytes <= MOST_BYTES
        };
        let houses: Vec<_> = self.houses.iter().enumerate().collect();
        let cards = houses.chunks(AT_ONCE).flat_map(|some| some.par_iter().copied().map(card).collect::<Vec<_>>());
        cards.take_while(fits).collect()
    }
}

impl Page<'_> {
    pub fn write_floor_plans(&self, f: &mut Formatter) -> fmt::Result {
        let cards: Vec<&String> = self.exhibits.houses.values().filter_map(|house| house.card.as_ref()).collect();
        writeln!(f, "<section id=\"plans\">\n<h2>Floor plans</h2>")?;
        write!(
            f,
            "<p class=\"aside\">In each plan's own axes. Halls are darker, windows are blue, and arrows point upstairs."
        )?;
        if cards.len() < self.exhibits.house_count {
            write!(
                f,
                " These are the first {} of {} houses; bake fewer plans to see others.",
                cards.len(),
                self.exhibits.house_count
            )?;
        }
        writeln!(f, "</p>\n<div class=\"houses\">")?;
        cards.iter().try_for_each(|card| writeln!(f, "{card}"))?;
        writeln!(f, "</div>\n</section>")
    }
}
