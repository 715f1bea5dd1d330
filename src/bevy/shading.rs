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

/// The shadow depth bias by which the shader recognises the plugin's point lights. No light with shadows would have it.
pub const LAMP_MARK: f32 = -1.0;

pub type TownMaterial = ExtendedMaterial<StandardMaterial, TownShading>;

/// What the town's shader reads beyond Bevy's standard material.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct TownShading {
    #[uniform(100)]
    params: MaterialParams,
    #[storage(101, read_only)]
    spaces: Handle<ShaderBuffer>,
    #[storage(102, read_only)]
    state: Handle<ShaderBuffer>,
    #[texture(103)]
    #[sampler(104)]
    sky_map: Option<Handle<Image>>,
    #[texture(105)]
    lamp_map: Option<Handle<Image>>,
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

// `town.wgsl` declares the next four structs too, and the two sets must agree.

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
    /// Whether the meshes' second UV set holds their baked light.
    pub has_light_uvs: f32,
}

/// The outside of a house, a room, one side of a leaf, or a ground tile.
#[derive(ShaderType, Clone, Copy)]
pub struct Space {
    pub house: u32,
    pub is_indoors: u32,
    pub is_leaf: u32,
    /// The sky's light and then the lamps', on a leaf or on whatever else has no light in its vertices.
    pub light: Vec4,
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
    /// 1 if the town has baked light, and 0 if the point lights must stand in for its lamps.
    is_baked: u32,
    lamp_mark: f32,
    #[shader(size(runtime))]
    houses: Vec<Tints>,
}

/// What lights a level.
#[derive(Default)]
pub struct Lighting {
    /// The level's spaces. The first are the outsides of the houses, in their order.
    pub spaces: Vec<Space>,
    /// The sky's image and the lamps'.
    pub lightmap: Option<[Handle<Image>; 2]>,
    /// Whether the level has baked light, in a lightmap or in its instances.
    pub is_baked: bool,
}

/// The shader's buffers for one level.
pub struct Shading {
    /// Each house's name, and the look that it was baked with.
    houses: Vec<(String, Look)>,
    spaces: Handle<ShaderBuffer>,
    lightmap: Option<[Handle<Image>; 2]>,
    is_baked: bool,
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
        Lighting { spaces, lightmap, is_baked }: Lighting,
        buffers: &mut Assets<ShaderBuffer>,
    ) -> Self {
        let looks: Vec<Look> = houses.iter().map(|&(_, look)| look).collect();
        Self {
            spaces: buffers.add(ShaderBuffer::from(spaces)),
            lightmap,
            is_baked,
            state: buffers.add(ShaderBuffer::from(state(&looks, &houses, is_baked, Conditions::default()))),
            houses,
            written: None,
            looks,
            recolorings: 0,
        }
    }

    /// Binds a material to this level's buffers.
    pub fn material(&self, (base, params): (StandardMaterial, MaterialParams)) -> TownMaterial {
        // A deferred pass would light a surface without its lightmap.
        let base = StandardMaterial { opaque_render_method: OpaqueRendererMethod::Forward, ..base };
        let (sky_map, lamp_map) = self.lightmap.clone().map(Into::into).unzip();
        let extension =
            TownShading { params, spaces: self.spaces.clone(), state: self.state.clone(), sky_map, lamp_map };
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
            buffer.set_data(state(&self.looks, &self.houses, self.is_baked, conditions));
        }
    }
}

fn state(
    looks: &[Look],
    baked: &[(String, Look)],
    is_baked: bool,
    Conditions { night, day, entered }: Conditions,
) -> State {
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
        is_baked: is_baked.into(),
        lamp_mark: LAMP_MARK,
        houses,
    }
}
