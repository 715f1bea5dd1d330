//! The section "Faults": the faults under their codes, each with a figure that shows where it is.

use maud::{Markup, PreEscaped, html};

use super::context::{Context, Renderers};
use super::floor_plan;
use super::html::{figure, image, prose};
use super::locate::{self, InHouse};
use super::text::{point, printable};
use crate::pipeline::render::{MemberRenderer, Settings};
use crate::support::fault::{Fault, count};
use crate::support::sorted::SortedMap;

/// The most faults of one code that the page shows, so that it stays small enough to open. `faults.json` has them all.
const MAX_PER_CODE: usize = 40;
/// The most places, or marks on members, that are listed under one fault.
const MAX_LISTED: usize = 30;
const HOUSE_PICTURE_SIZE: [u32; 2] = [560, 400];
/// The angle from which a fault on a roof is seen, in degrees above the horizon.
const ROOF_ELEVATION: f64 = 35.0;

/// Groups the faults by code, in the order in which the codes first appear.
fn by_code(faults: &[Fault]) -> Vec<Vec<&Fault>> {
    let mut groups: Vec<Vec<&Fault>> = Vec::new();
    for fault in faults {
        match groups.iter_mut().find(|group| group[0].code == fault.code) {
            Some(group) => group.push(fault),
            None => groups.push(vec![fault]),
        }
    }
    groups
}

/// The content of the section. `figures` is what [`figures`] made.
pub fn section(faults: &[Fault], figures: &SortedMap<String, String>) -> Markup {
    html! {
        @if faults.is_empty() { p.aside { "No faults." } }
        @for group in by_code(faults) {
            @let code = group[0].code;
            @let severity = code.severity();
            h3 { span.tag.(severity) { (severity) } " " (code) " " small { (count(group.len(), "cause")) } }
            @for fault in group.iter().take(MAX_PER_CODE) { (card(fault, figures)) "\n" }
            @if group.len() > MAX_PER_CODE {
                p.aside { "The other " (group.len() - MAX_PER_CODE) " are in faults.json." }
            }
        }
    }
}

fn card(fault: &Fault, figures: &SortedMap<String, String>) -> Markup {
    let places = folded_list("place", &fault.places, |place| format!("{} at {:.1?}", place.house, place.at));
    let marks = folded_list("mark", &fault.members, |mark| {
        format!("{} from {} to {}", mark.member, point(mark.min), point(mark.max))
    });
    html! {
        article.card.(fault.severity()) {
            div {
                p { b { (prose(&fault.message)) } }
                p { "Hint: " (prose(&fault.hint)) }
                @if let Some(source) = &fault.source {
                    p.aside {
                        (printable(source.file.name())) ", line " (source.line()) " "
                        code { (printable(&source.field)) }
                    }
                }
                (places)
                (marks)
            }
            @if let Some(figure) = figures.get(&figure_key(fault)) { (PreEscaped(figure)) }
        }
    }
}

/// A list that shows only its length until it is clicked. An empty list shows nothing.
fn folded_list<T>(noun: &str, items: &[T], describe: impl Fn(&T) -> String) -> Markup {
    html! {
        @if !items.is_empty() {
            details {
                summary { (count(items.len(), noun)) }
                ul {
                    @for item in items.iter().take(MAX_LISTED) { li { (printable(&describe(item))) } }
                    @if items.len() > MAX_LISTED { li { "and more" } }
                }
            }
        }
    }
}

/// The key under which a fault's figure is stored.
///
/// A figure shows the first house that has the fault. That house differs from shard to shard, so the key includes it.
fn figure_key(fault: &Fault) -> String {
    let source = fault.source.as_ref().map(|source| (source.file.name(), source.line(), source.column()));
    format!("{:?}", (fault.code, &fault.message, source, fault.places.first().map(|place| &place.house)))
}

/// Renders the HTML of a figure for each fault that the page may show, by [`figure_key`].
pub fn figures(context: &Context, renderers: Option<&Renderers>) -> SortedMap<String, String> {
    let mut shown: Vec<&Fault> =
        by_code(context.faults).into_iter().flat_map(|group| group.into_iter().take(MAX_PER_CODE)).collect();
    if context.bake.options.shard.is_some() {
        // A fault that several shards share may be among the first of the whole town, though not of this shard.
        shown.extend(context.faults.iter().filter(|fault| fault.source.is_none()));
    }
    let by_key: SortedMap<String, &Fault> = shown.into_iter().map(|fault| (figure_key(fault), fault)).collect();
    by_key.into_iter().map(|(key, fault)| (key, fault_figure(context, fault, renderers).into_string())).collect()
}

fn fault_figure(context: &Context, fault: &Fault, renderers: Option<&Renderers>) -> Markup {
    match (locate::in_house(context, fault), renderers) {
        (Some(location), _) => house_figure(context, &location, renderers),
        (None, Some(renderers)) => member_figures(context, fault, renderers),
        (None, None) => html! {},
    }
}

/// A render of the house with a pin at each place. Without a render, the places are marked on a floor plan.
fn house_figure(context: &Context, location: &InHouse, renderers: Option<&Renderers>) -> Markup {
    let name = &location.house.site.plan.name;
    let layout = location.house.layout();
    // A fault on the roof has no storey.
    let storey = Some(location.storey).filter(|storey| layout.floors.contains_key(storey));
    let caption = format!("{name}, {}", storey.map_or("roof".into(), floor_plan::storey_name));
    let elevation = storey.is_none().then_some(ROOF_ELEVATION);
    let settings = Settings { size: Some(HOUSE_PICTURE_SIZE), elevation, ..Settings::default() };
    let picture =
        renderers.and_then(|renderers| renderers.town.house(Some(name), storey, &location.places, &settings).ok());
    if let Some(picture) = picture {
        return figure(image(&picture, "The house, with a pin at each place"), &caption);
    }
    let top_storey = layout.floors.keys().last().copied().unwrap_or(0);
    let marks = location.in_squares(context.bake.kit.size.square);
    figure(floor_plan::svg(location.house, &layout, storey.unwrap_or(top_storey), &marks), &caption)
}

/// Renders of the members that a fault is on, or a block-out of the member that is missing.
fn member_figures(context: &Context, fault: &Fault, renderers: &Renderers) -> Markup {
    if let Some(wanted) = &fault.wanted
        && fault.members.is_empty()
    {
        return figure(image(&MemberRenderer::block_out(&wanted.mesh), "A block-out"), "what is missing");
    }
    // The message names the first member. The last member is the other side of a seam.
    let mut locations = locate::on_members(&context.bake.kit, fault).into_iter();
    let first_and_last = [locations.next(), locations.next_back()];
    html! {
        div.stack {
            @for location in first_and_last.into_iter().flatten() {
                @let picture = renderers.members.marked(location.member, &location.boxes);
                @let caption = format!("{}, from the front and from behind", location.member.spec.name);
                (figure(image(&picture, "The member, with a box round the place"), &caption))
            }
        }
    }
}
