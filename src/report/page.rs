//! `report.html`: one file, with no scripts and nothing to fetch.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use super::html::{self, Text, image};
use crate::check::Limits;
use crate::driver::{Bake, House, Outcome};
use crate::encode::CellSummary;
use crate::fault::{Fault, Severity, count};
use crate::preview::{InMemory, Settings, Stage, Studio};

const STREET_SIZE: [u32; 2] = [1200, 640];

/// What the page is written for.
#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Bake,
    BakeWithPictures,
    /// Its houses are those of the reference street that the kit can build.
    KitCheck {
        limits: &'a Limits,
        left_out: &'a [Fault],
    },
}

pub struct Page<'a> {
    pub bake: &'a Bake,
    pub cells: &'a [CellSummary],
    pub faults: &'a [Fault],
    pub occasion: Occasion<'a>,
    /// By name.
    pub houses: BTreeMap<&'a str, &'a House>,
}

/// What takes the page's renders.
pub struct Camera<'a> {
    pub studio: &'a Studio<'a>,
    pub stage: Stage<InMemory<'a>>,
}

impl<'a> Page<'a> {
    pub fn new(bake: &'a Bake, Outcome { cells, faults }: &'a Outcome, occasion: Occasion<'a>) -> Self {
        let houses = bake.houses().map(|house| (house.site.plan.name.as_str(), house)).collect();
        Self { bake, cells, faults, occasion, houses }
    }

    pub fn html(&self) -> Vec<u8> {
        let studio = Studio::new(&self.bake.kit);
        let has_pictures = !matches!(self.occasion, Occasion::Bake);
        let camera = has_pictures.then(|| Camera { studio: &studio, stage: Stage::new(InMemory::new(self.bake)) });
        let plans = self.floor_plans();
        let page = fmt::from_fn(|f| {
            self.write_head(f)?;
            self.write_to_do(f, has_pictures)?;
            self.write_street(f, camera.as_ref(), plans.len())?;
            self.write_faults(f, camera.as_ref())?;
            self.write_budgets(f)?;
            self.write_floor_plans(f, &plans)?;
            writeln!(f, "</main>")
        });
        page.to_string().into_bytes()
    }

    fn write_head(&self, f: &mut Formatter) -> fmt::Result {
        html::write_head(f, "housegen report")?;
        let kit = &self.bake.kit;
        let subject = match self.occasion {
            Occasion::KitCheck { .. } => format!("A check of {}", count(kit.members().len(), "member")),
            _ => format!("A bake of {} in {}", count(self.houses.len(), "house"), count(self.cells.len(), "cell")),
        };
        writeln!(f, "<header>\n<h1>{}</h1>", Text(&kit.name))?;
        writeln!(f, "<p>{subject}. A square is {} m and a storey {} m.", kit.size.square, kit.size.storey)?;
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            match self.faults.iter().filter(|fault| fault.severity() == severity).count() {
                0 => {}
                number => writeln!(f, "<b class=\"tag {severity}\">{}</b>", count(number, &severity.to_string()))?,
            }
        }
        writeln!(f, "{}</p>\n<nav>", if self.faults.is_empty() { "<b class=\"tag sound\">no faults</b>" } else { "" })?;
        let sections = [
            ("to-do", "To do"),
            ("street", "Street"),
            ("faults", "Faults"),
            ("budgets", "Budgets"),
            ("plans", "Floor plans"),
        ];
        sections.iter().try_for_each(|(id, name)| writeln!(f, "<a href=\"#{id}\">{name}</a>"))?;
        writeln!(f, "</nav>\n</header>\n<main>")
    }

    /// The first `linked` houses have floor plans to link to.
    fn write_street(&self, f: &mut Formatter, camera: Option<&Camera>, linked: usize) -> fmt::Result {
        writeln!(f, "<section id=\"street\">\n<h2>Street</h2>")?;
        if let Occasion::KitCheck { left_out, .. } = self.occasion {
            writeln!(f, "<p class=\"aside\">The reference street, built from this kit.</p>")?;
            for fault in left_out {
                writeln!(f, "<p class=\"aside\">Not all of it can be built: {}.</p>", Text(&fault.message))?;
            }
        }
        let settings = Settings { size: Some(STREET_SIZE), ..Settings::default() };
        match camera.map(|camera| camera.stage.street(None, &settings)) {
            Some(Ok(picture)) => writeln!(f, "<figure class=\"hero\">{}</figure>", image(&picture, "The street"))?,
            Some(Err(_)) => writeln!(f, "<p class=\"aside\">There is no street to draw.</p>")?,
            None => writeln!(f, "<p class=\"aside\"><code>bake --pictures</code> adds renders to this page.</p>")?,
        }
        self.write_map(f, linked)?;
        writeln!(f, "</section>")
    }
}
