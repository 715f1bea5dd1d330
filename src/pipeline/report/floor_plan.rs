//! The floor plan of one storey, as SVG. It uses whole numbers and few elements, since a page may hold thousands.

use std::fmt::{self, Write};

use glam::{IVec2, Vec2};
use maud::{Markup, html};

use super::html::view_box;
use crate::input::plan::StairShape;
use crate::pipeline::House;
use crate::stages::layout::{Boundary, Floor, Layout, Stair, Swing};
use crate::support::grid::{self, Edge, Storey};

/// The side of a grid square, in the drawing's units.
const UNITS_PER_SQUARE: f32 = 20.0;
const PIXELS_PER_UNIT: f32 = 1.5;
/// The space round the house, in the drawing's units.
const MARGIN: i32 = 11;

// The sizes of the symbols, in squares.
const WINDOW_WIDTH: f32 = 0.5;
const DOOR_WIDTH: f32 = 0.5;
const PASSAGE_WIDTH: f32 = 0.7;
const HALF_TREAD_WIDTH: f32 = 0.35;
const ARROW_OVERSHOOT: f32 = 0.3;
const ARROWHEAD_SIZE: f32 = 0.2;

/// The `d` attribute of one `path` element. Its methods take points in squares.
#[derive(Default)]
struct PathData(String);

fn to_units(squares: Vec2) -> IVec2 {
    (squares * UNITS_PER_SQUARE).round().as_ivec2()
}

impl PathData {
    fn add(&mut self, commands: fmt::Arguments) {
        self.0.write_fmt(commands).expect("writing to a string cannot fail");
    }

    fn line(&mut self, from: Vec2, to: Vec2) {
        let start = to_units(from);
        match to_units(to) - start {
            IVec2 { x, y: 0 } => self.add(format_args!("M{} {}h{x}", start.x, start.y)),
            IVec2 { x: 0, y } => self.add(format_args!("M{} {}v{y}", start.x, start.y)),
            IVec2 { x, y } => self.add(format_args!("M{} {}l{x} {y}", start.x, start.y)),
        }
    }

    /// Draws a line of the given width along the middle of an edge.
    fn opening(&mut self, edge: Edge, width: f32) {
        let half = edge.side.next().direction() * width / 2.0;
        self.line(edge.middle() - half, edge.middle() + half);
    }

    /// Draws a closed polygon, whose sides must run along the axes.
    fn ring(&mut self, corners: &[Vec2]) {
        let Some(first) = corners.first().map(|&corner| to_units(corner)) else { return };
        self.add(format_args!("M{} {}", first.x, first.y));
        for step in corners.windows(2).map(|pair| to_units(pair[1] - pair[0])) {
            self.add(format_args!("{}{}", if step.y == 0 { 'h' } else { 'v' }, step.x + step.y));
        }
        self.add(format_args!("z"));
    }

    /// Draws a door's open leaf, and the arc that the leaf sweeps.
    fn leaf(&mut self, edge: Edge, Swing { into, hinge, .. }: Swing) {
        // These two run from the hinge to the free end of the leaf.
        let open = into.middle() - edge.middle();
        let shut = -hinge.direction() / 2.0;
        let hinge = edge.middle() - shut / 2.0;
        self.line(hinge, hinge + open);

        let radius = UNITS_PER_SQUARE / 2.0;
        let chord = to_units(shut - open);
        let sweep = u8::from(open.perp_dot(shut) > 0.0);
        self.add(format_args!("a{radius} {radius} 0 0 {sweep} {} {}", chord.x, chord.y));
    }

    fn stair(&mut self, stair: &Stair) {
        match stair.shape {
            StairShape::Straight => self.straight_stair(stair),
            StairShape::Turning => self.turning_stair(stair),
            StairShape::Spiral => self.spiral(stair),
        }
    }

