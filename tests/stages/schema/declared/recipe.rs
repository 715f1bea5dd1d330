//! The schema of a town's recipe.

use schemars::{JsonSchema, Schema};
use serde_json::json;

use super::kit::Paint;
use super::values::{Either, OneOrList, version, within};
use housegen::internal::testing::support::limits::kit::MAX_LIST_LENGTH;
use housegen::internal::testing::tools::plan::recipe::{DEFAULT_STREET_WIDTH, FORMAT, PARAMETERS, STREET_WIDTHS};

/// The mix of houses in a town that `housegen plan` grows.
#[derive(JsonSchema)]
#[schemars(title = "housegen recipe", deny_unknown_fields, transform = add_graded_fields)]
pub struct RecipeFile {
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
    /// The distance from house to house across a lane, in metres.
    #[schemars(transform = within(STREET_WIDTHS), extend("default" = DEFAULT_STREET_WIDTH))]
    street: Option<f64>,
    /// Whether the town gets a church, a coaching inn, a market hall and a tower, as far as its size calls for them.
    #[schemars(extend("default" = true))]
    landmarks: Option<bool>,
    /// The paints to choose from for each house. By default, the houses take the kit's palette when they are baked.
    #[schemars(extend("minItems" = 1, "maxItems" = MAX_LIST_LENGTH))]
    palette: Option<OneOrList<Paint>>,
}

/// Adds the fields that change from the town's middle to its edge. They come from the table that the reader uses.
fn add_graded_fields(recipe: &mut Schema) {
    for setting in PARAMETERS {
        let mut field = Either::<f64, [f64; 2]>::json_schema(&mut Default::default());
        within(setting.range)(&mut field);
        let description = format!("{} Give one number, or [middle, edge] of the town.", setting.description);
        field.insert("description".into(), description.into());
        field.insert("default".into(), json!(setting.defaults));
        recipe.ensure_object()["properties"][setting.key] = field.into();
    }
}
