//! Places props on squares, beside streets and on open ground.

use glam::{DVec2, DVec3};

use super::claims::Backing;
use super::placer::{KeyedRule, Placer};
use crate::format::cell::CellId;
use crate::format::json::tile::WayKind;
use crate::stages::ground::plan::{Stand, Way};
use crate::stages::ground::town::paths::LANE_WIDTH;
use crate::support::geometry::{BucketGrid, Extent, nearest_on_segment, polyline_length};

/// The gap between the edge of a way and a prop beside it, in metres.
const KERB_GAP: f64 = 0.08;
/// How far along a street a prop may be moved to find room, in metres, in the order that they are tried.
const SHIFTS: [f64; 5] = [0.0, 1.5, -1.5, 3.0, -3.0];
/// The gaps between a square's edge and the ring of props inside it, in metres. A prop that finds no room in the first
/// ring goes in the second.
const RING_GAPS: [f64; 2] = [1.5, 6.0];
/// The least distance from a scattered prop to a way, in metres.
const VERGE: f64 = 0.8;
/// The most by which a scattered prop is smaller or larger than its member, as a share.
const SIZE_VARIATION: f64 = 0.2;

impl<'a> Placer<'a> {
    fn squares(&self) -> impl Iterator<Item = &'a Way> + use<'a> {
        self.setting.ways.all().iter().filter(|way| way.kind == WayKind::Square)
    }

    /// Whether a street comes within `reach` metres of a point on the edge of a square.
    fn is_at_mouth_of_street(&self, point: DVec2, reach: f64) -> bool {
        let mut streets = self.setting.ways.all().iter().filter(|way| way.kind == WayKind::Street);
        streets.any(|street| {
            street.segments().any(|ends| nearest_on_segment(ends, point).distance(point) < street.width / 2.0 + reach)
        })
    }

    pub fn fill_middles(&mut self, rule: KeyedRule) {
        for square in self.squares() {
            let origin = centroid(square);
            let draws = rule.at_point(origin);
            if self.setting.ways.is_in_square(origin)
                && let Some(choice) = self.choose_by_rule(rule, draws, || self.nearest_lot(origin))
            {
                self.try_place(rule, choice, Stand { origin, facing: draws.direction() }, Backing::Nothing, None);
            }
        }
    }

    pub fn ring_squares(&mut self, rule: KeyedRule) {
        for square in self.squares() {
            let is_inside_on_left = square.segments().map(|[from, to]| from.perp_dot(to)).sum::<f64>() > 0.0;
            for (point, direction) in stations(&square.points, rule.every) {
                let Some(choice) = self.choose_by_rule(rule, rule.at_point(point), || self.nearest_lot(point)) else {
                    continue;
                };
                if self.is_at_mouth_of_street(point, choice.foot[1].x) {
                    continue;
                }
                let edge =
                    Stand { origin: point, facing: if is_inside_on_left { direction } else { -direction }.perp() };
                let stands = RING_GAPS.map(|gap| edge.moved(DVec2::Y * (square.width / 2.0 + gap - choice.foot[0].y)));
                _ = stands.into_iter().any(|stand| {
                    self.setting.ways.is_in_square(stand.origin)
                        && self.try_place(rule, choice, stand, Backing::Nothing, None)
                });
            }
        }
    }

    /// Places props beside the streets, and beside the paths that join doors where there are no streets.
    pub fn line_streets(&mut self, rule: KeyedRule) {
        // The plans' own props of this sort count as placed, so that a mapped row of lamps is not doubled.
        let mut placed = BucketGrid::<DVec2>::default();
        let members = &self.setting.kit.outdoors.members;
        for prop in self.props[..self.planned_count]
            .iter()
            .filter(|prop| members[prop.member].spec.fits.as_ref() == Some(&rule.put))
        {
            placed.add(Extent::around([prop.stand.origin]), prop.stand.origin);
        }
        for way in self.setting.ways.all().iter().filter(|way| way.kind != WayKind::Square && way.width >= LANE_WIDTH) {
            for (number, (point, direction)) in stations(&way.points, rule.every).enumerate() {
                // Streets meet and run side by side, and their props must still keep apart.
                let spacing = 0.7 * rule.every;
                let is_near = |other: &DVec2| other.distance(point) < spacing;
                if placed.find(Extent::around([point]).grown(spacing), &is_near).is_some() {
                    continue;
                }
                let Some(choice) = self.choose_by_rule(rule, rule.at_point(point), || self.nearest_lot(point)) else {
                    continue;
                };
                let first_side = if number % 2 == 0 { direction.perp() } else { -direction.perp() };
                let behind_kerb = way.width / 2.0 + KERB_GAP + choice.foot[1].y;
                let mut stands = [first_side, -first_side].into_iter().flat_map(|facing| {
                    SHIFTS.map(|shift| Stand { origin: point, facing }.moved(DVec2::new(shift, -behind_kerb)))
                });
                if stands.any(|stand| self.try_place(rule, choice, stand, Backing::OneHouse, None)) {
                    placed.add(Extent::around([point]), point);
                }
            }
        }
    }

    /// Tries one random point in each square of a grid. The grid is fixed in the world, so no edit moves it. The props
    /// stand only on the plans' area of this index, or with `None` on ground that is in no area.
    pub fn scatter(&mut self, rule: KeyedRule, tiles: impl Iterator<Item = CellId>, area: Option<usize>) {
        for tile in tiles {
            let extent = Extent::of_cell(tile);
            for [column, row] in extent.squares(rule.every) {
                let corner = DVec2::new(column as f64, row as f64) * rule.every;
                let draws = rule.at_point(corner);
                let origin = corner + DVec2::new(draws.draw("x"), draws.draw("z")) * rule.every;
                let is_on_tile = origin.cmpge(extent.min).all() && origin.cmplt(extent.max).all();
                let is_wanted = is_on_tile && self.setting.areas.at(origin) == area;
                let Some(choice) =
                    is_wanted.then(|| self.choose_by_rule(rule, draws, || self.nearest_lot(origin))).flatten()
                else {
                    continue;
                };
                let choice = choice.scaled(1.0 + SIZE_VARIATION * (2.0 * draws.draw("size") - 1.0));
                let stand = Stand { origin, facing: draws.direction() };
                let with_verge = [choice.foot[0] - VERGE, choice.foot[1] + VERGE];
                if self.claims.is_off_ways(stand, with_verge) && !self.setting.ways.is_in_square(origin) {
                    self.try_place(rule, choice, stand, Backing::Nothing, None);
                }
            }
        }
    }
}

/// Points that are about `spacing` metres apart along a line, each with the line's direction there.
pub fn stations(line: &[DVec2], spacing: f64) -> impl Iterator<Item = (DVec2, DVec2)> {
    let whole = polyline_length(line);
    let mut next = spacing.min(whole) / 2.0;
    line.array_windows().flat_map(move |&[from, to]| {
        let direction = (to - from).normalize_or(DVec2::X);
        let mut stations = Vec::new();
        while next < from.distance(to) {
            stations.push((from + direction * next, direction));
            next += spacing;
        }
        next -= from.distance(to);
        stations
    })
}

/// The centre of a square's area.
fn centroid(square: &Way) -> DVec2 {
    let first = square.points[0];
    let triangles = square.segments().map(|ends| ends.map(|end| end - first));
    let sum: DVec3 = triangles.map(|[a, b]| ((a + b) / 3.0).extend(1.0) * a.perp_dot(b)).sum();
    if sum.z == 0.0 { first } else { first + sum.truncate() / sum.z }
}
