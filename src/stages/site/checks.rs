//! Faults of a plan that show only beside its neighbours or the kit.

use std::collections::BTreeSet;

use super::{BLIND_WITHIN, Site};
use crate::format::words::Word;
use crate::input::json::suggest;
use crate::input::kit::{Kind, Kit};
use crate::input::plan::{Change, Override, Plan};
use crate::support::fault::{Code, Fault};

pub fn check_blind_walls(site: &Site, faults: &mut Vec<Fault>) {
    let hint = format!("put it on another wall, or leave more than {BLIND_WITHIN} m between the houses");
    for door in site.plan.doors.iter().filter(|door| site.blind.contains(&door.edge)) {
        let message = format!("the door on {} faces another house", door.edge);
        faults.push(Fault::new(Code::BlindDoor, message, &hint).at(&door.source));
    }
    for socket in site.plan.sockets.iter().filter(|socket| site.blind.contains(&socket.edge)) {
        let message = format!("the {} on {} faces another house, and is left empty", socket.kind, socket.edge);
        faults.push(Fault::new(Code::BlindSocket, message, &hint).at(&socket.source));
    }
}

pub fn check_sockets(plan: &Plan, kinds: &BTreeSet<&str>, faults: &mut Vec<Fault>) {
    for socket in plan.sockets.iter().filter(|socket| !kinds.contains(socket.kind.as_str())) {
        let message = format!("the kit has no prop that fits a {:?} socket", socket.kind);
        faults
            .push(Fault::new(Code::BadValue, message, suggest(&socket.kind, kinds.iter().copied())).at(&socket.source));
    }
}

pub fn check_overrides(plan: &Plan, kit: &Kit, faults: &mut Vec<Fault>) {
    for Override { change, source, .. } in &plan.inside.overrides {
        let names = || kit.named_members().map(|member| member.spec.name.as_str());
        let (message, hint) = match change {
            Change::Force(name) if !names().any(|known| known == name) => {
                let like: Vec<&str> =
                    kit.named_members().filter(|own| own.spec.is_called(name)).map(|own| &*own.spec.name).collect();
                (
                    format!("the kit has no member named {name:?}"),
                    if like.is_empty() { suggest(name, names()) } else { suggest("", like) },
                )
            }
            Change::Remove(Some(what))
                if Kind::spelt(what).is_none() && !kit.all_members().any(|own| own.spec.is_called(what)) =>
            {
                let fits = kit.all_members().filter_map(|member| member.spec.fits.as_deref());
                let known: BTreeSet<&str> =
                    Kind::WORDS.iter().map(|(_, word)| *word).chain(fits).chain(names()).collect();
                (format!("the kit has no kind or member called {what:?}"), suggest(what, known))
            }
            _ => continue,
        };
        faults.push(Fault::new(Code::BadValue, message, hint).at(source));
    }
}

pub fn note_defaults(site: &Site, faults: &mut Vec<Fault>) {
    let mut note = |code, field: &str| {
        let message = format!("a house has no `{field}`, so it got one that can change when plans are added");
        let fault = Fault::new(
            code,
            message,
            format!("give it a `{field}`, or run `housegen pin`, to keep saves and diffs steady"),
        );
        faults.push(Fault { places: vec![site.place(glam::Vec3::ZERO)], ..fault });
    };
    if site.plan.has_default_name {
        note(Code::DefaultName, "name");
    }
    if site.plan.position.is_none() {
        note(Code::DefaultPosition, "position");
    }
}
