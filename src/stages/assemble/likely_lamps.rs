//! Where a house's outdoor lamps will hang, as far as its site tells without assembling it.
//!
//! The ground and the neighbours are lit by these. They are estimates: each takes the kit's first wall and lamp,
//! and ignores jetties, low ceilings and other props on its wall.

use glam::{Vec3, Vec3Swizzles};

use super::GridPlace;
use super::fixtures::{BESIDE_OPENING, LANTERN_HEIGHT, PROP_HEIGHT};
use super::sockets::{LAMPLIGHT, LIGHT};
use crate::format::shapes::Frame;
use crate::input::kit::{Kind, Kit, Member};
use crate::stages::site::Site;
use crate::support::grid::Edge;

/// The position of each flame in the house's frame, with its colour.
pub fn likely_lamps(site: &Site, kit: &Kit) -> Vec<(Vec3, Vec3)> {
    let size = kit.size;
    let plan = &site.plan;
    let first = |kind: Kind, fits: Option<&str>| {
        kit.all_members().find(|member| {
            member.spec.kind == kind && fits.is_none_or(|fits| member.spec.fits.as_deref() == Some(fits))
        })
    };
    let mount_on = |kind: Kind, socket: &str| {
        let mut walls = kit.all_members().filter(|member| member.spec.kind == kind);
        walls.find_map(|wall| Some(wall.spec.socket(socket)?.at))
    };
    let flame = |lamp: &Member, at: GridPlace, middle: glam::Vec2, mount: Vec3| {
        let is_removed = plan.inside.overrides.iter().any(|rule| rule.removes(&lamp.spec, at));
        let socket = lamp.spec.socket(LIGHT);
        let is_lamp = socket.is_some() || lamp.spec.kind == Kind::Lantern || lamp.spec.fits.as_deref() == Some("lamp");
        let wall = Frame::new((middle * size.square).extend(size.floor_height(at.storey)).xzy(), at.side?.degrees());
        let position = wall.to_outer(mount + socket.map_or(lamp.bounds.center(), |flame| flame.at));
        (is_lamp && !is_removed).then(|| (position, socket.and_then(|flame| flame.color).unwrap_or(LAMPLIGHT)))
    };

    let opening = first(Kind::Doorway, None).and_then(|doorway| doorway.spec.door).map_or(0.0, |door| door.width);
    let beside_door =
        mount_on(Kind::Doorway, "lantern").unwrap_or(Vec3::new(opening / 2.0 + BESIDE_OPENING, LANTERN_HEIGHT, 0.0));
    let has_walls = |door: &&Edge| plan.massing.is_indoors(0, door.square);
    let lanterns = site.frontage.approaches.keys().filter(has_walls).filter_map(|&door| {
        flame(first(Kind::Lantern, None)?, GridPlace::edge(0, door), site.door_middle(door), beside_door)
    });
    let props = plan.sockets.iter().filter(|socket| !site.blind.contains(&socket.edge)).filter_map(|socket| {
        let mount = mount_on(Kind::Wall, &socket.kind).unwrap_or(Vec3::Y * PROP_HEIGHT);
        let jetty = if plan.massing.is_jettied(socket.storey, socket.edge) { size.jetty() } else { 0.0 };
        flame(
            first(Kind::Prop, Some(&socket.kind))?,
            GridPlace::edge(socket.storey, socket.edge),
            socket.edge.middle(),
            mount + Vec3::Z * jetty,
        )
    });
    lanterns.chain(props).collect()
}
