//! Finds what the figure of a fault should point at: places in a house, or boxes on members.

use std::cmp::Reverse;

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::context::Context;
use crate::format::shapes::Aabb;
use crate::input::kit::{Kit, Member};
use crate::pipeline::{Bake, House};
use crate::support::fault::{Fault, Source};
use crate::support::grid::{Edge, Storey};
use crate::support::sorted::SortedMap;

/// Where a fault shows on one storey of one house.
pub struct InHouse<'a> {
    pub house: &'a House,
    /// The storey of the places. For a fault on the roof, it may be above the top floor.
    pub storey: Storey,
    /// The places, in world coordinates.
    pub places: Vec<DVec3>,
}

/// Where a fault shows on one member of the kit.
pub struct OnMember<'a> {
    pub member: &'a Member,
    /// The boxes to mark, in the member's frame.
    pub boxes: Vec<Aabb>,
}

impl InHouse<'_> {
    /// The places on the house's grid, in squares. `square_size` is in metres.
    pub fn in_squares(&self, square_size: f32) -> Vec<Vec2> {
        self.places.iter().map(|&place| self.house.site.to_local(place.xz()) / square_size).collect()
    }
}

/// Whether `inner` starts within the part of a file that `outer` covers.
fn contains(outer: &Source, inner: &Source) -> bool {
    outer.span.contains(&inner.span.start) && outer.file.path == inner.file.path
}

/// Finds the first house that shows a fault, and the storey of that house with the most places.
pub fn in_house<'a>(context: &Context<'a>, fault: &Fault) -> Option<InHouse<'a>> {
    let Some(first) = fault.places.first() else { return in_plan(context.bake, fault.source.as_deref()?) };
    let house = *context.houses.get(first.house.as_str())?;
    let size = context.bake.kit.size;
    let mut storeys = SortedMap::<Storey, Vec<DVec3>>::new();
    for place in fault.places.iter().filter(|place| place.house == first.house).map(|place| DVec3::from(place.at)) {
        let above_ground_floor = place.y as f32 - house.site.frame.origin.y - size.plinth;
        let places = storeys.entry((above_ground_floor / size.storey).round() as Storey).or_default();
        if !places.contains(&place) {
            places.push(place);
        }
    }
    let (storey, places) = storeys.into_iter().min_by_key(|(_, places)| Reverse(places.len()))?;
    Some(InHouse { house, storey, places })
}

/// Locates a fault that has only a position in a plan file.
///
/// The result is the socket or door that is written at that position. If there is none, it is every street door.
fn in_plan<'a>(bake: &'a Bake, source: &Source) -> Option<InHouse<'a>> {
    let house = bake.houses().find(|house| contains(&house.site.plan.source, source))?;
    let plan = &house.site.plan;
    let socket = plan.sockets.iter().find(|socket| contains(&socket.source, source));
    let door = plan.doors.iter().find(|door| contains(&door.source, source));
    let (storey, edges) = match (socket, door) {
        (Some(socket), _) => (socket.storey, vec![socket.edge]),
        (None, Some(door)) => (0, vec![door.edge]),
        (None, None) => (0, house.street_doors().to_vec()),
    };
    let size = bake.kit.size;
    let in_world = |edge: Edge| {
        let local = (edge.middle() * size.square).extend(size.floor_height(storey)).xzy();
        DVec3::from(house.site.place(local).at)
    };
    Some(InHouse { house, storey, places: edges.into_iter().map(in_world).collect() })
}

/// Finds the members that a fault names. If it names none, finds the member whose manifest entry it points at.
pub fn on_members<'a>(kit: &'a Kit, fault: &Fault) -> Vec<OnMember<'a>> {
    let mut found: Vec<OnMember> = Vec::new();
    for place in &fault.members {
        let marked_box = Some(Aabb::new(place.min, place.max)).filter(|bounds| !bounds.is_empty());
        if let Some(known) = found.iter_mut().find(|known| known.member.spec.name == place.member) {
            known.boxes.extend(marked_box);
        } else if let Some(member) = kit.listed_members().find(|member| member.spec.name == place.member) {
            found.push(OnMember { member, boxes: Vec::from_iter(marked_box) });
        }
    }
    if found.is_empty()
        && let Some(source) = fault.source.as_deref()
    {
        let is_pointed_at = |member: &&Member| member.spec.source.as_ref().is_some_and(|entry| contains(entry, source));
        if let Some(member) = kit.listed_members().find(is_pointed_at) {
            found.push(OnMember { member, boxes: vec![member.bounds] });
        }
    }
    found
}
