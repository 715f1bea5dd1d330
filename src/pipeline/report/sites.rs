//! Where to point for a fault: at places in a house, or at boxes on members.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::exhibits::Exhibitor;
use crate::format::shapes::Aabb;
use crate::input::kit::Member;
use crate::pipeline::House;
use crate::support::fault::{Fault, Source};
use crate::support::grid::{Edge, Storey};

/// Where a fault shows on one storey of one house.
pub struct InHouse<'a> {
    pub house: &'a House,
    /// It may be above the top floor, for a piece of the roof.
    pub storey: Storey,
    /// World coordinates.
    pub places: Vec<DVec3>,
}

pub struct OnMember<'a> {
    pub member: &'a Member,
    pub boxes: Vec<Aabb>,
}

fn holds(outer: &Source, inner: &Source) -> bool {
    outer.span.contains(&inner.span.start) && outer.file.path == inner.file.path
}

impl InHouse<'_> {
    pub fn squares(&self, square: f32) -> Vec<Vec2> {
        self.places.iter().map(|&place| self.house.site.to_local(place.xz()) / square).collect()
    }
}

impl<'a> Exhibitor<'a> {
    /// The first house that shows a fault, on the storey that shows it most.
    pub fn in_house(&self, fault: &Fault) -> Option<InHouse<'a>> {
        let Some(first) = fault.places.first() else { return self.in_plan(fault.source.as_deref()?) };
        let (house, size) = (*self.houses.get(first.house.as_str())?, self.bake.kit.size);
        let mut storeys = BTreeMap::<Storey, Vec<DVec3>>::new();
        for place in fault.places.iter().filter(|place| place.house == first.house).map(|place| DVec3::from(place.at)) {
            let storey = ((place.y as f32 - house.site.frame.origin.y - size.plinth) / size.storey).round() as Storey;
            let places = storeys.entry(storey).or_default();
            places.extend((!places.contains(&place)).then_some(place));
        }
        let (storey, places) = storeys.into_iter().min_by_key(|(_, places)| Reverse(places.len()))?;
        Some(InHouse { house, storey, places })
    }

    /// For a fault that names only its place in a plan: the socket or door that is written there, else every door.
    fn in_plan(&self, source: &Source) -> Option<InHouse<'a>> {
        let house = self.bake.houses().find(|house| holds(&house.site.plan.source, source))?;
        let (plan, size) = (&house.site.plan, self.bake.kit.size);
        let socket = plan.sockets.iter().find(|socket| holds(&socket.source, source));
        let door = plan.doors.iter().find(|door| holds(&door.source, source));
        let (storey, edges) = match (socket, door) {
            (Some(socket), _) => (socket.storey, vec![socket.edge]),
            (_, Some(door)) => (0, vec![door.edge]),
            _ => (0, house.street_doors().to_vec()),
        };
        let place = |edge: Edge| (edge.middle() * size.square).extend(size.floor_height(storey)).xzy();
        Some(InHouse {
            house,
            storey,
            places: edges.into_iter().map(|edge| house.site.place(place(edge)).at.into()).collect(),
        })
    }

    /// The members that a fault names, else the one whose entry it points at.
    pub fn on_members(&self, fault: &Fault) -> Vec<OnMember<'a>> {
        let members = self.bake.kit.members();
        let mut found: Vec<OnMember> = Vec::new();
        for place in &fault.members {
            let boxes = Some(Aabb::new(place.min, place.max)).filter(|own| !own.is_empty()).into_iter();
            match found.iter_mut().find(|known| known.member.spec.name == place.member) {
                Some(known) => known.boxes.extend(boxes),
                None => found.extend(
                    (members.iter().find(|member| member.spec.name == place.member))
                        .map(|member| OnMember { member, boxes: boxes.collect() }),
                ),
            }
        }
        if let Some(source) = fault.source.as_deref().filter(|_| found.is_empty()) {
            let member =
                members.iter().find(|member| member.spec.source.as_ref().is_some_and(|own| holds(own, source)));
            found.extend(member.map(|member| OnMember { member, boxes: vec![member.bounds] }));
        }
        found
    }
}
