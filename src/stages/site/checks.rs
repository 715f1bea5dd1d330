//! Finds the faults in a plan that can be seen only when it is compared with its neighbours or with the kit.

use super::{BLIND_WITHIN, Site};
use crate::format::words::Word;
use crate::input::json::suggest;
use crate::input::kit::{Kind, Kit};
use crate::input::plan::{Change, Override, Plan};
use crate::support::fault::{Code, Fault};
use crate::support::grid::Edge;
use crate::support::sorted::SortedSet;

/// Adds a fault for each door, jetty or socket that the plan puts in a blind wall.
pub fn check_blind_walls(site: &Site, faults: &mut Vec<Fault>) {
    let hint = format!("put it on another wall, or leave more than {BLIND_WITHIN} m between the houses");
    for door in site.plan.doors.iter().filter(|door| door.leaves().any(|leaf| site.blind.contains(&leaf))) {
        let message = format!("the door on {} faces another house", door.edge);
        faults.push(Fault::new(Code::BlindDoor, message, &hint).at(&door.source));
    }
    for wing in &site.plan.wings {
        let Some(side) = wing.jetty else { continue };
        let is_blind =
            |edge: &Edge| site.plan.massing.is_jettied(wing.levels() - 1, *edge) && site.blind.contains(edge);
        if let Some(edge) = wing.rect.squares().map(|square| square.edge(side)).find(is_blind) {
            let message = format!("the jetty on {edge} overhangs another house");
            faults.push(Fault::new(Code::BadWing, message, &hint).at(&wing.source));
        }
    }
    for socket in site.plan.sockets.iter().filter(|socket| site.blind.contains(&socket.edge)) {
        let message = format!("the {} on {} faces another house, and is left empty", socket.kind, socket.edge);
        faults.push(Fault::new(Code::BlindSocket, message, &hint).at(&socket.source));
    }
}

/// Adds a fault for each socket whose kind is not among the `kinds` that the kit has props for.
pub fn check_sockets(plan: &Plan, kinds: &SortedSet<&str>, faults: &mut Vec<Fault>) {
    for socket in plan.sockets.iter().filter(|socket| !kinds.contains(socket.kind.as_str())) {
        let message = format!("the kit has no prop that fits a {:?} socket", socket.kind);
        let hint = suggest(&socket.kind, kinds.iter().copied());
        faults.push(Fault::new(Code::BadValue, message, hint).at(&socket.source));
    }
}

/// Adds a fault for each override that names a member or a kind which the kit does not have.
pub fn check_overrides(plan: &Plan, kit: &Kit, faults: &mut Vec<Fault>) {
    for Override { change, source, .. } in &plan.inside.overrides {
        let names = || kit.named_members().map(|member| member.spec.name.as_str());
        let (message, hint) = match change {
            Change::Force(name) if !names().any(|known| known == name) => {
                let similar = kit.named_members().filter(|member| member.spec.is_called(name));
                let similar: Vec<&str> = similar.map(|member| &*member.spec.name).collect();
                let hint = if similar.is_empty() { suggest(name, names()) } else { suggest("", similar) };
                (format!("the kit has no member named {name:?}"), hint)
            }
            Change::Remove(Some(what))
                if Kind::spelt(what).is_none() && !kit.all_members().any(|member| member.spec.is_called(what)) =>
            {
                let fits = kit.all_members().filter_map(|member| member.spec.fits.as_deref());
                let known: SortedSet<&str> =
                    Kind::WORDS.iter().map(|(_, word)| *word).chain(fits).chain(names()).collect();
                (format!("the kit has no kind or member called {what:?}"), suggest(what, known))
            }
            _ => continue,
        };
        faults.push(Fault::new(Code::BadValue, message, hint).at(source));
    }
}

/// Adds a note if the plan's position was scaled because the plan was written for squares of another size than the
/// kit's.
pub fn note_scaling(plan: &Plan, kit: &Kit, faults: &mut Vec<Fault>) {
    let scale = plan.spacing(kit.size.square).x;
    if scale != 1.0 {
        let message = format!("positions were scaled by {scale:.3} to suit the kit's squares of {} m", kit.size.square);
        let hint = "remove `square` from the plans to keep them as written";
        faults.push(Fault::new(Code::ScaledPositions, message, hint));
    }
}

/// Adds a note if housegen chose the house's name or its position.
pub fn note_defaults(site: &Site, faults: &mut Vec<Fault>) {
    let mut note = |code, field: &str| {
        let message = format!("a house has no `{field}`, so it got one that can change when plans are added");
        let hint = format!("give it a `{field}`, or run `housegen pin`, to keep saves and diffs steady");
        faults.push(Fault { places: vec![site.place(glam::Vec3::ZERO)], ..Fault::new(code, message, hint) });
    };
    if site.plan.has_default_name {
        note(Code::DefaultName, "name");
    }
    if site.plan.position.is_none() {
        note(Code::DefaultPosition, "position");
    }
}
