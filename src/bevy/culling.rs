//! Shows the rooms that the portal flood reaches.

use bevy::light::NotShadowReceiver;
use bevy::prelude::*;

use super::Town;
use super::eye::Eye;
use super::index::cell_file;
use super::levels::Levels;
use super::rooms::{ROOMS, Rooms};
use super::scene::visibility;
use crate::runtime::Location;

pub fn rooms(
    town: Res<Town>,
    levels: Res<Levels>,
    rooms: Res<Rooms>,
    eye: Res<Eye>,
    mut shown: Query<&mut Visibility>,
) {
    for (scene, sources) in levels.near(&town) {
        // While a rebake arrives, the flood may be of other rooms than these.
        let name = cell_file(scene.cell, ROOMS);
        let is_known = rooms.loaded.get(&scene.cell).map(|own| own.hash(&name) == sources.hash(&name));
        for (&id, parts) in &scene.rooms {
            let is_seen = eye.sight.rooms_to_draw().binary_search(&Location::of_room(scene.cell, id)).is_ok();
            let mut own = shown.iter_many_mut(parts.iter().map(|part| part.entity));
            while let Some(mut part) = own.fetch_next() {
                part.set_if_neq(visibility(is_seen || is_known != Some(true)));
            }
        }
    }
}

/// The meshes that cast the shadows of one house's rooms.
#[derive(Default)]
pub struct Casters {
    /// Its scene's root, and its name.
    house: Option<(Entity, String)>,
    entities: Vec<Entity>,
    material: Option<Handle<StandardMaterial>>,
}

/// Only the shell casts shadows, so sun from a window would pass through floors and partitions. That shows only from
/// inside, so the rooms of the eye's house cast too, culled or not.
pub fn shadows(
    (town, levels, eye): (Res<Town>, Res<Levels>, Res<Eye>),
    mut casters: Local<Casters>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let house = eye.room.and_then(|room| town.room(room)).map(|room| room.house());
    let found = house.and_then(|house| Some((levels.near(&town).find(|(own, _)| own.cell == house.cell())?.0, house)));
    if found.map(|(scene, house)| (scene.root, house.name()))
        == casters.house.as_ref().map(|(root, name)| (*root, name.as_str()))
    {
        return;
    }
    casters.house = found.map(|(scene, house)| (scene.root, house.name().into()));
    casters.entities.drain(..).for_each(|entity| commands.entity(entity).try_despawn());
    let Some((scene, house)) = found else { return };
    // Adding black leaves the picture as it is.
    let unseen = StandardMaterial {
        base_color: Color::BLACK,
        alpha_mode: AlphaMode::Add,
        unlit: true,
        fog_enabled: false,
        ..default()
    };
    let material = casters.material.get_or_insert_with(|| materials.add(unseen)).clone();
    let parts = house.rooms().filter_map(|room| scene.rooms.get(&room.location().room()?)).flatten();
    for mesh in parts.filter_map(|part| part.opaque_mesh.clone()) {
        let caster = (Mesh3d(mesh), MeshMaterial3d(material.clone()), NotShadowReceiver, ChildOf(scene.root));
        casters.entities.push(commands.spawn(caster).id());
    }
}
