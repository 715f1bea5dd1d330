//! What a kit borrows from the built-in kit, so that any kit can furnish a house and has ground to stand it on.

use super::folder::{BUILT_IN_NAME, Folder};
use super::furnishing::{self, Rule};
use super::manifest::{self, Manifest};
use super::measure::{self, Models};
use super::{Dimensions, Kind, Materials, Member, Outdoors, Spec};
use crate::input::json::suggest;
use crate::support::fault::{Code, Fault};
use crate::support::sorted::{SortedSet, StableSort};

/// The number of sorts of furniture that make a full set. A kit with fewer has only a few odd pieces, such as a crate
/// and a bench, so it borrows every sort that it lacks.
const FULL_SET: usize = 6;

/// Returns the built-in furniture that the kit lacks, and the built-in furnishing rules with the kit's `rules` laid
/// over them.
pub fn furniture(
    kit_members: &[Member],
    rules: Vec<Rule>,
    size: Dimensions,
    materials: &mut Materials,
    faults: &mut Vec<Fault>,
) -> Option<(Vec<Member>, Vec<Rule>)> {
    let built_in = read_built_in(manifest::FURNITURE, materials, faults)?;
    let specs = kit_members.iter().map(|member| &member.spec).chain(built_in.members.iter().map(|(spec, _)| spec));
    let mut known: SortedSet<&str> = specs.filter_map(|spec| spec.fits.as_deref()).collect();
    // The built-in rules also place sorts that only other kits have.
    known.extend(built_in.rules.iter().map(|rule| rule.put.as_str()));
    for rule in rules.iter().filter(|rule| rule.chance > 0.0 && !known.contains(rule.put.as_str())) {
        let message = format!("the kit has no furniture that fits {:?}, so the rule places none", rule.put);
        faults.push(Fault::new(Code::UnknownProp, message, suggest(&rule.put, known.iter().copied())).at(&rule.source));
    }
    let rules = furnishing::overlay(built_in.rules, rules, |rule| &rule.put);
    let furniture = kit_members.iter().map(|member| &member.spec).filter(|spec| spec.kind == Kind::Furniture);
    let sorts: SortedSet<_> = furniture.map(|spec| &spec.fits).collect();
    let is_lacking = |spec: &Spec| {
        let is_essential = rules.iter().any(|rule| spec.fits.as_ref() == Some(&rule.put) && rule.is_essential);
        (is_essential || sorts.len() < FULL_SET) && !sorts.contains(&spec.fits)
    };
    let lacking = built_in.members.into_iter().filter(|(spec, _)| is_lacking(spec));
    Some((lacking.map(|member| borrow(member, size, materials)).collect(), rules))
}

/// Adds to a kit's outdoor set each built-in surface that it lacks, and lays its rules over the built-in kit's. If it
/// `takes_props`, it also gets each sort of prop that it lacks.
pub fn outdoors(
    kit: Outdoors,
    takes_props: bool,
    size: Dimensions,
    materials: &mut Materials,
    faults: &mut Vec<Fault>,
) -> Option<Outdoors> {
    let built_in = read_built_in(manifest::OUTDOORS, materials, faults)?;
    let is_lacking = |spec: &Spec| kit.of_kind(spec.kind, spec.fits.as_deref().unwrap_or_default()).next().is_none();
    let lacking =
        built_in.members.into_iter().filter(|(spec, _)| is_lacking(spec) && (takes_props || spec.kind == Kind::Ground));
    let mut members: Vec<Member> = lacking.map(|member| borrow(member, size, materials)).collect();
    members.extend(kit.members);
    members.stable_sort_by(|a, b| a.spec.name.cmp(&b.spec.name));
    // A kit that replaces every built-in rule keeps its rules' order, so a copy of the built-in kit gives the same ground.
    let replaces_every_rule =
        built_in.outdoor_rules.iter().all(|default| kit.rules.iter().any(|kit_rule| kit_rule.put == default.put));
    let inherited = if replaces_every_rule { Vec::new() } else { built_in.outdoor_rules };
    Some(Outdoors { members, rules: furnishing::overlay(inherited, kit.rules, |rule| &rule.put) })
}

/// Reads one of the built-in kit's manifests, and adds its materials to the kit's.
fn read_built_in(file: &str, materials: &mut Materials, faults: &mut Vec<Fault>) -> Option<Manifest> {
    let mut built_in = Manifest::default();
    built_in.materials = std::mem::take(materials);
    let read = built_in.read_from(Folder::BuiltIn, file.into(), None);
    *materials = std::mem::take(&mut built_in.materials);
    // Reading can fail, if the kit is already at its limit of materials.
    faults.append(&mut built_in.faults);
    read.map(|()| built_in)
}

fn borrow((spec, models): (Spec, Models), size: Dimensions, materials: &Materials) -> Member {
    let name = format!("{BUILT_IN_NAME} {}", spec.name);
    measure::member(Spec { name, source: None, ..spec }, models, size, materials)
}
