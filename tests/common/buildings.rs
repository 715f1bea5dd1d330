//! Random plans that mix every form: attics, jetties, tall rooms, voids, porches, balconies, arches and terraces.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const SIDES: [&str; 4] = ["south", "north", "east", "west"];
const USES: [&str; 10] = ["home", "shop", "workshop", "inn", "flats", "church", "barn", "warehouse", "tower", "market"];

/// What stands against one side of the main wing.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Annex {
    Nothing,
    Jetty,
    Porch,
    Balcony,
    Arcade,
    Arch,
    Hall,
    Wing,
}

/// An annex, and three random numbers for its length, its place along the wall and its height.
type AnnexChoice = (Annex, [u8; 3]);

/// Random plans with a main wing, and something against each of its sides. All but a few are valid.
pub fn building() -> impl Strategy<Value = Value> {
    use Annex::*;
    let annex = (
        select(&[Nothing, Nothing, Nothing, Nothing, Nothing, Jetty, Porch, Balcony, Arcade, Arch, Hall, Wing][..]),
        any::<[u8; 3]>(),
    );
    let roof = select(&["gable", "gable", "hip", "shed", "flat", "terrace"][..]);
    let main = (
        [3..=7, 3..=6],
        1..=4,
        roof,
        prop::option::of(20..60),
        select(&["attic", "attic", "tall", "void", "", ""][..]),
    );
    let inside = (select(&USES[..]), select(&["programme", "programme", "programme", "dwelling", "rows"][..]));
    let stair_shape = prop::option::of(select(&["turning", "spiral"][..]));
    let plan = (main, [annex.clone(), annex.clone(), annex.clone(), annex], inside, stair_shape, any::<u32>());
    plan.prop_map(|((size, storeys, roof, pitch, form), annexes, (purpose, layout), stair_shape, seed)| {
        let is_pitched = !["flat", "terrace"].contains(&roof);
        let is_tall = form == "tall";
        let jetty = annexes
            .iter()
            .position(|(annex, _)| *annex == Jetty)
            .filter(|_| storeys > 1 && !is_tall)
            .map(|side| SIDES[side]);
        let mut wings = vec![json!({
            "at": [0, 0], "size": size, "storeys": storeys, "roof": roof, "pitch": pitch.filter(|_| is_pitched),
            "attic": form == "attic" && is_pitched, "tall": is_tall, "jetty": jetty,
        })];
        for (side, choice) in annexes.into_iter().enumerate() {
            wings.extend(annex_wings(size, if is_tall { 1 } else { storeys }, side, choice));
        }
        let [width, depth] = size.map(|squares: i32| squares as usize);
        let has_void = form == "void" && storeys > 1 && width >= 5 && jetty.is_none() && wings.len() == 1;
        let row = |z: usize| ".".repeat(width - 2) + if z + 1 < depth { "vv" } else { ".." };
        let void = json!({ "storey": 1, "rooms": Vec::from_iter((0..depth).map(row)), "kinds": { "v": "void" } });
        let has_gate = seed % 5 == 0 && width >= 4 && annexes[0].0 == Nothing;
        json!({
            "name": format!("building {seed}"), "seed": seed, "position": [30, 0, 30], "wings": wings,
            "layout": layout, "use": (layout != "rows").then_some(purpose), "stair_shape": stair_shape,
            "cellar": seed % 7 == 0, "floors": has_void.then_some(void), "chimneys": [],
            "doors": has_gate.then(|| json!([{ "square": [1, depth - 1], "side": "south", "double": true }])),
        })
    })
}

/// The wings of one annex. `floors` is the number of the main wing's storeys that have a floor.
fn annex_wings(size: [i32; 2], floors: i32, side: usize, (annex, numbers): AnnexChoice) -> Vec<Value> {
    let [length, offset, height] = numbers.map(i32::from);
    let wall = size[side / 2];
    let length = 2 + length % (wall - 1);
    let along = offset % (wall - length + 1);
    // A wing that is `depth` squares deep, and starts `gap` squares from the wall.
    let wing = |gap: i32, depth: i32, mut fields: Value| {
        let out = if side.is_multiple_of(2) { size[1 - side / 2] + gap } else { -gap - depth };
        (fields["at"], fields["size"]) = if side < 2 {
            (json!([along, out]), json!([length, depth]))
        } else {
            (json!([out, along]), json!([depth, length]))
        };
        fields
    };
    let upper = 1 + height % (floors - 1).max(1);
    match annex {
        Annex::Nothing | Annex::Jetty => Vec::new(),
        Annex::Balcony if floors > 1 => {
            vec![wing(0, 1 + height % 2, json!({ "lowest": upper, "storeys": upper, "roof": "terrace" }))]
        }
        Annex::Arcade if floors > 1 => {
            vec![wing(0, 1, json!({ "sides": "open" })), wing(0, 1, json!({ "lowest": 1, "storeys": floors }))]
        }
        Annex::Arch if floors > 1 => {
            vec![wing(0, 2, json!({ "lowest": 1, "storeys": upper + 1 })), wing(2, 2, json!({ "storeys": upper + 1 }))]
        }
        Annex::Hall => vec![wing(0, 3, json!({ "tall": true, "storeys": 1 + height % 2 }))],
        Annex::Wing => {
            vec![wing(0, 3, json!({ "storeys": upper, "roof": if upper < floors { "terrace" } else { "hip" } }))]
        }
        _ => vec![wing(0, 1, json!({ "sides": "open", "roof": "shed", "pitch": 20 }))],
    }
}
