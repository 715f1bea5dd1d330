//! The schema of a kit's manifest.

use serde_json::{Value, json};

use super::build::*;
use super::plans::extras;
use crate::format::sidecar::SpotKind;
use crate::format::words::Word;
use crate::input::kit::model::Origin;
use crate::input::kit::{Aspect, Base, Bend, End, FORMAT, Height, Kind, Place, USUAL_HEIGHT};
use crate::input::plan::{RoofShape, RoomKind};
use crate::support::limits::kit::{self as limits, LONGEST_LIST, MOST_MANIFESTS, MOST_MEMBERS};

pub fn schema() -> Value {
    let material = object([
        field("tint", "The saturation of the house's hue on it.", share()),
        field("pane", "Glass that is lit at night.", flag()).default(false),
    ]);
    let manifest = object([
        format(FORMAT),
        field("name", "The kit's name, for reports.", name()).default("kit"),
        field("folder", "Where the models' paths start. By default, the manifest's folder.", text()),
        field(
            "extends",
            "A manifest, its folder or `built-in`, whose fields and members are inherited; or a list of those.",
            name().with("examples", ["built-in"]).or_list(MOST_MANIFESTS),
        ),
        field("without", "Inherited members to drop, by name or kind.", name().or_list(MOST_MEMBERS)),
        field("square", "The grid, in metres.", number(limits::SQUARE)),
        field("storey", "Metres from floor to floor.", number(limits::STOREY)),
        field("slab", "Metres from a floor down to the ceiling under it.", number(limits::SLAB)).default(0.1),
        field("plinth", "Metres from the ground up to the ground floor.", number(limits::PLINTH)).default(0.1),
        field("pitch", "The roofs' angle, in degrees.", number(limits::PITCH)).default(45),
        field("eaves", "Metres that roofs overhang the walls.", number(limits::EAVES)).default(0.4),
        field(
            "stair_run",
            "Squares for a flight and its landings. By default, the fewest that fit.",
            whole(limits::STAIR_RUN),
        ),
        field("scale", "Applied to each of this manifest's models.", scale()).default(1),
        field("embed_up_to", "KiB. A larger texture is written once, to textures/.", whole(limits::EMBED_UP_TO))
            .default(1024),
        field("materials", "Marks on the models' materials, by name.", entries(material)),
        field("styles", "For a group of styles, its choices from the ground up.", entries(list(name(), LONGEST_LIST))),
        field(
            "furnishing",
            "Rules for furniture, in order. They replace inherited ones that `put` the same.",
            list(rule(), LONGEST_LIST),
        ),
        field("members", "The kit's pieces.", list(member(), MOST_MEMBERS)),
        field("unplaced", "Models that `kit init` found no use for. A bake ignores this.", anything()),
        field("drafted", "The notes of `kit init`. A bake ignores this.", anything()),
    ]);
    let is_furniture =
        json!({ "properties": { "members": { "items": { "properties": { "kind": word_of(["furniture"]) } } } } });
    let manifest = manifest.with("if", json!({ "not": { "required": ["extends"] } })).with(
        "then",
        json!({ "required": ["members"], "anyOf": [{ "required": ["square", "storey"] }, is_furniture] }),
    );
    manifest.document("housegen kit", [("model", any_of([name(), part()]).or_list(LONGEST_LIST))])
}

