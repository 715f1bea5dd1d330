//! The town's material, and the data that it reads. A new look or hour rewrites one small buffer, and moves nothing.

use bevy::asset::embedded_asset;
use bevy::material::OpaqueRendererMethod;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;

use super::eye::Eye;
use super::lamps::{MARK, SEEN_TO};
use super::levels::Levels;
use super::panes::PaneRank;
use super::{Look, Town};
use crate::format::gltf::look::{MOST_SATURATED, Uptake};
use crate::runtime::{daylight, is_night};

pub type TownMaterial = ExtendedMaterial<StandardMaterial, TownShading>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct TownShading {
    #[uniform(100)]
    finish: Finish,
    #[storage(101, read_only)]
    spaces: Handle<ShaderBuffer>,
    #[storage(102, read_only)]
    lights: Handle<ShaderBuffer>,
    #[storage(103, read_only)]
    state: Handle<ShaderBuffer>,
}

impl MaterialExtension for TownShading {
    fn fragment_shader() -> ShaderRef {
        "embedded://housegen/bevy/town.wgsl".into()
    }
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "town.wgsl");
    app.add_plugins(MaterialPlugin::<TownMaterial>::default());
}

// `town.wgsl` has these five as well.

/// How a material takes a look and the night. Flags are 0 or 1.
#[derive(ShaderType, Clone, Copy, Default)]
pub struct Finish {
    pub grime: f32,
    pub paint: f32,
    /// As a share of the most.
    pub saturation: f32,
    pub is_painted: f32,
    pub is_pane: f32,
    pub glows: f32,
}

/// What some surfaces are lit by: the outside of a house, a room, or a leaf's two sides.
#[derive(ShaderType, Clone, Copy)]
pub struct Space {
    pub house: u32,
    pub first_light: u32,
    pub lights: u32,
    pub is_indoors: u32,
}

#[derive(ShaderType, Clone, Copy, Default)]
pub struct Light {
    pub position: Vec3,
    /// Metres, for a lantern; 0 in a room, whose walls bound it.
    pub reach: f32,
    pub color: Vec3,
    /// A window shines by day, and a lamp by night.
    pub is_window: f32,
}

/// A look as the three tints that every other is a mixture of, and as the panes that it lights.
#[derive(ShaderType, Clone, Copy)]
struct Tints {
    grime: Vec3,
    pale: Vec3,
    full: Vec3,
    /// Panes of a lower rank are lit.
    pane_bar: u32,
    /// Its share of lit panes, over the share that was baked.
    far_glow: f32,
}

#[derive(ShaderType)]
struct State {
    night: f32,
    day: f32,
    /// The house that the eye is in, or -1.
    entered: i32,
    lamps_seen_to: f32,
    lamp_mark: f32,
    #[shader(size(runtime))]
    houses: Vec<Tints>,
}

/// The first spaces are the outsides of the houses, in their order.
#[derive(Default)]
pub struct Lighting {
    pub spaces: Vec<Space>,
    pub lights: Vec<Light>,
}

/// One level's buffers.
pub struct Shading {
    houses: Vec<(String, Look)>,
    buffers: [Handle<ShaderBuffer>; 3],
    written: Option<Moment>,
    /// As they were written, after so many of the town's recolourings.
    looks: Vec<Look>,
    recolorings: u64,
}

/// All that the state is made from, but for the looks.
#[derive(Clone, Copy, PartialEq)]
struct Moment {
    night: f32,
    day: f32,
    entered: i32,
}

impl Shading {
    pub fn new(
        houses: Vec<(String, Look)>,
        Lighting { spaces, mut lights }: Lighting,
        buffers: &mut Assets<ShaderBuffer>,
    ) -> Self {
        // A buffer may not be empty.
        lights.push(Light::default());
        let looks: Vec<Look> = houses.iter().map(|&(_, look)| look).collect();
        let state = state(&looks, &houses, Moment { night: 0.0, day: 0.0, entered: -1 });
        let buffers = [ShaderBuffer::from(spaces), lights.into(), state.into()].map(|buffer| buffers.add(buffer));
        Self { houses, buffers, written: None, looks, recolorings: 0 }
    }

    pub fn material(&self, (base, finish): (StandardMaterial, Finish)) -> TownMaterial {
        let [spaces, lights, state] = self.buffers.clone();
        // A deferred pass would light it without knowing its room.
        let base = StandardMaterial { opaque_render_method: OpaqueRendererMethod::Forward, ..base };
        TownMaterial { base, extension: TownShading { finish, spaces, lights, state } }
    }
}

fn state(looks: &[Look], baked: &[(String, Look)], Moment { night, day, entered }: Moment) -> State {
    let tints = |(look, (_, baked)): (&Look, &(String, Look))| {
        let (look, baked_share) = (look.numbers(), baked.numbers().lit_share());
        let [grime, pale, full] =
            [None, Some(0.0), Some(MOST_SATURATED)].map(|tint| look.tint(Uptake::of(tint)).to_array().into());
        let pane_bar = PaneRank::bar(look.lit_share(), baked_share).0.into();
        Tints { grime, pale, full, pane_bar, far_glow: look.lit_share() / baked_share }
    };
    State {
        night,
        day,
        entered,
        lamps_seen_to: SEEN_TO,
        lamp_mark: MARK,
        houses: looks.iter().zip(baked).map(tints).collect(),
    }
}

pub fn update(
    (town, eye): (Res<Town>, Res<Eye>),
    mut levels: ResMut<Levels>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    let house = eye.room.and_then(|room| town.room(room)).map(|room| room.house());
    let night = f32::from(is_night(town.hour)) * town.brightness;
    // In steps, so that a running clock does not rewrite every cell on every frame.
    let day = (daylight(town.hour).sqrt() as f32 * 64.0).ceil() / 64.0 * town.brightness;
    for scene in levels.scenes() {
        let (house, shading) = (house.filter(|house| house.cell() == scene.cell), &mut scene.shading);
        let entered = house.and_then(|house| shading.houses.iter().position(|(name, _)| name == house.name()));
        let moment = Moment { night, day, entered: entered.map_or(-1, |index| index as i32) };
        if std::mem::replace(&mut shading.recolorings, town.recolorings) != town.recolorings {
            let looks: Vec<Look> =
                shading.houses.iter().map(|(name, baked)| *town.recolored.get(name).unwrap_or(baked)).collect();
            shading.written.take_if(|_| looks != shading.looks);
            shading.looks = looks;
        }
        if shading.written.replace(moment) != Some(moment)
            && let Some(mut buffer) = buffers.get_mut(&shading.buffers[2])
        {
            buffer.set_data(state(&shading.looks, &shading.houses, moment));
        }
    }
}
