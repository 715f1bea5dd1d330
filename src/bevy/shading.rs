//! The town's material, and the data that it reads. A new look or hour rewrites one small buffer, and moves nothing.

use bevy::asset::embedded_asset;
use bevy::material::OpaqueRendererMethod;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;

use super::panes::PaneRank;
use super::{Look, Town};
use crate::format::gltf::look::{MAX_SATURATION, Uptake};

/// The distance from the camera, in metres, by which outdoor lamps have faded out. They fade so that none goes out
/// abruptly when `lod0` ends.
pub const LAMP_FADE_END: f32 = 60.0;
/// The shadow depth bias by which the shader recognises the plugin's point lights, once it is multiplied by their
/// [`LampKind`]. No light with shadows would have such a bias.
pub const LAMP_MARK: f32 = -1.0;

/// The kind of lamp that one of the plugin's point lights stands at. Each kind lights more of the town than the last.
#[derive(Clone, Copy)]
pub enum LampKind {
    /// A lamp in a room. Its point light lights none of the town.
    Indoor = 1,
    /// A lamp on the outside of a house. Its point light lights the ground.
    Lantern,
    /// A lamp on a ground tile. Its point light lights the ground and the outsides of houses.
    Street,
}

pub type TownMaterial = ExtendedMaterial<StandardMaterial, TownShading>;

/// What the town's shader reads beyond Bevy's standard material.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct TownShading {
    #[uniform(100)]
    params: MaterialParams,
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

// `town.wgsl` declares the next five structs too, and the two sets must agree.

/// How a material responds to a house's look and to the night. The first three fields are its [`Uptake`]. The flags are
/// 0 or 1.
#[derive(ShaderType, Clone, Copy, Default)]
pub struct MaterialParams {
    pub grime: f32,
    pub paint: f32,
    /// The paint's saturation, as a share of [`MAX_SATURATION`].
    pub saturation: f32,
    pub is_painted: f32,
    pub is_pane: f32,
    pub glows: f32,
}

/// Surfaces that share a run of lights: the outside of a house, a room, a leaf's two sides, or a ground tile.
#[derive(ShaderType, Clone, Copy)]
pub struct Space {
    pub house: u32,
    pub first_light: u32,
    /// The number of lights, from `first_light` on.
    pub lights: u32,
    pub is_indoors: u32,
    /// The last [`LampKind`] whose point lights the surfaces ignore.
    pub last_ignored: u32,
}

#[derive(ShaderType, Clone, Copy, Default)]
pub struct Light {
    pub position: Vec3,
    /// How far the light reaches, in metres. It is 0 for a light in a room, which only the room's surfaces take.
    pub reach: f32,
    pub color: Vec3,
    /// 1 for a window, which shines by day, and 0 for a lamp, which shines by night.
    pub is_window: f32,
}

/// A house's look, for the shader: the three tints that any material's tint is a mixture of, and which panes are lit.
#[derive(ShaderType, Clone, Copy, Default)]
struct Tints {
    /// The tint of a material that takes no hue.
    grime: Vec3,
    /// The tint of paint with no saturation.
    pale: Vec3,
    /// The tint of paint with the most saturation.
    full: Vec3,
    /// The [`PaneRank`] under which panes are lit.
    pane_threshold: u32,
    /// The factor on the far block's glow: the house's share of lit panes, over the share that was baked.
    far_glow: f32,
}

/// All that a level's shader reads which can change while the game runs.
#[derive(ShaderType)]
struct State {
    /// The brightness of lamps and lit panes. It is 0 by day.
    night: f32,
    /// The brightness of the daylight through windows.
    day: f32,
    /// The index of the house that the camera is in, or -1.
    entered: i32,
    lamp_fade_end: f32,
    lamp_mark: f32,
    #[shader(size(runtime))]
    houses: Vec<Tints>,
}

/// A level's spaces and their lights. The first spaces are the outsides of the houses, in their order.
#[derive(Default)]
pub struct Lighting {
    pub spaces: Vec<Space>,
    pub lights: Vec<Light>,
}

