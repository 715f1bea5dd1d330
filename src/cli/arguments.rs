//! What several commands' flags share.

use clap::Args;
use housegen::runtime::Shape;

#[derive(Args)]
pub struct BodyArguments {
    /// The radius of the body that must get through
    #[arg(long, value_name = "METRES", default_value_t = Shape::default().radius(), value_parser = body_size)]
    radius: f64,
    /// Its height
    #[arg(long, value_name = "METRES", default_value_t = Shape::default().height(), value_parser = body_size)]
    height: f64,
    /// The highest ledge that it steps up
    #[arg(long, value_name = "METRES", default_value_t = Shape::default().step(), value_parser = body_size)]
    step: f64,
}

impl BodyArguments {
    pub fn shape(&self) -> anyhow::Result<Shape> {
        let Self { radius, height, step } = *self;
        anyhow::ensure!(
            height >= 2.0 * radius,
            "a body of radius {radius} is at least {} high; raise --height",
            2.0 * radius
        );
        Ok(Shape::new(radius, height, step))
    }
}

pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parts = text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    let numbers = parts.collect::<Option<Vec<f64>>>().and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("give {N} numbers with commas between them"))
}

fn body_size(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|metres| (0.01..=10.0).contains(metres))
        .ok_or_else(|| "give metres, from 0.01 to 10".into())
}
