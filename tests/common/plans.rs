//! Random plans for the property tests.

use std::collections::BTreeSet;

use housegen::{Code, Fault, Severity};
use proptest::prelude::*;
use serde_json::{Value, json};

/// Rejects the test case if a random plan has no room for its stair or its doors. Any other error fails the test.
pub fn pass_over(faults: &[Fault]) -> TestCaseError {
    let is_expected = |fault: &&Fault| matches!(fault.code, Code::NoRoomForStair | Code::DoorsClash);
    match faults.iter().filter(|fault| fault.severity() == Severity::Error).find(|fault| !is_expected(fault)) {
        Some(fault) => TestCaseError::fail(fault.to_string()),
        None => TestCaseError::reject("no room for a stair or a door"),
    }
}

const SIDES: [(&str, [i32; 2]); 4] = [("south", [0, 1]), ("east", [1, 0]), ("north", [0, -1]), ("west", [-1, 0])];

/// Random plans whose wings join, overlap and differ in height, with doors anywhere. Nearly all are valid: a few leave
/// no room for a stair.
pub fn house() -> impl Strategy<Value = Value> {
    let roof = prop::sample::select(["gable", "gable", "hip", "flat"].as_slice());
    let ridge = prop::option::weighted(0.2, prop::sample::select(["x", "z"].as_slice()));
    let wing = ([1..=5i32, 1..=5], 1..=3i32, roof, ridge, any::<[u8; 3]>());
    let rotation = prop_oneof![Just(0.0), Just(90.0), -180.0..180.0f64];
    let picks = prop::collection::vec(any::<u16>(), 0..5);
    (prop::collection::vec(wing, 1..=4), any::<bool>(), picks, any::<u32>(), rotation).prop_map(|(wings, cellar, picks, seed, rotation)| {
        let mut squares = BTreeSet::new();
        let mut written = Vec::new();
        let mut fits_stair = false;
        for ([width, depth], storeys, roof, ridge, [anchor, across, along]) in wings {
            // The new wing is placed so that one of its squares lies just outside the wings before it.
            let joint = outer_edges(&squares).into_iter().cycle().nth(anchor.into());
            let [x, z] = joint.map_or([0, 0], |([x, z], (_, [dx, dz]))| [x + dx - i32::from(across) % width, z + dz - i32::from(along) % depth]);
            squares.extend((0..width).flat_map(|i| (0..depth).map(move |j| [x + i, z + j])));
            let is_roomy = width.min(depth) >= 2;
            fits_stair |= is_roomy;
            written.push(json!({ "at": [x, z], "size": [width, depth], "storeys": if is_roomy { storeys } else { 1 }, "roof": roof, "ridge": ridge }));
        }
        let edges = street_edges(&squares);
        let places: BTreeSet<_> = picks.iter().map(|&pick| edges[usize::from(pick) % edges.len()]).collect();
        let doors: Vec<_> = places.iter().map(|(square, (side, _))| json!({ "square": square, "side": side })).collect();
        json!({
            "name": format!("house {seed}"),
            "seed": seed,
            "position": [30, 0, 30],
            "rotation": rotation,
            "wings": written,
            "cellar": cellar && fits_stair,
            "stair_shape": (seed % 3 == 0).then_some("turning"),
            "doors": (!doors.is_empty()).then_some(doors),
            "chimneys": [squares.iter().cycle().nth(seed as usize % 64)],
        })
    })
}

/// A random [`house`] as a furnished dwelling, of any use and in any condition.
pub fn dwelling() -> impl Strategy<Value = Value> {
    let purpose = prop::sample::select(["home", "home", "shop", "workshop", "inn"].as_slice());
    (house(), purpose, prop_oneof![Just(1.0), 0.0..1.0f64]).prop_map(|(mut plan, purpose, condition)| {
        plan["layout"] = "dwelling".into();
        plan["use"] = purpose.into();
        plan["look"] = json!({ "condition": condition });
        plan
    })
}

/// A square, with the name and the outward step of a side that has no neighbouring square.
type OuterEdge = ([i32; 2], (&'static str, [i32; 2]));

fn outer_edges(squares: &BTreeSet<[i32; 2]>) -> Vec<OuterEdge> {
    let edges = squares.iter().flat_map(|&square| SIDES.map(|side| (square, side)));
    edges.filter(|([x, z], (_, [dx, dz]))| !squares.contains(&[x + dx, z + dz])).collect()
}

/// The outer edges that do not face a closed courtyard, where a door would rightly be an error.
fn street_edges(squares: &BTreeSet<[i32; 2]>) -> Vec<OuterEdge> {
    let reach = squares.iter().flatten().map(|value| value.abs() + 1).max().unwrap_or(0);
    let mut outside = BTreeSet::new();
    let mut pending = vec![[reach, reach]];
    while let Some([x, z]) = pending.pop() {
        if x.abs().max(z.abs()) <= reach && !squares.contains(&[x, z]) && outside.insert([x, z]) {
            pending.extend(SIDES.map(|(_, [dx, dz])| [x + dx, z + dz]));
        }
    }
    outer_edges(squares).into_iter().filter(|([x, z], (_, [dx, dz]))| outside.contains(&[x + dx, z + dz])).collect()
}
