//! `report.html`: one file, with no scripts and nothing to fetch.

use std::fmt::{self, Formatter};

use super::exhibits::{Exhibits, text};
use super::html::{self, Text};
use crate::input::options::Limits;
use crate::pipeline::Outcome;
use crate::stages::encode::CellSummary;
use crate::support::fault::{Fault, Severity, count};

/// What the page is written for.
#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Bake,
    /// Its houses are those of the reference street that the kit can build.
    KitCheck {
        limits: &'a Limits,
        left_out: &'a [Fault],
    },
}

pub struct Page<'a> {
    pub(super) exhibits: &'a Exhibits,
    pub(super) cells: &'a [CellSummary],
    pub(super) faults: &'a [Fault],
    pub(super) occasion: Occasion<'a>,
}

impl<'a> Page<'a> {
    pub fn new(exhibits: &'a Exhibits, Outcome { cells, faults }: &'a Outcome, occasion: Occasion<'a>) -> Self {
        Self { exhibits, cells, faults, occasion }
    }

    pub fn html(&self) -> Vec<u8> {
        let page = text(|f| {
            self.write_head(f)?;
            self.write_to_do(f)?;
            self.write_street(f)?;
            self.write_faults(f)?;
            self.write_budgets(f)?;
            self.write_floor_plans(f)?;
            writeln!(f, "</main>")
        });
        page.into_bytes()
    }

    fn write_head(&self, f: &mut Formatter) -> fmt::Result {
        html::write_head(f, "housegen report")?;
        let Exhibits { kit, house_count, .. } = self.exhibits;
        let subject = match self.occasion {
            Occasion::KitCheck { .. } => format!("A check of {}", count(kit.members, "member")),
            _ => format!("A bake of {} in {}", count(*house_count, "house"), count(self.cells.len(), "cell")),
        };
        writeln!(f, "<header>\n<h1>{}</h1>", Text(&kit.name))?;
        writeln!(f, "<p>{subject}. A square is {} m and a storey {} m.", kit.square, kit.storey)?;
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

    fn write_street(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "<section id=\"street\">\n<h2>Street</h2>\n{}", self.exhibits.street)?;
        self.write_map(f)?;
        self.exhibits.credits.iter().try_for_each(|credit| writeln!(f, "<p class=\"aside\">{}</p>", Text(credit)))?;
        writeln!(f, "</section>")
    }
}
