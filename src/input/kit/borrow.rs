//! The furniture that a kit borrows from the built-in kit, so that any kit can furnish a house.

use super::folder::{BUILT_IN_NAME, Folder};
use super::furnishing::{self, Rule};
use super::manifest::{self, Manifest};
use super::{Dimensions, Kind, Materials, Member, Spec, measure};
use crate::support::fault::Fault;
use crate::support::sorted::SortedSet;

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
    let mut built_in = Manifest::default();
    built_in.materials = std::mem::take(materials);
    let read = built_in.read_from(Folder::BuiltIn, manifest::FURNITURE.into(), None);
    *materials = built_in.materials;
    // Reading the built-in furniture can fail, if the kit is already at its limit of materials.
    faults.extend(built_in.faults);
    read?;
    let rules = furnishing::overlay(built_in.rules, rules);
    let furniture = kit_members.iter().map(|member| &member.spec).filter(|spec| spec.kind == Kind::Furniture);
    let sorts: SortedSet<_> = furniture.map(|spec| &spec.fits).collect();
    let is_lacking = |spec: &Spec| {
        let is_essential = rules.iter().any(|rule| spec.fits.as_ref() == Some(&rule.put) && rule.is_essential);
        (is_essential || sorts.len() < FULL_SET) && !sorts.contains(&spec.fits)
    };
    let borrow = |(spec, models): (Spec, _)| {
        let name = format!("{BUILT_IN_NAME} {}", spec.name);
        measure::member(Spec { name, source: None, ..spec }, models, size, materials)
    };
    let borrowed = built_in.members.into_iter().filter(|(spec, _)| is_lacking(spec)).map(borrow).collect();
    Some((borrowed, rules))
}
