//! A diff as one HTML file, with no scripts and nothing to fetch.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use super::pictures::{self, Angle, Side, Sitter};
use super::{Change, Diff, Topic};
use crate::pipeline::report::html::{self, Text, image};

/// Houses that are drawn: each takes about a second and 100 kB.
const MOST_DRAWN: usize = 12;

impl Diff {
    /// With pictures of the first houses that changed, from each side whose binaries are at hand.
    pub fn html(&self, old: Side, new: Side) -> String {
        let sitters = [old, new].map(Sitter::new);
        let page = fmt::from_fn(|f| {
            html::write_head(f, "housegen diff")?;
            writeln!(f, "<header>\n<h1>{}</h1>\n</header>\n<main>", self.tally())?;
            let mut drawn = BTreeSet::new();
            for changes in self.changes.chunk_by(|a, b| a.topic == b.topic) {
                writeln!(f, "<section>\n<h2>{:?}s</h2>", changes[0].topic)?;
                changes.iter().try_for_each(|change| self.write_change(f, change, &sitters, &mut drawn))?;
                writeln!(f, "</section>")?;
            }
            writeln!(f, "</main>")
        });
        page.to_string()
    }

    fn write_change<'d>(
        &self,
        f: &mut Formatter,
        change: &'d Change,
        sitters: &[Sitter; 2],
        drawn: &mut BTreeSet<&'d str>,
    ) -> fmt::Result {
        let Some(first) = change.houses.first() else { return writeln!(f, "<p>{}</p>", Text(&change.text)) };
        writeln!(f, "<article class=\"change\">\n<h3>{}</h3>", Text(&change.text))?;
        if change.topic == Topic::Member {
            writeln!(f, "<p class=\"aside\">In {}.</p>", Text(change.houses.join(", ")))?;
        }
        let house = change.houses.iter().find(|house| !drawn.contains(house.as_str())).unwrap_or(first);
        if drawn.len() < MOST_DRAWN {
            drawn.insert(house);
            self.write_pictures(f, house, sitters)?;
        }
        writeln!(f, "</article>")
    }

    fn write_pictures(&self, f: &mut Formatter, house: &str, sitters: &[Sitter; 2]) -> fmt::Result {
        let cells = self.cells.get(house).copied().unwrap_or_default();
        let sides =
            [0, 1].map(|side| Some(&sitters[side]).filter(|own| cells[side].is_some_and(|cell| own.can_draw(cell))));
        for (angle, pictures) in pictures::of_house(house, sides) {
            let from = match angle {
                Angle::Front => "from the front".into(),
                Angle::Back => "from the back".into(),
                Angle::Storey(storey) => format!("storey {storey}"),
            };
            writeln!(f, "<div class=\"pair\">")?;
            for ((when, picture), cell) in ["Before", "After"].into_iter().zip(pictures).zip(cells) {
                let caption = format!("{when}: {house}, {from}");
                match (picture, cell) {
                    (Some(picture), _) => write!(
                        f,
                        "<figure>{}<figcaption>{}</figcaption></figure>",
                        image(&picture, &caption),
                        Text(&caption)
                    ),
                    (None, Some(_)) => write!(
                        f,
                        "<p class=\"aside\">{when}: no picture, since this bake's binaries are not at hand.</p>"
                    ),
                    (None, None) => write!(f, "<p class=\"aside\">{when}: there is no such house.</p>"),
                }?;
            }
            writeln!(f, "</div>")?;
        }
        Ok(())
    }
}
