//! Reads the houses and the streets of one plan file.

use std::path::Path;

use glam::DVec3;

use super::look::random_look;
use super::read_fixtures::{chimneys, doors, sockets};
use super::read_inside::{HouseShape, draw_voids, inside};
use super::read_wings::{hint_for_house_field, massing, street_side, wing};
use super::{Area, Header, Landscape, Plan, PlannedProp, Plans, Street, StyleRequest, street, to_nfc};
use crate::format::gltf::look::Look;
use crate::input::geo::Origin;
use crate::input::json::{self, Node, Object};
use crate::support::fault::{Code, Fault};

use crate::support::limits::plan::{self as limits, MAX_ALTITUDE, MAX_SQUARES_IN_FILE};
use crate::support::rng::Seed;

/// The newest version of the plan format.
pub const FORMAT: u32 = 1;

/// The words that `look.condition` takes in place of 0 and 1.
#[derive(Clone, Copy)]
pub enum Condition {
    Decayed = 0,
    Peak = 1,
}
words!(Condition { Decayed = "decayed", Peak = "peak" });

/// The fields beside `houses`, which hold for every house and street of a file.
#[derive(Default)]
struct FileSettings {
    spaced_for: Option<f64>,
    attribution: Option<String>,
}

/// Reads the houses of a file, and adds a fault for each bad value. A house is left out if it is not an object, is in
/// a newer format or has bad wings.
pub fn parse(path: &str, bytes: &[u8], faults: &mut Vec<Fault>) -> Plans {
    let stem = Path::new(path).file_stem().map_or("house".into(), |stem| to_nfc(&stem.to_string_lossy()));
    let plans = json::read(path, bytes, faults, |top| {
        let mut settings = FileSettings::default();
        let mut ground = Plans::default();
        let houses = if ["houses", "streets", "areas", "props"].iter().any(|key| top.has(key)) {
            let file =
                top.object(&["format", "square", "attribution", "origin", "houses", "streets", "areas", "props"])?;
            file.format(FORMAT)?;
            settings.spaced_for = file.optional("square", |node| node.number(limits::SPACED_FOR)).flatten();
            settings.attribution = file.optional("attribution", Node::name).flatten();
            ground.origins.extend(file.optional("origin", |node| Origin::read(node, settings.spaced_for)).flatten());
            ground.streets = file.or("streets", Vec::new(), |node| read_streets(node, &settings)).unwrap_or_default();
            ground.landscape = Landscape {
                areas: landscape_items(&file, "areas", &settings, Area::read),
                props: landscape_items(&file, "props", &settings, PlannedProp::read),
            };
            if file.get("houses").is_none() && ["streets", "areas", "props"].iter().any(|key| file.get(key).is_some()) {
                return Some(ground);
            }
            file.required("houses", "[...]")?
        } else {
            top
        };
        check_total_area(houses.at_most(limits::MAX_HOUSES_IN_FILE)?)?;
        let read = |(index, node)| house(&node, format!("{stem}-{index}"), &settings);
        Some(Plans { houses: houses.peek_items().enumerate().filter_map(read).collect(), ..ground })
    });
    plans.unwrap_or_default()
}

fn read_streets(node: &Node, file: &FileSettings) -> Option<Vec<Street>> {
    node.at_most(limits::MAX_STREETS_IN_FILE)?.one_or_list(|node| {
        Some(Street { spaced_for: file.spaced_for, attribution: file.attribution.clone(), ..street::read(node)? })
    })
}

fn landscape_items<T>(fields: &Object, key: &str, file: &FileSettings, read: fn(&Node, Header) -> Option<T>) -> Vec<T> {
    let item = |node: &Node| {
        let attribution = file.attribution.clone();
        read(node, Header { name: None, spaced_for: file.spaced_for, attribution, source: node.source() })
    };
    fields.or(key, Vec::new(), |node| node.at_most(limits::MAX_LANDSCAPE_ITEMS)?.one_or_list(item)).unwrap_or_default()
}

/// Refuses a file whose wings cover too many squares. A few bytes can ask for thousands of squares, so they are all
/// counted before any house is made.
fn check_total_area(houses: &Node) -> Option<()> {
    let area = |wing: Node| {
        let size = wing.peek("size")?;
        let mut sides = size.peek_items().map(|side| side.peek_number().map(|side| side as i32));
        let mut next_side = || sides.next().flatten().filter(|side| limits::SIZE.contains(side));
        Some((next_side()? * next_side()?) as usize)
    };
    let mut squares = 0;
    for wings in houses.peek_items().filter_map(|house| house.peek("wings")) {
        squares += wings.peek_items().take(limits::MAX_WINGS).filter_map(area).sum::<usize>();
        if squares > MAX_SQUARES_IN_FILE {
            let message = format!("with this house, the file's wings cover over {MAX_SQUARES_IN_FILE} squares");
            return wings.refuse(Code::BadValue, message, "split it into several files");
        }
    }
    Some(())
}

