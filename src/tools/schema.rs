//! JSON Schemas of the files that people write, so that editors complete and check them.
//!
//! The files in `schemas/` are derived from the structs in `tests/stages/schema/declared`, and a test holds them to
//! those. They are embedded as text, since the code that derives them would add a twentieth to every build.

/// A kind of file that people write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A plan file, with one house or many.
    Plans,
    /// A kit's manifest.
    Kit,
    /// A project's `housegen.json`.
    Project,
    /// A recipe, which sets the mix of houses in a town that `plan` grows.
    Recipe,
    /// The file that describes the ground.
    Heightmap,
    /// A file of programmes, which list the rooms of each kind of building.
    Programmes,
}

words!(Format { Plans = "plans", Kit = "kit", Project = "project", Recipe = "recipe", Heightmap = "heightmap", Programmes = "programmes" });

/// A format's schema as JSON text.
pub fn text(format: Format) -> &'static str {
    match format {
        Format::Plans => include_str!("../../schemas/plans.schema.json"),
        Format::Kit => include_str!("../../schemas/kit.schema.json"),
        Format::Project => include_str!("../../schemas/project.schema.json"),
        Format::Recipe => include_str!("../../schemas/recipe.schema.json"),
        Format::Heightmap => include_str!("../../schemas/heightmap.schema.json"),
        Format::Programmes => include_str!("../../schemas/programmes.schema.json"),
    }
}
