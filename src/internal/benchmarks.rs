//! The entry points for `benches/stages.rs`. They are no part of the API.

use std::hint::black_box;

use crate::pipeline::Bake;
use crate::stages::{assemble, encode, layout};

/// A closure that runs one stage of the bake, and can be timed.
pub type Stage<'b> = Box<dyn FnMut() + Send + 'b>;

/// The stages to time, each with its name. Each does its work for every house of the bake, and throws the result away.
pub fn stages(bake: &Bake) -> [(&'static str, Stage<'_>); 3] {
    let Bake { kit, options, .. } = bake;
    let lay_out = move || {
        for site in bake.houses().map(|house| &house.site) {
            black_box(layout::arrange(layout::LayoutInput::new(&site.plan, &site.blind, kit.scale()), &mut Vec::new()));
        }
    };
    let houses: Vec<_> = bake.houses().map(|house| (&house.site, house.layout())).collect();
    let assemble = move || {
        for (site, layout) in &houses {
            black_box(assemble::assemble(site, layout, kit, options.body));
        }
    };
    let cells = move || {
        for &id in bake.cells.keys() {
            let mut cell = bake.cell(id);
            let light = bake.light_cell(&mut cell);
            black_box(encode::cell(&cell, light.as_ref(), kit, options));
        }
    };
    [("layout", Box::new(lay_out)), ("assembly", Box::new(assemble)), ("cell to bytes", Box::new(cells))]
}
