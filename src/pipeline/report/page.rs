//! `report.html`: one file, with no scripts and nothing to fetch.

use maud::{Markup, PreEscaped, html};

use super::context::ReportKind;
use super::fragments::ReportFragments;
use super::html::document;
use super::text::printable;
use super::{budgets, faults, house_cards, map, models, todo};
use crate::pipeline::Outcome;
use crate::stages::encode::CellSummary;
use crate::support::fault::{Fault, Severity, count};

/// Everything that `report.html` is put together from.
pub struct Page<'a> {
    fragments: &'a ReportFragments,
    cells: &'a [CellSummary],
    faults: &'a [Fault],
    kind: ReportKind<'a>,
}

impl<'a> Page<'a> {
    pub fn new(
        fragments: &'a ReportFragments,
        Outcome { cells, faults, .. }: &'a Outcome,
        kind: ReportKind<'a>,
    ) -> Self {
        Self { fragments, cells, faults, kind }
    }

    pub fn html(&self) -> Vec<u8> {
        let fragments = self.fragments;
        let cards: Vec<&str> = fragments.houses.values().filter_map(|house| house.card.as_deref()).collect();
        let to_do = todo::section(self.faults, self.kind, &fragments.placeholders, &fragments.placeholder_pictures);
        let mut sections = vec![
            ("to-do", "To do", to_do),
            ("street", "Street", self.street_section()),
            ("faults", "Faults", faults::section(self.faults, &fragments.figures)),
            ("budgets", "Budgets", budgets::section(self.cells, self.kind, &fragments.kit.tables)),
            ("plans", "Floor plans", house_cards::section(&cards, fragments.house_count)),
        ];
        if let ReportKind::KitCheck { models, shares, .. } = self.kind {
            sections.insert(2, ("models", "Models", models::section(models, shares)));
        }
        let header = html! {
            h1 { (printable(&fragments.kit.name)) }
            (self.summary())
            nav {
                @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } }
            }
        };
        let main = html! {
            @for (id, title, content) in sections {
                section id=(id) { h2 { (title) } (content) }
            }
        };
        document("housegen report", header, main).into_bytes()
    }

    /// The paragraph that says what was baked or checked, and counts the faults of each severity.
    fn summary(&self) -> Markup {
        let ReportFragments { kit, house_count, .. } = self.fragments;
        html! {
            p {
                @match self.kind {
                    ReportKind::Bake => {
                        "A bake of " (count(*house_count, "house")) " in " (count(self.cells.len(), "cell"))
                    }
                    ReportKind::KitCheck { .. } => { "A check of " (count(kit.members, "member")) }
                }
                ". A square is " (kit.square) " m and a storey " (kit.storey) " m."
                @for severity in [Severity::Error, Severity::Warning, Severity::Note] {
                    @let total = self.faults.iter().filter(|fault| fault.severity() == severity).count();
                    @if total > 0 { " " b.tag.(severity) { (count(total, &severity.to_string())) } }
                }
                @if self.faults.is_empty() { " " b.tag.sound { "no faults" } }
            }
        }
    }

    fn street_section(&self) -> Markup {
        let ReportFragments { street, houses, house_count, credits, .. } = self.fragments;
        html! {
            (PreEscaped(street))
            (map::figure(houses, &self.fragments.ways, *house_count, self.faults))
            @for credit in credits { p.aside { (printable(credit)) } }
        }
    }
}
