//! The lists in the properties of Overture's features: their sources, and the stretches of a road that are tunnels or bridges.

use glam::DVec2;

use super::feature::Line;
use super::osm;
use crate::input::json::Node;
use crate::support::geometry::polyline_length;

/// Each of Overture's `road_flags` that an import reads, with the OpenStreetMap tag that it stands for.
const FLAGS: [(&str, &str); 4] =
    [("is_tunnel", "tunnel"), ("is_bridge", "bridge"), ("is_covered", "covered"), ("is_indoor", "indoor")];

/// A piece of a road whose flags stay the same.
pub struct Stretch {
    pub line: Line,
    /// The keys of the tags that are `yes` along it.
    pub keys: Vec<&'static str>,
}

/// One rule of `road_flags`.
struct Rule {
    /// Where the rule starts and ends, as shares of the road's length.
    between: [f64; 2],
    keys: Vec<&'static str>,
}

/// The credit for each dataset that a feature was made from.
pub fn credits(properties: &Node) -> Vec<String> {
    let credit = |source: Node| {
        let text = |key: &str| Some(source.peek(key)?.peek_text()?.to_owned());
        let dataset = text("dataset")?;
        Some(match text("license") {
            _ if dataset == "OpenStreetMap" => osm::CREDIT.to_owned(),
            Some(licence) => format!("{dataset}, {licence}"),
            None => dataset,
        })
    };
    properties.peek("sources").iter().flat_map(Node::peek_items).filter_map(credit).collect()
}

/// Cuts a road wherever its `road_flags` change. The result is empty if the road has no flag that is read.
pub fn stretches(properties: &Node, line: &[DVec2]) -> Vec<Stretch> {
    let mut rules = Vec::from_iter(properties.peek("road_flags").iter().flat_map(Node::peek_items).map(Rule::read));
    rules.retain(|rule| !rule.keys.is_empty());
    if rules.is_empty() {
        return Vec::new();
    }
    let mut cuts = Vec::from_iter(rules.iter().flat_map(|rule| rule.between).chain([0.0, 1.0]));
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let stretch = |&[from, to]: &[f64; 2]| {
        let holding = rules.iter().filter(|rule| rule.between[0] <= from && to <= rule.between[1]);
        Stretch { line: piece(line, from, to), keys: holding.flat_map(|rule| rule.keys.clone()).collect() }
    };
    cuts.array_windows().map(stretch).collect()
}

impl Rule {
    fn read(rule: Node) -> Self {
        let values = Vec::from_iter(rule.peek("values").iter().flat_map(Node::peek_items));
        let flags = FLAGS.iter().filter(|(flag, _)| values.iter().any(|value| value.peek_text() == Some(flag)));
        let shares = Vec::from_iter(
            rule.peek("between").iter().flat_map(Node::peek_items).filter_map(|share| share.peek_number()),
        );
        let between = <[f64; 2]>::try_from(shares).unwrap_or([0.0, 1.0]).map(|share| share.clamp(0.0, 1.0));
        Self { between, keys: flags.map(|&(_, key)| key).collect() }
    }
}

/// The piece of a line between two shares of its length.
fn piece(line: &[DVec2], from: f64, to: f64) -> Line {
    let [start, end] = [from, to].map(|share| share * polyline_length(line));
    let mut points = Vec::new();
    let mut travelled = 0.0;
    for &[first, second] in line.array_windows() {
        let next = travelled + first.distance(second);
        if next > start && travelled < end {
            let at = |distance: f64| first.move_towards(second, (distance - travelled).max(0.0));
            points.extend(points.is_empty().then(|| at(start)));
            points.push(at(end));
        }
        travelled = next;
    }
    points
}