fn member() -> Schema {
    let length = || number(limits::LENGTH);
    let names = || name().or_list(LONGEST_LIST);
    let window = object([
        field("size", "[width, height] in metres.", tuple(length(), 2)).required(),
        field("sill", "Metres from the floor to its lower edge.", number(limits::SILL)).required(),
    ]);
    let solid = object([
        field("min", "[x, y, z] of its lowest corner.", point()).required(),
        field("max", "[x, y, z] of its highest corner.", point()).required(),
    ]);
    let pitched = RoofShape::WORDS.iter().filter(|(shape, _)| *shape != RoofShape::Flat).map(|(_, word)| *word);
    let others = [Kind::Gable, Kind::Passage, Kind::Doorway, Kind::Ceiling, Kind::Deck, Kind::Sconce, Kind::Lantern];
    let also: Vec<String> = others.iter().map(Kind::to_string).chain([Height::Short.to_string()]).collect();
    let needs = [
        needs("door", |kind| kind.is_wall() && kind.has_door()),
        needs("bend", Kind::has_bend),
        needs("fits", Kind::has_fits),
        needs("on", |kind| kind == Kind::Decoration),
        needs("span", |kind| matches!(kind, Kind::Roof | Kind::GableEnd)),
    ];
    let member = object([
        field("kind", "What it is for. Each kind has its own origin and facing.", word::<Kind>()).required(),
        field("model", "A file, a part of one, or a list of those.", named("model")).required(),
        field("name", "Unique; it keys the member's draws. By default, the model's node or file.", name()),
        field(
            "span",
            "Squares; [across, along] for a roof.",
            any_of([whole(limits::SPAN), tuple(whole(limits::SPAN), 2)]),
        )
        .default(1),
        field("height", "`short` for an inner wall or leaf that stops under the ceiling.", word::<Height>())
            .default(Height::Full.to_string()),
        field(
            "also",
            "What else it is meant for, so that it is no stand-in there.",
            word_of(also.iter().map(String::as_str)).or_list(LONGEST_LIST),
        ),
        field("base", "The storeys that it suits. By default, any.", word::<Base>().or_list(LONGEST_LIST)),
        field("ends", "How its -X and +X ends are finished. By default, it suits any.", tuple(word::<End>(), 2)),
        field("door", "[width, height] of a centred opening, or of the one that a leaf fills.", tuple(length(), 2)),
        field("bend", "Which way a corner or an elbow turns.", word::<Bend>()),
        field("fits", "The kind of socket that a prop is for, or the word that rules know furniture by.", name()),
        field("shape", "Of a whole roof.", word_of(pitched)).default(RoofShape::Gable.to_string()),
        field("rise", "Metres that a slope, roof or gable end climbs. By default, at the kit's pitch.", length()),
        field("window", "The opening that sight passes through. By default, the panes.", window),
        field("flight", "A stair's [width, rise, length]. By default, measured.", tuple(length(), 3)),
        field("backing", "Closes the gaps between a floor's boards with a sheet.", flag()).default(false),
        field("lod1", "The model at lod1; [] draws nothing. By default, painted or simplified.", named("model")),
        field("lod2", "The model at lod2; [] draws nothing. By default, painted or simplified.", named("model")),
        field("collision", "Boxes. By default, from the first model's bounds.", list(solid.clone(), LONGEST_LIST)),
        field(
            "tops",
            "Boxes of free room over the surfaces of furniture. By default, measured.",
            list(solid, LONGEST_LIST),
        ),
        field("surface", "A word for footsteps. By default, by kind.", name()),
        field("sockets", "Points for lights, fixtures and the game.", list(socket(), LONGEST_LIST)),
        field("weight", "Its chance among members that fit equally.", number(limits::WEIGHT)).default(1),
        field("style", "A choice in each of some groups, such as {\"roof\": \"slate\"}.", entries(name())),
        field("tags", "Words for decorations to find it by.", names()),
        field("on", "The tags or kinds that a decoration hangs on.", names()),
        field("chance", "The share of such places that get a decoration.", share()).default(1),
        field("condition", "[lowest, highest] state of the houses that it suits.", tuple(share(), 2)).default([0, 1]),
        extras(),
    ]);
    member.with("allOf", needs)
}

fn rule() -> Schema {
    object([
        field("put", "What the furniture that it places `fits`.", name()).required(),
        field("in", "The kinds of room. By default, any.", word::<RoomKind>().or_list(LONGEST_LIST)),
        field("place", "Where it goes; of a list, the first that has room.", word::<Place>().or_list(LONGEST_LIST))
            .default(Place::Wall.to_string()),
        field("by", "What its hosts fit, for `at`, `beside`, `before` and `on`.", name().or_list(LONGEST_LIST)),
        field("count", "The most in a room, or at each host.", whole(limits::COUNT)).default(1),
        field("per", "Square metres of floor for each.", number(limits::PER)),
        field("chance", "Of each piece.", share()).default(1),
        field("essential", "Decay does not thin it out.", flag()).default(false),
        field("condition", "[lowest, highest] state of the houses that it holds in.", tuple(share(), 2))
            .default([0, 1]),
        field("height", "Metres from the floor up to a piece that is hung.", number(limits::SILL))
            .default(USUAL_HEIGHT),
        field("clear", "Metres that stay free before it, or round it in the `middle`.", number(limits::SILL))
            .default(0),
        field("point", "The gameplay point that each piece offers.", word::<SpotKind>()),
    ])
}

/// A field that some kinds must have.
fn needs(key: &str, is_needed: fn(Kind) -> bool) -> Value {
    let kinds = Kind::WORDS.iter().filter(|(kind, _)| is_needed(*kind)).map(|(_, word)| *word);
    json!({ "if": { "properties": { "kind": word_of(kinds) }, "required": ["kind"] }, "then": { "required": [key] } })
}

fn part() -> Schema {
    object([
        field("file", "A .gltf or .glb file.", name()).required(),
        field("node", "Only this node and its children, about its own origin.", text()),
        field("origin", "Where the origin of a quantized `node` is, if its file does not tell.", word::<Origin>()),
        field("without", "Nodes to leave out.", text().or_list(LONGEST_LIST)),
        field("scale", "Applied first.", scale()).default(1),
        field("turn", "Degrees, counter-clockwise from above; after `scale`.", number(limits::TURN)).default(0),
        field("offset", "[x, y, z] in metres; after `turn`.", point()).default([0, 0, 0]),
        field("role", "Whether it is seen from the street or the room. By default, from its faces.", word::<Aspect>()),
    ])
}

fn socket() -> Schema {
    let kind = name().with("examples", ["light", "lantern", "sconce"]);
    object([
        field("kind", "`light` for a flame; a fixture's kind for where it hangs; any other for the game.", kind)
            .required(),
        field("at", "[x, y, z] in metres.", point()).default([0, 0, 0]),
        field("color", "[red, green, blue] of a light, from 0 to 1.", tuple(share(), 3)),
        extras(),
    ])
}

fn point() -> Schema {
    tuple(number(limits::COORDINATE), 3)
}

fn scale() -> Schema {
    let factor = number(limits::COORDINATE).with("not", json!({ "const": 0 }));
    any_of([factor.clone(), tuple(factor, 3)])
}
