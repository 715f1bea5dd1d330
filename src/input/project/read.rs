//! Reads the fields of a project file.

use std::path::{Path, PathBuf};

use super::Project;
use crate::format::cell::Distances;
use crate::input::json::{Node, Object};
use crate::input::kit::{is_built_in, portable};
use crate::input::options::{Ceilings, Ground, Lighting, Limits, Mode, Options};
use crate::input::policy::Policy;
use crate::runtime::Shape;
use crate::support::fault::Code;
use crate::support::limits::project::COUNT;

/// The newest version of the project format.
pub const FORMAT: u32 = 1;

/// Reads a project. `folder` holds the project file, and the file's paths start from it.
pub fn project(top: &Node, folder: &Path) -> Option<Project> {
    let fields = top.object(&[
        "format",
        "kit",
        "programmes",
        "plans",
        "heightmap",
        "ground",
        "light",
        "out",
        "mode",
        "budget",
        "compress",
        "placements",
        "level_distances",
        "door_distances",
        "room_distance",
        "shadow_distance",
        "max_draws",
        "max_triangles",
        "max_boxes",
        "verify",
        "pictures",
        "deny",
        "allow",
        "body",
        "kit_check",
    ])?;
    fields.format(FORMAT)?;
    let plans =
        fields.or("plans", Vec::new(), |node| node.one_or_list(|node| Some(pattern(folder, &node.nonblank_path()?))));
    let out = fields.or("out", "out".into(), Node::nonblank_path).map(|out| folder.join(portable(&out)));
    let [verify, pictures] = ["verify", "pictures"].map(|key| fields.or(key, false, Node::boolean));
    let options = options(&fields, folder);
    let policy = policy(&fields);
    let limits = limits(&fields);
    Some(Project {
        plans: plans?,
        out: out?,
        options: Options { body: limits.as_ref()?.body, ..options? },
        verify: verify?,
        pictures: pictures?,
        policy: policy?,
        limits: limits?,
    })
}

/// Joins a path or a glob pattern to the project's folder. For a pattern, any brackets in the folder's name are
/// escaped.
fn pattern(folder: &Path, written: &str) -> PathBuf {
    let plain = folder.join(portable(written));
    let is_pattern = written.contains(['*', '?', '[']) && !plain.exists();
    if is_pattern {
        Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(portable(written))
    } else {
        plain
    }
}

fn options(fields: &Object, folder: &Path) -> Option<Options> {
    let [kit, heightmap] = ["kit", "heightmap"].map(|key| fields.optional(key, Node::nonblank_path));
    let programmes = fields.or("programmes", Vec::new(), |node| node.one_or_list(Node::nonblank_path));
    let light = fields.or("light", Lighting::default(), Node::word);
    let ground = fields.or("ground", Ground::default(), Node::word);
    let mode = fields.or("mode", Mode::default(), Node::word);
    let [budget, draws, boxes] = ["budget", "max_draws", "max_boxes"].map(|key| fields.optional(key, positive));
    let [compress, placements] = ["compress", "placements"].map(|key| fields.or(key, false, Node::boolean));
    let triangles = fields.or("max_triangles", [None; 3], by_level);
    let distances = distances(fields);
    let kit = kit?.filter(|name| !is_built_in(name));
    Some(Options {
        body: Shape::default(),
        kit: kit.map(|kit| folder.join(portable(&kit))),
        programmes: programmes?.iter().map(|file| folder.join(portable(file))).collect(),
        heightmap: heightmap?.map(|file| folder.join(portable(&file))),
        ground: ground?,
        light: light?,
        shard: None,
        earlier: None,
        distances: distances?,
        mode: mode?,
        budget: budget?,
        compress: compress?,
        placements: placements?,
        ceilings: Ceilings { draws: draws?, triangles: triangles?, boxes: boxes? },
        clean: false,
    })
}

fn positive(node: &Node) -> Option<usize> {
    node.integer(COUNT).map(|count| count as usize)
}

/// Reads `max_triangles`: a number for `lod0`, or a list of numbers from `lod0` down.
fn by_level(node: &Node) -> Option<[Option<usize>; 3]> {
    let numbers = node.one_or_list(positive)?;
    if numbers.len() > 3 {
        return node.refuse(
            Code::BadValue,
            "`max_triangles` has more than three numbers",
            "write it as [lod0, lod1, lod2]",
        );
    }
    Some([0, 1, 2].map(|level| numbers.get(level).copied()))
}

fn distances(fields: &Object) -> Option<Distances> {
    let default = Distances::default();
    let metres = |node: &Node| node.float(0.0..=Options::FARTHEST);
    let levels = fields.or("level_distances", default.levels, |node| {
        let levels = node.tuple("[lod0, lod1, lod2]", metres)?;
        if !levels.is_sorted() {
            return node.refuse(Code::BadValue, "the distances do not rise", "put the nearest first");
        }
        Some(levels)
    });
    let doors = [default.street_doors, default.inner_doors];
    let doors = fields.or("door_distances", doors, |node| node.tuple("[street, inner]", metres));
    let rooms = fields.or("room_distance", default.rooms, metres);
    let shadows = fields.or("shadow_distance", default.shadows, metres);
    let [street_doors, inner_doors] = doors?;
    Some(Distances { levels: levels?, street_doors, inner_doors, rooms: rooms?, shadows: shadows? })
}

fn policy(fields: &Object) -> Option<Policy> {
    let mut policy = Policy::default();
    let read = [("deny", true), ("allow", false)].map(|(key, denies)| {
        let rule = |node: &Node| {
            let Err(error) = policy.rule(&node.name()?, denies) else { return Some(()) };
            // A `PolicyError` displays as its message and then its hint.
            let text = error.to_string();
            let (message, hint) = text.rsplit_once("; ").unwrap_or((&text, "remove it"));
            node.refuse(Code::BadValue, message, hint)
        };
        fields.optional(key, |node| node.one_or_list(rule))
    });
    read.iter().all(Option::is_some).then_some(policy)
}

fn limits(fields: &Object) -> Option<Limits> {
    let default = Limits::default();
    let body = fields.or("body", default.body, body);
    let (triangles, texture_side) = fields.or("kit_check", (default.triangles, default.texture_side), |node| {
        let fields = node.object(&["max_triangles", "max_texture"])?;
        let triangles = fields.or("max_triangles", default.triangles, positive);
        triangles.zip(fields.or("max_texture", default.texture_side, |node| node.integer(COUNT)))
    })?;
    Some(Limits { body: body?, texture_side, triangles })
}

fn body(node: &Node) -> Option<Shape> {
    let fields = node.object(&["radius", "height", "step"])?;
    let default = Shape::default();
    let sizes = [("radius", default.radius()), ("height", default.height()), ("step", default.step())];
    let [radius, height, step] =
        sizes.map(|(key, default)| fields.or(key, default, |node| node.number(Limits::BODY_SIZES)));
    let radius = radius?;
    let height = height?;
    if height < 2.0 * radius {
        let message = format!("a body of radius {radius} is at least {} high", 2.0 * radius);
        return node.refuse(Code::BadValue, message, "raise `height`");
    }
    Some(Shape::new(radius, height, step?))
}
