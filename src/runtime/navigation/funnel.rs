//! The funnel algorithm, or string pulling: finds the shortest line through a corridor of polygons.

use glam::Vec3;

use super::nearest::nearest_on_edge;

/// Two points that are within this many metres on every axis count as the same point.
const POINT_TOLERANCE: f32 = 1e-4;

/// An edge between two polygons of a corridor, with its ends named as a walker who crosses it sees them.
#[derive(Clone, Copy)]
pub struct CorridorEdge {
    pub left: Vec3,
    pub right: Vec3,
    /// Whether the path needs a waypoint on this edge even if it does not turn there.
    ///
    /// Where the slope changes, a straight line would leave the floor. In a doorway, the leaf may push the walker off
    /// its line, and the walker must then head for the doorway rather than for a point beyond the wall.
    pub needs_waypoint: bool,
}

/// One side of the funnel: the end of an edge that limits the directions in which the path can leave the apex.
#[derive(Clone, Copy)]
struct FunnelSide {
    point: Vec3,
    /// The index of the edge that the point is an end of.
    edge: usize,
}

/// A value that is positive if `point` is to the left of the line from `apex` through `toward`, as seen from above.
fn leftward(apex: Vec3, toward: Vec3, point: Vec3) -> f32 {
    (toward - apex).cross(point - apex).y
}

/// The waypoints of the shortest line from `start` to `goal` that crosses each of `edges`. Both ends are included.
pub fn string_pull(start: Vec3, edges: &[CorridorEdge], goal: Vec3) -> Vec<Vec3> {
    let mut waypoints = vec![start];
    let mut apex = start;
    let mut first_edge = 0;
    while first_edge <= edges.len() {
        let ahead = &edges[first_edge..];
        let turn = next_turn(apex, ahead, goal);
        for edge in ahead[..turn.edge].iter().filter(|edge| edge.needs_waypoint) {
            // Add the point at which the line from the apex to the turn crosses this edge.
            let [left, right] = [edge.left, edge.right].map(|end| leftward(apex, turn.point, end));
            if left > right {
                waypoints.push(edge.left.lerp(edge.right, (left / (left - right)).clamp(0.0, 1.0)));
            }
        }
        waypoints.push(turn.point);
        apex = turn.point;
        first_edge += turn.edge + 1;
    }
    waypoints.dedup_by(|next, last| next.abs_diff_eq(*last, POINT_TOLERANCE));
    waypoints
}

/// The first corner that the path from `apex` bends round. If the path is straight, the result is the goal, which
/// counts as one more edge after the last.
fn next_turn(apex: Vec3, edges: &[CorridorEdge], goal: Vec3) -> FunnelSide {
    let mut left = FunnelSide { point: apex, edge: 0 };
    let mut right = left;
    let ends = edges.iter().map(|edge| [edge.left, edge.right]).chain([[goal; 2]]);
    for (edge, [new_left, new_right]) in ends.enumerate() {
        // An edge that the apex lies on does not narrow the funnel.
        if nearest_on_edge([new_left, new_right], apex).abs_diff_eq(apex, POINT_TOLERANCE) {
            continue;
        }
        if leftward(apex, right.point, new_right) >= 0.0 {
            if leftward(apex, left.point, new_right) > 0.0 {
                return left;
            }
            right = FunnelSide { point: new_right, edge };
        }
        if leftward(apex, left.point, new_left) <= 0.0 {
            if leftward(apex, right.point, new_left) < 0.0 {
                return right;
            }
            left = FunnelSide { point: new_left, edge };
        }
    }
    FunnelSide { point: goal, edge: edges.len() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_string_bends_only_at_corners_and_creases() {
        // The path goes north, so west is on its left.
        let edge = |z: f32, [west, east]: [f32; 2], needs_waypoint| CorridorEdge {
            left: Vec3::new(west, 0.0, z),
            right: Vec3::new(east, 0.0, z),
            needs_waypoint,
        };
        let edges = [edge(-1.0, [-3.0, 5.0], true), edge(-2.0, [2.0, 3.0], false), edge(-3.0, [-5.0, 5.0], false)];
        let expected = [[0.0, 0.0, 0.0], [1.0, 0.0, -1.0], [2.0, 0.0, -2.0], [0.0, 0.0, -4.0]].map(Vec3::from);
        assert_eq!(string_pull(Vec3::ZERO, &edges, expected[3]), expected);
        assert_eq!(string_pull(Vec3::NEG_Z, &edges[..1], expected[3]), [Vec3::NEG_Z, expected[3]]);
        // This start is in line with the first edge, but lies beside it.
        assert_eq!(string_pull(Vec3::NEG_Z * 2.0, &edges[1..], expected[3])[1..], expected[2..]);
    }
}
