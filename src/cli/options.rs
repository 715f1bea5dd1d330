//! The flags that say how to bake. Each overrides the project's setting of the same name.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use housegen::{Ground, Lighting, Mode, Options};

use crate::arguments::{numbers, switch};

/// The heading in `--help` over the `--max-` flags.
const CEILINGS: &str = "Ceilings on a cell's cost (`none` lifts the project's)";
/// The value of a flag that takes away the project's limit or height map.
const NONE: &str = "none";

#[derive(Clone, Copy, ValueEnum)]
enum ModeWord {
    /// One mesh for each material: the fewest draws, and any engine reads it
    Merged,
    /// Each member once for the world: the least disk for a town; a reader needs EXT_mesh_gpu_instancing
    Instanced,
}

#[derive(Clone, Copy, ValueEnum)]
enum LightWord {
    /// Lightmaps and probes
    Baked,
    /// No light, for a game that has its own
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum GroundWord {
    /// Tiles of ground, with streets, props and a navigation mesh
    Tiles,
    /// No ground, for a game that has its own
    None,
}

/// The value of a flag that sets a limit. It holds `None` if the user wrote `none`.
#[derive(Clone, Copy)]
struct Limit(Option<usize>);

#[derive(Args)]
#[command(next_help_heading = "What is baked")]
pub struct OptionArguments {
    /// A JSON file that describes the ground to stand the houses on (see `housegen schema heightmap`), a GeoTIFF, or `none`
    /// [default: the project's]
    #[arg(long, value_name = "FILE", alias = "height-map")]
    heightmap: Option<PathBuf>,
    /// Whether to bake the ground between the houses [default: tiles]
    #[arg(long, value_enum)]
    ground: Option<GroundWord>,
    /// Whether to bake the light of the sky and the lamps [default: baked]
    #[arg(long, value_enum)]
    light: Option<LightWord>,
    /// How members are stored [default: merged]
    #[arg(long, value_enum)]
    mode: Option<ModeWord>,
    /// Fit each house's lod0, with its rooms and doors, into this many triangles; or `none`
    #[arg(long, value_name = "TRIANGLES", value_parser = limit)]
    budget: Option<Limit>,
    /// Quantize and pack the meshes, for readers with EXT_meshopt_compression; or --no-compress
    #[arg(long, overrides_with = "no_compress")]
    compress: bool,
    #[arg(long, hide = true)]
    no_compress: bool,
    /// Also list every placed member, in each cell's placements.json; or --no-placements
    #[arg(long, overrides_with = "no_placements")]
    placements: bool,
    #[arg(long, hide = true)]
    no_placements: bool,
    /// Metres from a cell's middle to where each level ends [default: 64,180,320]
    #[arg(long, value_name = "LOD0,LOD1,LOD2", value_parser = rising_distances)]
    level_distances: Option<[f32; 3]>,
    /// Metres within which doors show [default: 64,30]
    #[arg(long, value_name = "STREET,INNER", value_parser = distances::<2>)]
    door_distances: Option<[f32; 2]>,
    /// Metres from a house within which its rooms show, at lod0 [default: 128]
    #[arg(long, value_name = "METRES", value_parser = distances::<1>)]
    room_distance: Option<[f32; 1]>,
    /// Metres from a cell's middle within which it casts shadows, at any level [default: 64]
    #[arg(long, value_name = "METRES", value_parser = distances::<1>)]
    shadow_distance: Option<[f32; 1]>,
    /// Fail if a cell needs more draws at lod0, with one shadow pass
    #[arg(long, value_name = "N", value_parser = limit, help_heading = CEILINGS)]
    max_draws: Option<Limit>,
    /// Fail if a cell's mean house has more triangles; give one level, two or all three
    #[arg(long, value_name = "LOD0[,LOD1[,LOD2]]", value_parser = limits_by_level, help_heading = CEILINGS)]
    max_triangles: Option<[Option<usize>; 3]>,
    /// Fail if a cell has more collision boxes
    #[arg(long, value_name = "N", value_parser = limit, help_heading = CEILINGS)]
    max_boxes: Option<Limit>,
}

impl OptionArguments {
    /// Returns the project's `options`, with each setting replaced for which a flag was given.
    pub fn apply_to(&self, mut options: Options) -> Options {
        options.heightmap = heightmap(self.heightmap.as_ref(), &options);
        options.light = self.light.map_or(options.light, |word| [Lighting::Baked, Lighting::None][word as usize]);
        options.ground = self.ground.map_or(options.ground, |word| [Ground::Tiles, Ground::None][word as usize]);
        options.mode = self.mode.map_or(options.mode, |word| [Mode::Merged, Mode::Instanced][word as usize]);
        options.compress = switch(self.compress, self.no_compress, options.compress);
        options.placements = switch(self.placements, self.no_placements, options.placements);
        let Options { budget, ceilings, distances, .. } = &mut options;
        let limits =
            [(self.budget, budget), (self.max_draws, &mut ceilings.draws), (self.max_boxes, &mut ceilings.boxes)];
        for (flag, setting) in limits {
            if let Some(Limit(limit)) = flag {
                *setting = limit;
            }
        }
        ceilings.triangles = self.max_triangles.unwrap_or(ceilings.triangles);
        distances.levels = self.level_distances.unwrap_or(distances.levels);
        distances.rooms = self.room_distance.map_or(distances.rooms, |[metres]| metres);
        distances.shadows = self.shadow_distance.map_or(distances.shadows, |[metres]| metres);
        if let Some([street, inner]) = self.door_distances {
            distances.street_doors = street;
            distances.inner_doors = inner;
        }
        options
    }
}

/// The height map that the flag names or, without the flag, the project's. `--heightmap none` gives `None`.
pub fn heightmap(named: Option<&PathBuf>, project: &Options) -> Option<PathBuf> {
    named.or(project.heightmap.as_ref()).filter(|file| file.as_os_str() != NONE).cloned()
}

fn limit(text: &str) -> Result<Limit, String> {
    match text.trim().parse::<u32>() {
        Ok(number @ 1..) => Ok(Limit(Some(number as usize))),
        _ if text.trim() == NONE => Ok(Limit(None)),
        _ => Err(format!("give a whole number from 1 up, in digits alone, or `{NONE}`")),
    }
}

fn limits_by_level(text: &str) -> Result<[Option<usize>; 3], String> {
    let limits: Vec<Limit> = text.split(',').map(limit).collect::<Result<_, _>>()?;
    let levels = [0, 1, 2].map(|level| limits.get(level).and_then(|limit| limit.0));
    if limits.len() > levels.len() {
        return Err("give at most three numbers".into());
    }
    Ok(levels)
}

fn distances<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let metres = numbers::<N>(text)?;
    if !metres.iter().all(|metres| (0.0..=Options::FARTHEST).contains(metres)) {
        return Err(format!("each must be from 0 to {}", Options::FARTHEST));
    }
    Ok(metres.map(|metres| metres as f32))
}

fn rising_distances(text: &str) -> Result<[f32; 3], String> {
    let metres = distances::<3>(text)?;
    if metres.is_sorted() { Ok(metres) } else { Err("put the nearest first".into()) }
}
