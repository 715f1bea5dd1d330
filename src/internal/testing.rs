//! The baker's layers, for the tests in `tests/stages`.
//!
//! Those tests bake whole houses. As unit tests they would have the whole baker compiled a second time, which would
//! add a quarter to the time of `cargo test`.

use std::ops::Deref;
use std::sync::Arc;

use crate::format::cell::CellId;
use crate::input::kit::Kit;
use crate::input::options::Options;
use crate::input::plan::{self, Plan, Plans};
use crate::pipeline::{Bake, House, Outcome};
use crate::stages::bake::BakedCell;
use crate::support::fault::Fault;
use crate::tools::preview::Pops;

pub mod format {
    pub use crate::format::*;
}

pub mod input {
    pub use crate::input::*;
}

pub mod pipeline {
    pub use crate::pipeline::*;
}

pub mod stages {
    pub use crate::stages::*;
}

pub mod support {
    pub use crate::support::*;
}

pub mod tools {
    pub use crate::tools::*;
}

/// A prepared bake, with its kit, houses and cells open to a test.
#[derive(Debug)]
pub struct TestBake {
    bake: Bake,
    pub kit: Arc<Kit>,
}

impl TestBake {
    /// Prepares the text of a plan file.
    pub fn new(plans: &str, options: Options) -> Result<Self, Vec<Fault>> {
        let (plans, faults) = parse(plans);
        Bake::from_plans(plans, options, &mut Default::default(), faults).map(Self::open)
    }

    /// Prepares another plan file with this bake's options and its kit, which is painted already.
    pub fn with_other_plans(&self, plans: &str) -> Result<Self, Vec<Fault>> {
        let (plans, faults) = parse(plans);
        self.bake.with_other_plans(plans, faults).map(Self::open)
    }

    /// Prepares those of the plans that the kit can build.
    pub fn from_plans_that_fit(plans: Vec<Plan>, kit: Kit) -> Self {
        Self::open(Bake::from_plans_that_fit(plans, kit).0)
    }

    fn open(bake: Bake) -> Self {
        Self { kit: bake.kit.clone(), bake }
    }

    /// Changes the budget of a bake that was prepared with one.
    pub fn set_budget(&mut self, triangles: usize) {
        self.bake.options.budget = Some(triangles);
    }

    pub fn houses(&self) -> impl Iterator<Item = &House> {
        self.bake.houses()
    }

    pub fn first_house(&self) -> &House {
        self.houses().next().expect("the bake has a house")
    }

    pub fn cell_ids(&self) -> impl Iterator<Item = CellId> {
        self.bake.cells.keys().copied()
    }

    pub fn cell(&self, id: CellId) -> BakedCell<'_> {
        self.bake.cell(id)
    }

    pub fn first_cell(&self) -> BakedCell<'_> {
        self.cell(self.first_house().site.cell)
    }

    /// The faults that assembling and walking the first cell's houses finds.
    pub fn assembly_faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        self.bake.assemble_and_walk(self.first_house().site.cell, &mut faults);
        faults
    }

    pub fn dry_run(&self) -> Outcome {
        self.bake.dry_run()
    }

    pub fn pops(&self) -> Pops {
        self.bake.pops().expect("a bake in memory can be drawn")
    }
}

impl Deref for TestBake {
    type Target = Bake;

    fn deref(&self) -> &Bake {
        &self.bake
    }
}

fn parse(text: &str) -> (Plans, Vec<Fault>) {
    let mut faults = Vec::new();
    (plan::parse("test.json", text.as_bytes(), &mut faults), faults)
}
