use glam::Vec2;
use proptest::prelude::*;

use super::*;
use crate::format::shapes::sin_cos_degrees;
use crate::format::sidecar::HeightSamples;

const WALKER: Walker = Walker { radius: 0.3, steepest: 1.1 };

fn rectangle(min: [f64; 2], max: [f64; 2], place: impl Fn(DVec2) -> DVec2) -> Outline {
    Outline::new([min, [max[0], min[1]], max, [min[0], max[1]]].map(|corner| place(corner.into()))).unwrap()
}

/// Four walls that stand `half` metres from the origin, with one gap. `place` moves each corner into the world.
fn yard(half: f64, gap: f64, place: impl Fn(DVec2) -> DVec2 + Copy) -> Obstacles {
    let mut obstacles = Obstacles::on(None);
    let outer = half + 2.0;
    let walls = [
        ([-outer, -outer], [outer, -half]),
        ([-outer, -half], [-half, outer]),
        ([half, -half], [outer, outer]),
        ([-half, half], [0.0, outer]),
        ([gap, half], [half, outer]),
    ];
    for (min, max) in walls {
        obstacles.add(rectangle(min, max, place));
    }
    obstacles
}

/// A height map of 40 by 40 metres round the origin. It has one small obstacle, since slopes count only near obstacles.
fn on_heights(spacing: f32, height: impl Fn(Vec2) -> f32) -> Obstacles {
    let columns = (40.0 / spacing) as u32 + 1;
    let origin = Vec2::splat(-20.0);
    let sample = |index: u32| height(origin + Vec2::new((index % columns) as f32, (index / columns) as f32) * spacing);
    let heights = (0..columns * columns).map(sample).collect();
    let map = HeightMap::new(HeightSamples { origin, spacing: Vec2::splat(spacing), columns, heights }).unwrap();
    let mut obstacles = Obstacles::on(Some(map));
    obstacles.add(rectangle([1.0, 1.0], [2.0, 2.0], |corner| corner));
    obstacles
}

#[test]
fn a_yard_of_any_size_is_enclosed_until_a_wall_goes() {
    for half in [3.0, 14.0, 16.0, 120.0] {
        let mut obstacles = yard(half, 0.0, |corner| corner);
        let mut search = OutdoorSearch::new(WALKER);
        let Reach::Enclosed(extent) = search.reach(&obstacles, DVec2::ZERO) else { panic!("{half}") };
        assert!(extent.size().abs_diff_eq(DVec2::splat(2.0 * half - 0.6), 1e-6), "{extent:?}");
        assert_eq!(search.reach(&obstacles, DVec2::new(half - 0.2, 0.0)), Reach::Blocked);
        search.forget(obstacles.remove(ObstacleId(0)).unwrap().extent());
        assert!(search.reach(&obstacles, DVec2::ZERO).is_open());
    }
}

#[test]
fn a_yard_is_reached_from_a_start_that_lies_in_it() {
    let obstacles = yard(9.0, 0.0, |corner| corner);
    let mut search = OutdoorSearch::new(WALKER);
    search.set_starts(vec![DVec2::splat(-8.0)]);
    assert!(search.reach(&obstacles, DVec2::splat(8.0)).is_open());
    search.set_starts(Vec::new());
    assert!(!search.reach(&obstacles, DVec2::splat(8.0)).is_open());
}

#[test]
fn a_cliff_encloses_a_hilltop_unless_a_ramp_leads_up() {
    for spacing in [0.2, 0.5, 1.0, 2.0] {
        let mesa = |at: Vec2| if at.abs().max_element() < 7.0 { 5.0 } else { 0.0 };
        let ramped = |at: Vec2| if at.y.abs() < 3.0 { (15.0 - at.x.abs()).clamp(0.0, 5.0) } else { mesa(at) };
        let is_open = |obstacles: Obstacles| OutdoorSearch::new(WALKER).reach(&obstacles, DVec2::splat(-1.0)).is_open();
        assert_eq!([is_open(on_heights(spacing, mesa)), is_open(on_heights(spacing, ramped))], [false, true]);
    }
    assert_eq!(OutdoorSearch::new(WALKER).reach(&on_heights(1.0, |at| 1.2 * at.x), DVec2::splat(-1.0)), Reach::Blocked);
}

proptest! {
    #![proptest_config(crate::seeded::config(200))]

    #[test]
    fn a_gap_is_judged_by_its_width_at_any_angle(
        degrees in 0.0..360.0,
        x in -40.0..40.0,
        z in -40.0..40.0,
        is_aligned in any::<bool>(),
    ) {
        let (sin, cos) = sin_cos_degrees(if is_aligned { 90.0 * f64::floor(degrees / 90.0) } else { degrees });
        let middle = if is_aligned { DVec2::new(x, z).round() } else { DVec2::new(x, z) };
        let place = |corner| middle + DVec2::new(cos, sin).rotate(corner);
        prop_assert!(!OutdoorSearch::new(WALKER).reach(&yard(5.0, 0.599, place), middle).is_open());
        let obstacles = yard(5.0, 0.601, place);
        let Reach::Open(lines) = OutdoorSearch::new(WALKER).reach(&obstacles, middle) else { panic!("it is enclosed") };
        prop_assert_eq!(lines[0].last(), Some(&middle));
        // The way keeps the whole radius from every wall.
        let walls = Vec::from_iter(obstacles.outlines.iter().flatten().flat_map(Outline::edges));
        for &[from, to] in lines[0].array_windows() {
            for step in 0..20 {
                let point = from.lerp(to, f64::from(step) / 20.0);
                prop_assert!(walls.iter().all(|&wall| distance_to_segment(point, wall) > 0.2999));
            }
        }
    }
}

fn distance_to_segment(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let share = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
    point.distance(a.lerp(b, share))
}
