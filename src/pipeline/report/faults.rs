//! The faults, under their codes, each with a picture of where it is.

use std::fmt::{self, Display, Formatter};

use super::exhibits::{Camera, Exhibitor, key};
use super::floor_plan;
use super::html::{Text, image, point, prose};
use super::page::Page;
use super::sites::InHouse;
use crate::pipeline::render::{Settings, Studio};
use crate::support::fault::{Fault, count};

/// The page stays small enough to open; `faults.json` has everything.
pub const MOST_OF_A_CODE: usize = 40;
const MOST_LISTED: usize = 30;
const HOUSE_SIZE: [u32; 2] = [560, 400];

/// In the order that their codes first come.
pub fn by_code(faults: &[Fault]) -> Vec<Vec<&Fault>> {
    let mut groups: Vec<Vec<&Fault>> = Vec::new();
    for fault in faults {
        match groups.iter_mut().find(|alike| alike[0].code == fault.code) {
            Some(alike) => alike.push(fault),
            None => groups.push(vec![fault]),
        }
    }
    groups
}

impl Page<'_> {
    pub fn write_faults(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "<section id=\"faults\">\n<h2>Faults</h2>")?;
        if self.faults.is_empty() {
            writeln!(f, "<p class=\"aside\">No faults.</p>")?;
        }
        for alike in by_code(self.faults) {
            let code = alike[0].code;
            let (severity, causes) = (code.severity(), count(alike.len(), "cause"));
            writeln!(f, "<h3><span class=\"tag {severity}\">{severity}</span> {code} <small>{causes}</small></h3>")?;
            alike.iter().take(MOST_OF_A_CODE).try_for_each(|fault| self.write_fault(f, fault))?;
            if alike.len() > MOST_OF_A_CODE {
                writeln!(f, "<p class=\"aside\">The other {} are in faults.json.</p>", alike.len() - MOST_OF_A_CODE)?;
            }
        }
        writeln!(f, "</section>")
    }

    fn write_fault(&self, f: &mut Formatter, fault: &Fault) -> fmt::Result {
        writeln!(f, "<article class=\"card {}\"><div>\n<p><b>{}</b></p>", fault.severity(), prose(&fault.message))?;
        writeln!(f, "<p>Hint: {}</p>", prose(&fault.hint))?;
        if let Some(source) = &fault.source {
            let (file, line, field) = (Text(source.file.name()), source.line(), Text(&source.field));
            writeln!(f, "<p class=\"aside\">{file}, line {line} <code>{field}</code></p>")?;
        }
        list(f, "place", &fault.places, |place| format!("{} at {:.1?}", place.house, place.at))?;
        list(f, "mark", &fault.members, |on| format!("{} from {} to {}", on.member, point(on.min), point(on.max)))?;
        writeln!(f, "</div>\n{}</article>", self.exhibits.figures.get(&key(fault)).map_or("", String::as_str))
    }
}

impl Exhibitor<'_> {
    pub fn write_figure(&self, f: &mut Formatter, fault: &Fault, camera: Option<&Camera>) -> fmt::Result {
        match (self.in_house(fault), camera) {
            (Some(found), _) => self.write_house(f, &found, camera),
            (None, Some(camera)) => self.write_members(f, fault, camera),
            (None, None) => Ok(()),
        }
    }

    fn write_house(&self, f: &mut Formatter, found: &InHouse, camera: Option<&Camera>) -> fmt::Result {
        let (name, layout) = (&found.house.site.plan.name, found.house.layout());
        let inside = Some(found.storey).filter(|storey| layout.floors.contains_key(storey));
        let caption = format!("{name}, {}", inside.map_or("roof".into(), floor_plan::storey_name));
        let settings =
            Settings { size: Some(HOUSE_SIZE), elevation: inside.is_none().then_some(35.0), ..Settings::default() };
        match camera.and_then(|camera| camera.stage.house(Some(name), inside, &found.places, &settings).ok()) {
            Some(picture) => figure(f, image(&picture, "The house, with a pin at each place"), &caption),
            None => {
                let storey = inside.or(layout.floors.keys().last().copied()).unwrap_or(0);
                figure(
                    f,
                    floor_plan::svg(found.house, &layout, storey, &found.squares(self.bake.kit.size.square)),
                    &caption,
                )
            }
        }
    }

    fn write_members(&self, f: &mut Formatter, fault: &Fault, camera: &Camera) -> fmt::Result {
        if let Some(wanted) = fault.wanted.as_ref().filter(|_| fault.members.is_empty()) {
            return figure(f, image(&Studio::block_out(&wanted.mesh), "A block-out"), "what is missing");
        }
        // The first, which the message names, and the last, which is the other side of a seam.
        let mut found = self.on_members(fault).into_iter();
        let found = [found.next(), found.next_back()].into_iter().flatten();
        writeln!(f, "<div class=\"stack\">")?;
        for on in found {
            let picture = camera.studio.marked(on.member, &on.boxes);
            let caption = format!("{}, from the front and from behind", on.member.spec.name);
            figure(f, image(&picture, "The member, with a box round the place"), &caption)?;
        }
        writeln!(f, "</div>")
    }
}

fn figure(f: &mut Formatter, picture: impl Display, caption: &str) -> fmt::Result {
    writeln!(f, "<figure>{picture}<figcaption>{}</figcaption></figure>", Text(caption))
}

fn list<T>(f: &mut Formatter, noun: &str, items: &[T], line: impl Fn(&T) -> String) -> fmt::Result {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(f, "<details><summary>{}</summary><ul>", count(items.len(), noun))?;
    items.iter().take(MOST_LISTED).try_for_each(|item| writeln!(f, "<li>{}", Text(line(item))))?;
    writeln!(f, "{}</ul></details>", if items.len() > MOST_LISTED { "<li>and more" } else { "" })
}
