//! Shows faults to people: as `report.html`, as annotations for GitHub, and as lines for the terminal.
//!
//! The page is made in two steps. `fragments` first renders every part that needs the kit or the plans. `page` then
//! puts those parts together with the faults and the cells' summaries. A merge of shards repeats only the second step.
//!
//! Names and messages are the users' text. Every form passes them through [`printable`], and then escapes them.

mod budgets;
mod context;
mod faults;
mod floor_plan;
mod fragments;
mod github;
mod house_cards;
pub(crate) mod html;
mod locate;
mod map;
mod models;
mod page;
mod shares;
mod street;
mod text;
mod todo;

pub use context::ReportKind;
pub use fragments::ReportFragments;
pub use github::annotation;
pub use models::ModelCard;
pub use page::Page;
pub use shares::Shares;
pub use text::{details, printable};
