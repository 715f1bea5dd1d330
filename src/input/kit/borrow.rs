//! What a kit takes from the built-in one, so that any kit can furnish a house.

use std::collections::BTreeSet;

use super::folder::{BUILT_IN_NAME, Folder};
use super::furnishing::{self, Rule};
use super::manifest::{self, Manifest};
use super::{Dimensions, Kind, Materials, Member, Spec, measure};
use crate::support::fault::Fault;

/// Sorts of furniture. A kit with fewer has only some odd props, such as a crate and a bench.
const FULL_SET: usize = 6;

/// The members, and all the rules.
pub fn furniture(
    own: &[Member],
    rules: Vec<Rule>,
    size: Dimensions,
    materials: &mut Materials,
    faults: &mut Vec<Fault>,
) -> Option<(Vec<Member>, Vec<Rule>)> {
    let mut lender = Manifest::default();
    lender.materials = std::mem::take(materials);
    let read = lender.read_from(Folder::BuiltIn, manifest::FURNITURE.into(), None);
    *materials = lender.materials;
    // A kit at the limit of its materials has no room for more.
    faults.extend(lender.faults);
    read?;
    let rules = furnishing::overlay(lender.rules, rules);
    let furniture = own.iter().map(|member| &member.spec).filter(|spec| spec.kind == Kind::Furniture);
    let words: BTreeSet<_> = furniture.map(|spec| &spec.fits).collect();
    let is_lacking = |spec: &Spec| {
        let is_essential = rules.iter().any(|rule| spec.fits.as_ref() == Some(&rule.put) && rule.is_essential);
        (is_essential || words.len() < FULL_SET) && !words.contains(&spec.fits)
    };
    let borrow = |(spec, models): (Spec, _)| {
        let name = format!("{BUILT_IN_NAME} {}", spec.name);
        measure::member(Spec { name, source: None, ..spec }, models, size, materials)
    };
    Some((lender.members.into_iter().filter(|(spec, _)| is_lacking(spec)).map(borrow).collect(), rules))
}