fn house(node: &Node, default_name: String, file: &FileSettings) -> Option<Plan> {
    let fields = node.object_with_hints(
        &[
            "name",
            "seed",
            "roof_seed",
            "position",
            "rotation",
            "wings",
            "cellar",
            "doors",
            "chimneys",
            "sockets",
            "look",
            "extras",
            "attribution",
            "style",
            "layout",
            "use",
            "furnished",
            "floors",
            "stair_shape",
            "stairs",
            "overrides",
            "format",
        ],
        hint_for_house_field,
    )?;
    fields.format(FORMAT)?;
    let name = fields.optional("name", Node::name).flatten().unwrap_or(default_name);
    let seed = fields.optional("seed", |node| node.integer(limits::SEED));
    let seed = seed.flatten().map_or(Seed::of_name(&to_nfc(&name)), |seed| Seed(seed as u64));
    let roof_seed = fields.optional("roof_seed", |node| node.integer(limits::SEED));
    let position = fields.optional("position", position);
    let rotation = fields.or("rotation", 0.0, |node| node.number(limits::ROTATION));
    let cellar = fields.or("cellar", false, Node::boolean);
    let style = fields.or("style", Vec::new(), style);
    let look = look(fields.get("look"), seed);
    let states_look = |key| fields.get("look").is_some_and(|look| look.has(key));
    let extras = fields.optional("extras", Node::extras);
    let attribution = fields.optional("attribution", Node::name);

    let wings_node = fields.required("wings", "[{ \"size\": [4, 3] }]");
    let wings = wings_node
        .as_ref()
        .and_then(|node| node.at_most(limits::MAX_WINGS)?.one_or_list(|node| wing(node, street_side(&fields))));
    let mut massing = wings_node.as_ref().zip(wings.as_ref()).and_then(|(node, wings)| massing(node, wings));
    let doors = fields.or("doors", Vec::new(), |node| doors(node, massing.as_ref()));
    let chimneys = fields.or("chimneys", Vec::new(), |node| chimneys(node, massing.as_ref()));
    let sockets = fields.or("sockets", Vec::new(), |node| sockets(node, massing.as_ref()));
    // If `cellar` is bad, a cellar is assumed, so that a drawing of one is not a second error.
    let inside = inside(&fields, HouseShape { massing: massing.as_ref(), has_cellar: cellar.unwrap_or(true) });

    if let (Some(massing), Some(inside)) = (&mut massing, &inside) {
        draw_voids(inside, massing);
    }
    // A bad value has left a fault, so nothing will be baked. A default takes its place, so that the later checks run.
    Some(Plan {
        name,
        has_default_name: fields.get("name").is_none(),
        seed,
        has_default_seed: fields.get("seed").is_none(),
        has_default_hue: !states_look("hue"),
        has_default_value: !states_look("value"),
        roof_seed: roof_seed.flatten().map(|seed| Seed(seed as u64)),
        // With a bad rotation the position is dropped too, since the house might overlap others by mistake.
        position: rotation.and(position).flatten(),
        spaced_for: file.spaced_for,
        rotation: rotation.unwrap_or_default(),
        wings: wings?,
        massing: massing?,
        cellar: cellar.unwrap_or_default(),
        doors: doors.unwrap_or_default(),
        chimneys: chimneys.unwrap_or_default(),
        sockets: sockets.unwrap_or_default(),
        look: look.unwrap_or(random_look(seed)),
        style: style.unwrap_or_default(),
        inside: inside.unwrap_or_default(),
        extras: extras.flatten(),
        attribution: attribution.flatten().or_else(|| file.attribution.clone()),
        source: node.source(),
        position_source: fields.get("position").as_ref().unwrap_or(node).source(),
    })
}

fn style(node: &Node) -> Option<Vec<StyleRequest>> {
    let request = |group, node: &Node| {
        let mut choices = node.one_or_list(Node::name)?;
        choices.truncate(limits::MAX_HOUSE_STOREYS as usize);
        Some(StyleRequest { group, choices, source: node.source() })
    };
    if node.is_text() || node.is_list() {
        return Some(vec![request(None, node)?]);
    }
    node.map_entries(|group, node| request(Some(group), node))
}

fn position(node: &Node) -> Option<DVec3> {
    let position = DVec3::from(node.tuple("[x, y, z]", |node| node.number(limits::POSITION))?);
    if position.y.abs() > MAX_ALTITUDE {
        let hint = format!("y is the height: keep it within {MAX_ALTITUDE} m of 0");
        return node.refuse(Code::OutsideWorld, format!("the house stands at a height of {} m", position.y), hint);
    }
    Some(position)
}

/// Reads `look`. Whatever the plan leaves out is drawn from the seed.
fn look(node: Option<Node>, seed: Seed) -> Option<Look> {
    let random = random_look(seed);
    let Some(node) = node else { return Some(random) };
    let fields = node.object(&["hue", "value", "condition"])?;
    let share = |node: &Node| node.float(0.0..=1.0);
    let hue = fields.or("hue", random.hue, share);
    let value = fields.or("value", random.value, share);
    let state = fields.or("condition", random.state, |node| {
        if node.is_text() && !node.is_number() {
            node.word().map(|word: Condition| f32::from(word as u8))
        } else {
            share(node)
        }
    });
    Some(Look { hue: hue?, value: value?, state: state?, ..random })
}
