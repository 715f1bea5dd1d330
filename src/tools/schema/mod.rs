//! JSON Schemas of the files that people write, so that editors complete and check them.
//!
//! They describe the tidy form. The readers take more, such as numbers in quotes, and check more, such as whether a
//! door is on an outer wall.

mod build;
mod kit;
mod plans;
mod project;
#[cfg(test)]
mod tests;
mod town;

/// A kind of file that people write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One house, or many.
    Plans,
    /// A kit's manifest.
    Kit,
    /// `housegen.json`.
    Project,
    /// The mix of a town that is grown.
    Recipe,
    /// The ground.
    Heightmap,
}

words!(Format { Plans = "plans", Kit = "kit", Project = "project", Recipe = "recipe", Heightmap = "heightmap" });

impl Format {
    /// Those that a new project has files of.
    pub(crate) const STARTED: [Self; 3] = [Self::Plans, Self::Kit, Self::Project];
}

/// The schema, in draft 7, which is the newest that VS Code knows whole.
pub fn text(format: Format) -> String {
    let schema = match format {
        Format::Plans => plans::schema(),
        Format::Kit => kit::schema(),
        Format::Project => project::schema(),
        Format::Recipe => town::recipe(),
        Format::Heightmap => town::heightmap(),
    };
    format!("{schema:#}\n")
}
