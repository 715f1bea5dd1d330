//! The schema of `housegen.json`.

use serde_json::Value;

use super::build::{Schema, field, flag, format, name, number, object, tuple, whole, word, word_of};
use crate::input::options::Limits;
use crate::input::options::{Mode, Options};
use crate::input::policy::Policy;
use crate::input::project::{FORMAT, Project};
use crate::support::limits::json::MOST_VALUES;

fn positive() -> Schema {
    whole(1..=u32::MAX)
}

fn one_or_list(item: Schema) -> Schema {
    item.or_list(MOST_VALUES)
}

pub fn schema() -> Value {
    let Project { options, limits, .. } = Project::default();
    let (distances, metres, codes) =
        (options.distances, || number(0.0..=Options::FARTHEST), || one_or_list(word_of(Policy::words())));
    let size = |key, about, usual: f64| field(key, about, number(Limits::BODY_SIZES)).default(usual);
    let body = object([
        size("radius", "Metres.", limits.body.radius()),
        size("height", "Metres; at least twice the radius.", limits.body.height()),
        size("step", "Metres: the highest ledge that it steps up.", limits.body.step()),
    ]);
    let kit_check = object([
        field("max_triangles", "For a square of wall; other kinds get a fixed multiple.", positive())
            .default(limits.triangles),
        field("max_texture", "Pixels along a texture's longer side.", positive()).default(limits.texture_side),
    ]);
    let project = object([
        format(FORMAT),
        field("kit", "A manifest, its folder, or `built-in`. Paths start from this file.", name()).default("built-in"),
        field("plans", "Plan files, folders of them, and patterns.", one_or_list(name())),
        field(
            "heightmap",
            "The JSON file that describes the ground. By default, houses keep their own heights.",
            name(),
        ),
        field("out", "The folder to bake into.", name()).default("out"),
        field("mode", "`merged` has the fewest draws, and `instanced` takes the least disk.", word::<Mode>())
            .default("merged"),
        field("budget", "Triangles that each house is fitted into at lod0, with its rooms and doors.", positive()),
        field("compress", "Quantize and pack the meshes, for readers with EXT_meshopt_compression.", flag())
            .default(false),
        field("placements", "Also list every placed member, in each cell's placements.json.", flag()).default(false),
        field("level_distances", "Metres from a cell's middle to where lod0, lod1 and lod2 end.", tuple(metres(), 3))
            .default(distances.levels),
        field("door_distances", "Metres within which street doors and inner doors show.", tuple(metres(), 2))
            .default([distances.street_doors, distances.inner_doors]),
        field("room_distance", "Metres from a house within which its rooms show.", metres()).default(distances.rooms),
        field("shadow_distance", "Metres from a cell's middle within which it casts shadows.", metres())
            .default(distances.shadows),
        field("max_draws", "Fail if a cell needs more draws at lod0, with one shadow pass.", positive()),
        field("max_triangles", "Fail if a cell's mean house has more, at lod0, lod1 and lod2.", positive().or_list(3)),
        field("max_boxes", "Fail if a cell has more collision boxes.", positive()),
        field("verify", "After a bake, walk a body into every room.", flag()).default(false),
        field("pictures", "Put renders of the street and of each fault in the report.", flag()).default(false),
        field("deny", "Fault codes that fail a build, or `warnings` for all of those.", codes()),
        field("allow", "Fault codes that fail nothing.", codes()),
        field("body", "The body that must get everywhere, for `verify` and `kit check`.", body),
        field("kit_check", "What `kit check` holds members to.", kit_check),
    ]);
    project.document("housegen project", [])
}
