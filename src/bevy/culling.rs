//! Shows the rooms that the portal flood reaches.

use bevy::light::NotShadowReceiver;
use bevy::prelude::*;

use super::Town;
use super::eye::Eye;
use super::folder::cell_file;
use super::levels::Levels;
use super::rooms::{ROOMS, Rooms};
use super::scene::visibility;
use crate::runtime::{House, Location};

/// Shows the rooms that are in sight, and hides the others.
pub fn rooms(
    town: Res<Town>,
    levels: Res<Levels>,
    rooms: Res<Rooms>,
    eye: Res<Eye>,
    mut shown: Query<&mut Visibility>,
) {
    for (scene, sources) in levels.near(&town) {
        // While a rebake arrives, the flood may use another `rooms.bin` than the meshes did. Every room is shown then.
        let name = cell_file(scene.cell, ROOMS);
        let can_cull = rooms.loaded.get(&scene.cell).is_some_and(|loaded| loaded.hash(&name) == sources.hash(&name));
        for (&id, parts) in &scene.rooms {
            let is_seen = eye.sight.rooms_to_draw().binary_search(&Location::of_room(scene.cell, id)).is_ok();
            let mut entities = shown.iter_many_mut(parts.iter().map(|part| part.entity));
            while let Some(mut part) = entities.fetch_next() {
                part.set_if_neq(visibility(is_seen || !can_cull));
            }
        }
    }
}

/// The meshes that cast the shadows of one house's rooms.
#[derive(Default)]
pub struct Casters {
    /// The root entity of the house's level, and the house's name.
    house: Option<(Entity, String)>,
    entities: Vec<Entity>,
    material: Option<Handle<StandardMaterial>>,
}

/// Makes the rooms of the camera's house cast shadows, whether they are culled or not. Elsewhere only the shell casts
/// them, so sun from a window passes through floors and partitions; but that shows only from inside.
pub fn indoor_shadows(
    (town, levels, eye): (Res<Town>, Res<Levels>, Res<Eye>),
    mut casters: Local<Casters>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let house = eye.room.and_then(|room| town.room(room)).map(|room| room.house());
    let scene_of = |house: House| levels.near(&town).map(|(scene, _)| scene).find(|scene| scene.cell == house.cell());
    let found = house.and_then(scene_of).zip(house);
    let casting = casters.house.as_ref().map(|(root, name)| (*root, name.as_str()));
    if found.map(|(scene, house)| (scene.root, house.name())) == casting {
        return;
    }
    casters.house = found.map(|(scene, house)| (scene.root, house.name().into()));
    for entity in casters.entities.drain(..) {
        commands.entity(entity).try_despawn();
    }
    let Some((scene, house)) = found else { return };
    // The casters are drawn as additive black, which leaves the picture as it is.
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
