//! The fuzz targets' own seeds break none of their checks.

use std::path::Path;

use housegen::internal::fuzzing::{heightmap, map, project, recipe};

#[test]
fn the_seeds_of_a_town_pass_their_targets() {
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds");
    for (name, target) in
        [("recipe", recipe as fn(&Path)), ("map", map), ("project", project), ("heightmap", heightmap)]
    {
        for seed in seeds.join(name).read_dir().unwrap() {
            target(&seed.unwrap().path());
        }
    }
}
