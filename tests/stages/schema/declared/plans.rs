//! The schema of a plan file.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde_json::{Value, json};

use super::programmes::{KindWord, UseWord};
use super::values::{
    Either, Entries, Name, OneOrList, Share, Text, WordOf, has_field, one_of, version, within, word_where,
};
use housegen::internal::testing::input::plan::read::{Condition, FORMAT};
use housegen::internal::testing::input::plan::{LayoutKind, RoofShape, Sides, StairShape, Use};
use housegen::internal::testing::support::grid::{Axis, Side};
use housegen::internal::testing::support::limits::kit::{EVERY, PITCH};
use housegen::internal::testing::support::limits::plan::{self as limits, MAX_ALTITUDE, MAX_FIXTURES, MAX_PINS};

/// One house, a list of houses, or an object with any of `houses`, `streets`, `areas` and `props`.
#[derive(JsonSchema)]
#[schemars(title = "housegen plans", untagged)]
pub enum PlanFile {
    House(Box<House>),
    List(#[schemars(length(max = limits::MAX_HOUSES_IN_FILE))] Vec<House>),
    WithSettings(HouseList),
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("anyOf" = [{ "required": ["houses"] }, { "required": ["streets"] }, { "required": ["areas"] }, { "required": ["props"] }]))]
pub struct HouseList {
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
    /// The grid, in metres, that the positions were spaced for. With a kit on another grid, x and z scale to match.
    #[schemars(transform = within(limits::SPACED_FOR))]
    square: Option<f64>,
    /// The credit for these houses and streets, which the baked files carry.
    attribution: Option<Name>,
    /// The houses in this file.
    #[schemars(length(max = limits::MAX_HOUSES_IN_FILE))]
    houses: Option<Vec<House>>,
    /// The streets and squares in this file.
    #[schemars(length(max = limits::MAX_STREETS_IN_FILE))]
    streets: Option<Vec<Street>>,
    /// The lawns, woods, car parks and waters in this file.
    #[schemars(length(max = limits::MAX_LANDSCAPE_ITEMS))]
    areas: Option<Vec<Area>>,
    /// The trees, fences and other props that have a given place.
    #[schemars(length(max = limits::MAX_LANDSCAPE_ITEMS))]
    props: Option<Vec<Prop>>,
    /// The place on a map where the world's origin lies. A GeoTIFF of heights is placed by it.
    origin: Option<Origin>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Origin {
    /// The [longitude, latitude], or the metres [east, north].
    at: [Horizontal; 2],
    /// The system that `at` is in, such as `EPSG:4326`. Without one, it is metres on the GeoTIFF's own grid.
    crs: Option<Name>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Area {
    /// The area's name, for whoever reads the file.
    name: Option<Name>,
    /// The points [x, z] round the area, in metres. With a `width`, those along its middle line.
    #[schemars(length(min = 2, max = limits::MAX_STREET_POINTS))]
    points: Vec<[Horizontal; 2]>,
    /// The points round each hole.
    #[schemars(length(max = limits::MAX_HOLES))]
    holes: Option<Vec<Vec<[Horizontal; 2]>>>,
    /// The width of a strip, such as a stream, in metres.
    #[schemars(transform = within(limits::STREET_WIDTH))]
    width: Option<f64>,
    /// The `fits` of one of the kit's ground members, such as `water`.
    #[schemars(extend("default" = "grass"))]
    surface: Option<Name>,
    /// The sort of prop to scatter over the area.
    put: Option<Name>,
    /// The metres between those props.
    #[schemars(transform = within(EVERY), extend("default" = 12))]
    every: Option<f64>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Prop {
    /// The prop's name, for faults.
    name: Option<Name>,
    /// The sort of prop, such as `tree` or `hedge`.
    put: Name,
    /// The prop's point [x, z] in metres, or the points of a line of props.
    #[schemars(length(min = 1, max = limits::MAX_STREET_POINTS))]
    points: Vec<[Horizontal; 2]>,
    /// The metres between the props of a line. By default they stand end to end.
    #[schemars(transform = within(EVERY))]
    every: Option<f64>,
    /// The height that the prop is scaled to, in metres.
    #[schemars(transform = within(limits::PROP_HEIGHT))]
    height: Option<f64>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Street {
    /// The street's name, for faults and diffs.
    name: Option<Name>,
    /// The points [x, z] along the street's middle line, in metres.
    #[schemars(length(min = 2, max = limits::MAX_STREET_POINTS))]
    points: Vec<[Horizontal; 2]>,
    /// The width, in metres.
    #[schemars(transform = within(limits::STREET_WIDTH))]
    width: f64,
    /// The `fits` of one of the kit's ground members, such as `paving` or `earth`.
    #[schemars(extend("default" = "paving"))]
    surface: Option<Name>,
    /// Whether the points go round a square, all of whose ground is surfaced.
    #[schemars(extend("default" = false))]
    area: Option<bool>,
    /// Whether the street has steps wherever it climbs at all.
    #[schemars(extend("default" = false))]
    steps: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, extend("allOf" = house_rules()))]
pub struct House {
    /// The house's name, which must be unique in a bake. By default, it is the file's name and the house's index.
    name: Option<Name>,
    /// The number that every random choice of this house is made from. By default, it comes from the name.
    #[schemars(transform = within(limits::SEED))]
    seed: Option<i64>,
    /// A number that chooses the roof's style in place of `seed`. Houses with the same one have the same roofing.
    #[schemars(transform = within(limits::SEED))]
    roof_seed: Option<i64>,
    /// The point [x, y, z], in metres, where the north-west corner of square [0, 0] meets the ground. By default, the
    /// house gets a free lot.
    position: Option<(Horizontal, Altitude, Horizontal)>,
    /// The rotation about `position`, in degrees counter-clockwise from above.
    #[schemars(transform = within(limits::ROTATION), extend("default" = 0))]
    rotation: Option<f64>,
    /// The rectangles of squares that make up the house. They must share an edge or overlap. A shared square goes to
    /// the taller wing, then to the earlier one.
    #[schemars(length(min = 1, max = limits::MAX_WINGS))]
    wings: Vec<Wing>,
    /// Whether the house has a storey -1 under the whole of it.
    #[schemars(extend("default" = false))]
    cellar: Option<bool>,
    /// The street doors, on outer walls. By default there is one, in the south wall if that is free.
    #[schemars(length(min = 1, max = MAX_FIXTURES), extend("uniqueItems" = true))]
    doors: Option<Vec<StreetDoor>>,
    /// The squares that have a chimney, each as [x, z].
    #[schemars(length(max = MAX_FIXTURES), extend("uniqueItems" = true))]
    chimneys: Option<Vec<Square>>,
    /// The lamps, signs and other props on the outer walls.
    #[schemars(length(max = MAX_FIXTURES))]
    sockets: Option<Vec<Socket>>,
    /// The house's colour and condition. Whatever is left out comes from the seed.
    look: Option<Look>,
    /// The house's style: one of the kit's, a list of them from the ground floor up, or either of those for each group.
    /// By default, it comes from the seed.
    style: Option<Either<OneOrList<Name>, Entries<OneOrList<Name>>>>,
    /// Any JSON. It reaches cell.json untouched.
    extras: Option<Value>,
    /// The credit for this house, in place of the file's.
    attribution: Option<Name>,
    /// How the floors are divided into rooms. The default is `rows` for a home, and otherwise `programme`.
    layout: Option<WordOf<LayoutKind>>,
    /// What the building is for: the name of a programme. The `rows` layout has only homes.
    #[schemars(rename = "use", extend("default" = Use::Home.to_string()))]
    purpose: Option<UseWord>,
    /// Whether the house gets furniture. By default, it does unless its layout is `rows`.
    furnished: Option<bool>,
    /// The storeys that are drawn by hand, wholly or in part.
    #[schemars(length(max = limits::MAX_FLOORS))]
    floors: Option<Vec<Floor>>,
    /// The shape of the stairs. Without it, a stair turns only in a house that has no room for a straight one.
    stair_shape: Option<WordOf<StairShape>>,
    /// The places of the stairs.
    #[schemars(length(max = MAX_FIXTURES))]
    stairs: Option<Vec<Stair>>,
    /// The members to force or to remove.
    #[schemars(length(max = MAX_FIXTURES))]
    overrides: Option<Vec<Override>>,
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
}

/// The `rows` layout has only homes, and only a house with a cellar can draw storey -1.
fn house_rules() -> Value {
    json!([
        {
            "if": has_field("layout", word_where(|layout: LayoutKind| layout == LayoutKind::Rows)),
            "then": { "properties": { "use": one_of(&["home"]) } },
        },
        {
            "if": has_field("floors", json!({ "contains": is_cellar() })),
            "then": has_field("cellar", json!({ "const": true })),
        },
    ])
}

fn is_cellar() -> Value {
    has_field("storey", json!({ "const": -1 }))
}

#[derive(JsonSchema)]
#[schemars(inline, transform = within(limits::POSITION))]
struct Horizontal(f64);

const ALTITUDES: RangeInclusive<f64> = -MAX_ALTITUDE..=MAX_ALTITUDE;
const DRAWN_STOREYS: RangeInclusive<i32> = -1..=*limits::STOREY.end();
const EXAMPLE_SIZE: [i32; 2] = [4, 3];

#[derive(JsonSchema)]
#[schemars(inline, transform = within(ALTITUDES))]
struct Altitude(f64);

#[derive(JsonSchema)]
#[schemars(inline, transform = within(limits::SQUARE))]
struct Square([i32; 2]);

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Wing {
    /// The [x, z] of the wing's north-west square.
    #[schemars(transform = within(limits::AT), extend("default" = [0, 0]))]
    at: Option<[i32; 2]>,
    /// The wing's size as [x, z], in squares.
    #[schemars(transform = within(limits::SIZE), example = EXAMPLE_SIZE)]
    size: [i32; 2],
    /// The number of storeys from the ground to the eaves.
    #[schemars(transform = within(limits::STOREYS), extend("default" = 1))]
    storeys: Option<i32>,
    /// The roof's shape. A `flat` roof has a parapet, a `shed` has one slope, and one can walk out on a `terrace`.
    #[schemars(extend("default" = RoofShape::Gable.to_string()))]
    roof: Option<WordOf<RoofShape>>,
    /// The axis that the ridge follows. By default, it follows the longer side.
    ridge: Option<WordOf<Axis>>,
    /// The side that a shed roof falls toward. By default, it falls away from the wing that it leans on.
    falls: Option<WordOf<Side>>,
    /// The roof's pitch, in degrees. By default, it is the kit's.
    #[schemars(transform = within(PITCH))]
    pitch: Option<f64>,
    /// The storey that the wing starts at. One walks through beneath it.
    #[schemars(transform = within(limits::STOREY), extend("default" = 0))]
    lowest: Option<i32>,
    /// What closes the wing's sides. It is `open` in a porch, a canopy or an arcade.
    #[schemars(extend("default" = Sides::Walls.to_string()))]
    sides: Option<WordOf<Sides>>,
    /// Whether the space under the pitched roof is a storey.
    #[schemars(extend("default" = false))]
    attic: Option<bool>,
    /// Whether the wing is one room from its floor to its roof.
    #[schemars(extend("default" = false))]
    tall: Option<bool>,
    /// The ends of a hipped roof that are gables all the same.
    gables: Option<OneOrList<WordOf<Side>>>,
    /// Whether the upper storeys overhang the street, or the side on which they overhang.
    #[schemars(extend("default" = false))]
    jetty: Option<Either<bool, WordOf<Side>>>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct StreetDoor {
    /// The [x, z] of a square with an outer wall.
    square: Square,
    /// The side of the square that the door is on, before `rotation`.
    side: WordOf<Side>,
    /// Whether the door has a second leaf, on the next square to the east or the south.
    #[schemars(extend("default" = false))]
    double: Option<bool>,
    /// Whether the door is locked until the game unlocks it.
    #[schemars(extend("default" = false))]
    locked: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Socket {
    /// The kind of prop: `lamp`, `sign`, or any other that the kit has a prop for.
    #[schemars(extend("examples" = ["lamp", "sign"]))]
    kind: Name,
    /// The [x, z] of a square with an outer wall.
    square: Square,
    /// The side of the square that the prop is on, before `rotation`.
    side: WordOf<Side>,
    /// The storey that the prop is on. The ground floor is 0.
    #[schemars(transform = within(limits::STOREY), extend("default" = 0))]
    storey: Option<i32>,
    /// Any JSON. It reaches cell.json untouched.
    extras: Option<Value>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Look {
    /// The hue, from 0 to 1 round the colour wheel. The kit says which materials take it.
    hue: Option<Share>,
    /// The brightness, from 0 (dark) to 1 (light).
    value: Option<Share>,
    /// The house's condition: `peak`, `decayed`, or a number from 0 (decayed) to 1 (peak).
    condition: Option<Either<WordOf<Condition>, Share>>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("allOf" = floor_rules()))]
struct Floor {
    /// The storey that is drawn. The ground floor is 0, and the cellar is -1.
    #[schemars(transform = within(DRAWN_STOREYS), extend("default" = 0))]
    storey: Option<i32>,
    /// The rows of squares, from north to south. Each room has a letter, `.` leaves a square to the layout, and a space
    /// is outdoors.
    #[schemars(length(min = 1, max = limits::MAX_HOUSE_SIDE))]
    rooms: Option<Vec<Text>>,
    /// The kind of room for each letter of `rooms`. The layout decides for the letters that are left out. The
    /// kind `void` leaves the floor out.
    #[schemars(extend("propertyNames" = { "minLength": 1, "maxLength": 1 }))]
    kinds: Option<Entries<KindWord>>,
    /// The doors between rooms.
    #[schemars(length(max = MAX_PINS), extend("uniqueItems" = true))]
    doors: Option<Vec<InnerDoor>>,
    /// The openings between rooms that have no leaf.
    passages: Option<Edges>,
    /// The windows in outer walls.
    windows: Option<Edges>,
    /// The edges that must have no opening.
    walls: Option<Edges>,
    /// Whether the drawing is complete, so that the layout adds no door, passage or window.
    #[schemars(extend("default" = false))]
    exact: Option<bool>,
}

/// A cellar has no windows, and `kinds` can only name the letters of `rooms`.
fn floor_rules() -> Value {
    json!([
        { "if": is_cellar(), "then": { "properties": { "windows": { "maxItems": 0 } } } },
        { "if": has_field("kinds", json!({ "minProperties": 1 })), "then": { "required": ["rooms"] } },
    ])
}

#[derive(JsonSchema)]
#[schemars(inline, extend("uniqueItems" = true))]
struct Edges(#[schemars(length(max = MAX_PINS))] Vec<Edge>);

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Edge {
    /// The [x, z] of a square.
    square: Square,
    /// The side of the square that the edge is on, before `rotation`.
    side: WordOf<Side>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("allOf" = at_right_angles("side", "hinge")))]
struct InnerDoor {
    /// The [x, z] of the square that the door swings into.
    square: Square,
    /// The side of the square that the door is on, before `rotation`.
    side: WordOf<Side>,
    /// The end of the opening that the hinge is at.
    hinge: Option<WordOf<Side>>,
    /// Whether the door is locked until the game unlocks it.
    #[schemars(extend("default" = false))]
    locked: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("allOf" = at_right_angles("climbs", "hall")))]
struct Stair {
    /// The [x, z] of the run's square where the way up starts.
    foot: Square,
    /// The direction along the run, from its foot to its head.
    climbs: Option<WordOf<Side>>,
    /// The side of the run that is open to the hall.
    hall: Option<WordOf<Side>>,
    /// The shape of this stair, in place of the house's `stair_shape`.
    shape: Option<WordOf<StairShape>>,
}

/// The rules that keep the side in the field `second` at a right angle to the side in the field `first`.
fn at_right_angles(first: &str, second: &str) -> [Value; 2] {
    [Axis::X, Axis::Z].map(|axis| {
        json!({
            "if": has_field(first, word_where(|side: Side| side.axis() == axis)),
            "then": { "properties": { second: word_where(|side: Side| side.axis() != axis) } },
        })
    })
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("allOf" = [forces_or_removes()]))]
struct Override {
    /// The [x, z] of the square to change.
    square: Square,
    /// The side of the square, for a member that stands on an edge or against it.
    side: Option<WordOf<Side>>,
    /// The storey to change. The ground floor is 0, and the cellar is -1.
    #[schemars(transform = within(limits::ANY_STOREY), extend("default" = 0))]
    storey: Option<i32>,
    /// The name of the kit's member to put there.
    member: Option<Name>,
    /// What to remove: a kind, a word that members fit, or a name. `true` removes the wall on `side`, or the furniture
    /// if there is no `side`.
    remove: Option<Either<bool, Name>>,
}

/// An override has either `member` or `remove`. A `remove` of `false` counts as left out.
fn forces_or_removes() -> Value {
    json!({
        "if": has_field("remove", json!({ "not": { "const": false } })),
        "then": { "properties": { "member": false } },
        "else": { "required": ["member"] },
    })
}