    /// Draws treads that fan out from the newel.
    fn spiral(&mut self, stair: &Stair) {
        let [min, max] = stair.hall_rect().corners();
        for reach in [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)]
            .map(|direction| direction * (max - min) * HALF_TREAD_WIDTH)
        {
            self.line(min.midpoint(max) - reach, min.midpoint(max) + reach);
        }
    }

    /// Draws the treads of the two side flights, and an arrow that leads round the U.
    fn turning_stair(&mut self, stair: &Stair) {
        let along = stair.climbs.direction();
        let back = -stair.hall.direction();
        let inset = stair.size.length as f32 / 5.0;
        let [start, end] = [(stair.foot, -along), (stair.head(), along)]
            .map(|(square, outward)| square.middle() + outward * (0.5 - inset) - back / 2.0);
        let depth = back * (stair.size.run_depth as f32 - inset);
        for tread in [start, end].into_iter().flat_map(|from| [0.0, 0.25, 0.5].map(|share| from + depth * share)) {
            self.line(tread - along * inset, tread + along * inset);
        }
        let tip = end - back * ARROW_OVERSHOOT;
        for &[from, to] in [start, start + depth, end + depth, tip].array_windows() {
            self.line(from, to);
        }
        for side in [along, -along] {
            self.line(tip, tip + (side + back) * ARROWHEAD_SIZE);
        }
    }

    /// Draws four treads to a square, and an arrow that points up the flight.
    fn straight_stair(&mut self, stair: &Stair) {
        let up = stair.climbs.direction();
        let across = stair.hall.direction();
        let foot = stair.foot.middle();
        for tread in (0..=4 * (stair.size.length - 1)).map(|tread| foot + up * tread as f32 / 4.0) {
            self.line(tread - across * HALF_TREAD_WIDTH, tread + across * HALF_TREAD_WIDTH);
        }
        let tip = stair.head().middle() + up * ARROW_OVERSHOOT;
        self.line(foot, tip);
        for side in [across, -across] {
            self.line(tip, tip + (side - up) * ARROWHEAD_SIZE);
        }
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
fn paths(layout: &Layout, storey: Storey, floor: &Floor) -> [(&'static str, PathData); 5] {
    let [mut rooms, mut halls, mut gaps, mut windows, mut lines] = <[PathData; 5]>::default();
    for room in layout.rooms.iter().filter(|room| room.storey == storey) {
        let path = if room.kind.is_circulation() { &mut halls } else { &mut rooms };
        for ring in grid::outline(&room.squares) {
            path.ring(&ring);
        }
    }
    // A void is crossed out, as on an architect's plan.
    for (square, _) in floor.squares().filter(|&(_, room)| layout.rooms[room.0].storey != storey) {
        for reach in [Vec2::splat(0.5), Vec2::new(0.5, -0.5)] {
            lines.line(square.middle() - reach, square.middle() + reach);
        }
    }
    // An edge between two rooms is drawn from only one of them.
    let edges = floor.squares().flat_map(|(square, _)| square.edges());
    for edge in edges.filter(|edge| edge.shared() == *edge || floor.room(edge.beyond()).is_none()) {
        match floor.boundary(edge) {
            Some(Boundary::Window) => windows.opening(edge, WINDOW_WIDTH),
            Some(Boundary::Passage) => gaps.opening(edge, PASSAGE_WIDTH),
            Some(Boundary::Door(swing)) => {
                gaps.opening(edge, DOOR_WIDTH);
                lines.leaf(edge, swing);
            }
            Some(Boundary::Rail) => {
                gaps.opening(edge, 1.0);
                lines.opening(edge, 1.0);
            }
            Some(Boundary::Wall) | None => {}
        }
    }
    for stair in layout.stairs.iter().filter(|stair| stair.serves(storey)) {
        lines.stair(stair);
    }
    [("r", rooms), ("h", halls), ("g", gaps), ("o", windows), ("l", lines)]
}

/// Draws one storey in the house's frame, with a dot at each of `marks`, which are in squares.
pub fn svg(house: &House, layout: &Layout, storey: Storey, marks: &[Vec2]) -> Markup {
    let [low, high] = house.site.plan.massing.bounds.corners().map(to_units);
    let size = high - low + 2 * MARGIN;
    let width = (size.x as f32 * PIXELS_PER_UNIT).round();
    html! {
        svg.plan viewBox=(view_box(low - MARGIN, size)) width=(width) {
            @if let Some(floor) = layout.floors.get(&storey) {
                @for (class, PathData(data)) in paths(layout, storey, floor) {
                    @if !data.is_empty() { path class=(class) d=(data) {} }
                }
            }
            @for mark in marks.iter().copied().map(to_units) { circle cx=(mark.x) cy=(mark.y) r="4" {} }
        }
    }
}
