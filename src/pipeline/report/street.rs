//! The render of the street, which opens the section "Street".

use maud::{Markup, html};

use super::context::{Renderers, ReportKind};
use super::html::image;
use super::text::printable;
use crate::pipeline::render::Settings;

const PICTURE_SIZE: [u32; 2] = [1200, 640];

/// The render of the street, or a line that says why there is none.
pub fn picture(kind: ReportKind, renderers: Option<&Renderers>) -> Markup {
    let settings = Settings { size: Some(PICTURE_SIZE), ..Settings::default() };
    html! {
        @if let ReportKind::KitCheck { left_out, .. } = kind {
            p.aside { "The reference street, built from this kit." }
            @for fault in left_out { p.aside { "Not all of it can be built: " (printable(&fault.message)) "." } }
        }
        @match renderers.map(|renderers| renderers.town.street(None, &settings)) {
            Some(Ok(picture)) => { figure.hero { (image(&picture, "The street")) } }
            Some(Err(_)) => { p.aside { "There is no street to draw." } }
            None => { p.aside { code { "bake --pictures" } " adds renders to this page." } }
        }
    }
}