/// The shader's buffers for one level.
pub struct Shading {
    /// Each house's name, and the look that it was baked with.
    houses: Vec<(String, Look)>,
    spaces: Handle<ShaderBuffer>,
    lights: Handle<ShaderBuffer>,
    state: Handle<ShaderBuffer>,
    /// The conditions that `state` holds, or `None` if it must be written again.
    written: Option<Conditions>,
    /// The looks that `state` holds.
    looks: Vec<Look>,
    /// The town's count of recolourings when `looks` was last brought up to date.
    recolorings: u64,
}

/// All that a level's [`State`] is made from, except the houses' looks.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Conditions {
    pub night: f32,
    pub day: f32,
    /// The index of the house that the camera is in, if that is one of the level's.
    pub entered: Option<usize>,
}

impl Shading {
    pub fn new(
        houses: Vec<(String, Look)>,
        Lighting { spaces, mut lights }: Lighting,
        buffers: &mut Assets<ShaderBuffer>,
    ) -> Self {
        // An unused light is added, since a buffer may not be empty.
        lights.push(Light::default());
        let looks: Vec<Look> = houses.iter().map(|&(_, look)| look).collect();
        Self {
            spaces: buffers.add(ShaderBuffer::from(spaces)),
            lights: buffers.add(ShaderBuffer::from(lights)),
            state: buffers.add(ShaderBuffer::from(state(&looks, &houses, Conditions::default()))),
            houses,
            written: None,
            looks,
            recolorings: 0,
        }
    }

    /// Binds a material to this level's buffers.
    pub fn material(&self, (base, params): (StandardMaterial, MaterialParams)) -> TownMaterial {
        // A deferred pass would light a surface without knowing its room.
        let base = StandardMaterial { opaque_render_method: OpaqueRendererMethod::Forward, ..base };
        let extension =
            TownShading { params, spaces: self.spaces.clone(), lights: self.lights.clone(), state: self.state.clone() };
        TownMaterial { base, extension }
    }

    pub fn house_index(&self, name: &str) -> Option<usize> {
        self.houses.iter().position(|(house, _)| house == name)
    }

    /// Rewrites the state's buffer if the conditions, or the look of one of this level's houses, have changed.
    pub fn update(&mut self, town: &Town, conditions: Conditions, buffers: &mut ResMut<Assets<ShaderBuffer>>) {
        if self.recolorings != town.recolorings {
            self.recolorings = town.recolorings;
            let looks: Vec<Look> =
                self.houses.iter().map(|(name, baked)| *town.recolored.get(name).unwrap_or(baked)).collect();
            if looks != self.looks {
                self.looks = looks;
                self.written = None;
            }
        }
        if self.written == Some(conditions) {
            return;
        }
        self.written = Some(conditions);
        if let Some(mut buffer) = buffers.get_mut(&self.state) {
            buffer.set_data(state(&self.looks, &self.houses, conditions));
        }
    }
}

fn state(looks: &[Look], baked: &[(String, Look)], Conditions { night, day, entered }: Conditions) -> State {
    let tints = |(look, (_, baked)): (&Look, &(String, Look))| {
        let look = look.to_baked();
        let baked_share = baked.to_baked().lit_share();
        let [grime, pale, full] =
            [None, Some(0.0), Some(MAX_SATURATION)].map(|tint| look.tint(Uptake::of(tint)).to_array().into());
        let pane_threshold = PaneRank::threshold(look.lit_share(), baked_share).0.into();
        Tints { grime, pale, full, pane_threshold, far_glow: look.lit_share() / baked_share }
    };
    let mut houses: Vec<Tints> = looks.iter().zip(baked).map(tints).collect();
    // A ground tile has no house, but the shader reads one.
    if houses.is_empty() {
        houses.push(Tints::default());
    }
    State {
        night,
        day,
        entered: entered.map_or(-1, |index| index as i32),
        lamp_fade_end: LAMP_FADE_END,
        lamp_mark: LAMP_MARK,
        houses,
    }
}
