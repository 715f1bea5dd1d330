// Bevy's standard material, with each house's tint, its lit panes, and the baked light.

#import bevy_pbr::{
    clustered_forward as clustering,
    forward_io::{FragmentOutput, VertexOutput},
    lighting,
    lighting::LAYER_BASE,
    mesh_functions::get_tag,
    mesh_view_bindings::{clustered_lights, view},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions,
    pbr_types,
}

// `shading.rs` declares and describes these structs.
struct MaterialParams { grime: f32, paint: f32, saturation: f32, is_painted: f32, is_pane: f32, glows: f32, has_light_uvs: f32 }
struct Space { house: u32, is_indoors: u32, is_leaf: u32, light: vec4f }
struct Tints { grime: vec3f, pale: vec3f, full: vec3f, pane_threshold: u32, far_glow: f32 }
struct State { night: f32, day: f32, entered: i32, is_baked: u32, lamp_mark: f32, houses: array<Tints> }

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> params: MaterialParams;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage, read> spaces: array<Space>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var<storage, read> state: State;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var sky_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(104) var lightmap_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(105) var lamp_map: texture_2d<f32>;

// This must equal `PaneRank::COUNT` in `panes.rs`.
const PANE_RANKS = 32u;
// This must equal `LIT_PANE` in `format/light.rs`.
const LIT_PANE = vec3f(4.6, 1.75, 0.3);
// The brightest that a pane's emissive map may be. A brighter one is scaled down.
const BRIGHTEST_PANE = 0.35;
// How opaque lit glass and dark glass are from the street at night. The room behind still shows.
const LIT_ALPHA = 0.62;
const DARK_ALPHA = 0.93;
// This must equal `LAMP_SCALE` in `format/light.rs`.
const LAMP_SCALE = 4.0;
// The colour of the lamps on an instance, whose vertices have room only for their brightness.
const LAMP_COLOR = vec3f(1.0, 0.62, 0.3);
// The least share of the ambient light, so that a player can still make out a cellar.
const MIN_SKY = 0.06;
// The sunlight that a room's walls and floor scatter at noon. It goes by the square of the share
// of the sky, so that it falls off plainly from a window.
const SCATTERED_SUN = vec3f(1.6, 1.43, 1.17);
// The greatest share of the sky that counts for that. A porch has more, and has the sun itself.
const MAX_ROOM_SKY = 0.9;
// The sunlight that the street scatters onto a wall at noon. It goes by the square of the wall's share of the sky, since a
// street that sees little sky gets little sun.
const STREET_SUN = vec3f(1.2, 1.02, 0.75);
// The shares of the sky below which a wall and the ground are darkened in the sun too. An engine's shadow maps are too
// coarse to show where a wall meets the ground or the eaves.
const CONTACT_SKY = vec2f(0.5, 0.88);
// Baked light has no direction, so it is taken to come from above. This is how much brighter a bump of a normal map is for
// facing up.
const RELIEF = 1.5;

// A house's tint on this material, where `paint` is the share of the surface that takes the hue.
fn tint(house: Tints, paint: f32) -> vec3f {
    let painted = mix(house.pale, house.full, params.saturation);
    return 1.0 - params.grime + house.grime * (params.grime - paint) + painted * paint;
}

// The baked light on a fragment: the sky's, and then the lamps'.
fn baked_light(in: VertexOutput, space: Space) -> vec4f {
#ifdef VERTEX_UVS_B
    if params.has_light_uvs > 0.0 && space.is_leaf == 0u {
        // `geometry.rs` gives an instance the light itself, with a negative u.
        if in.uv_b.x < 0.0 {
            return vec4f(-1.0 - in.uv_b.x, LAMP_COLOR * in.uv_b.y);
        }
        let sky = textureSampleLevel(sky_map, lightmap_sampler, in.uv_b, 0.0).r;
        return vec4f(sky, textureSampleLevel(lamp_map, lightmap_sampler, in.uv_b, 0.0).rgb * LAMP_SCALE);
    }
#endif
    return space.light;
}

// The light that Bevy's lighting adds for the plugin's point lights. They are for the game's objects, and would shine through
// walls, so the caller subtracts it.
fn stray_light(in: pbr_types::PbrInput) -> vec3f {
    let material = in.material;
    var input: lighting::LightingInput;
    input.layers[LAYER_BASE].NdotV = max(dot(in.N, in.V), 0.0001);
    input.layers[LAYER_BASE].N = in.N;
    input.layers[LAYER_BASE].R = reflect(-in.V, in.N);
    input.layers[LAYER_BASE].perceptual_roughness = material.perceptual_roughness;
    input.layers[LAYER_BASE].roughness = lighting::perceptualRoughnessToRoughness(material.perceptual_roughness);
    input.P = in.world_position.xyz;
    input.V = in.V;
    input.diffuse_color = pbr_functions::calculate_diffuse_color(material.base_color.rgb, material.metallic, 0.0, 0.0);
    input.metallic = material.metallic;
    input.F0_dielectric = pbr_functions::calculate_F0_dielectric(material.reflectance);
    input.F0_metallic = material.base_color.rgb;
    input.F_ab = lighting::F_AB(material.perceptual_roughness, input.layers[LAYER_BASE].NdotV);

    let depth = (view.view_from_world * in.world_position).z;
    let cluster = clustering::view_fragment_cluster_index(in.frag_coord.xy, depth, in.is_orthographic);
    let ranges = clustering::unpack_clusterable_object_index_ranges(cluster);
    var sum = vec3f(0.0);
    for (var index = ranges.first_point_light_index_offset; index < ranges.first_spot_light_index_offset; index++) {
        let id = clustering::get_clusterable_object_id(index);
        if clustered_lights.data[id].shadow_depth_bias == state.lamp_mark {
            sum += lighting::point_light(id, &input, true, true);
        }
    }
    return sum * view.exposure;
}

@fragment
fn fragment(vertex: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    // `geometry.rs` packs the vertex's house and pane rank into its alpha.
    var in = vertex;
    let code = u32((in.color.a + 0.5) / 2.0);
    in.color.a = saturate(in.color.a - 2.0 * f32(code));
    let space = spaces[get_tag(in.instance_index) + code / PANE_RANKS];
    let rank = code % PANE_RANKS;
    let is_lit = rank < state.houses[space.house].pane_threshold;

    var pbr = pbr_input_from_standard_material(in, is_front);
    let paint = mix(params.paint, saturate(2.0 - 2.0 * pbr.material.base_color.a), params.is_painted);
    var color = pbr_functions::alpha_discard(pbr.material, pbr.material.base_color);
    color = vec4f(color.rgb * tint(state.houses[space.house], paint), color.a);

    var glow = pbr.material.emissive.rgb * mix(1.0, state.night, params.glows);
    if params.is_pane > 0.0 {
        let is_from_street = state.night > 0.0 && state.entered != i32(space.house);
        // Glass with no texture of its own would burn out.
        let map = pbr.material.emissive.rgb;
        let tempered = map / max(1.0, max(map.r, max(map.g, map.b)) / BRIGHTEST_PANE);
        let strength = state.night * select(1.0, state.houses[space.house].far_glow, rank == 0u);
        glow = select(vec3f(0.0), tempered * LIT_PANE * strength, is_from_street && is_lit);
        color.a = max(color.a, select(0.0, select(DARK_ALPHA, LIT_ALPHA, is_lit), is_from_street && color.a > 0.0));
    }
    pbr.material.base_color = color;
    pbr.material.emissive = vec4f(glow, 0.0);
    let baked = baked_light(in, space);
    let ambient = mix(MIN_SKY, 1.0, baked.x);
    pbr.diffuse_occlusion *= ambient;
    pbr.specular_occlusion *= ambient;
    var scattered = SCATTERED_SUN * min(baked.x * baked.x, MAX_ROOM_SKY * MAX_ROOM_SKY) * f32(space.is_indoors);
    if space.is_indoors == 0u && state.is_baked == 1u {
        // The back of a double-sided face has the light of its front, so it goes by the front's normal.
        let upward = saturate(in.world_normal.y);
        let contact = min(ambient / mix(CONTACT_SKY.x, CONTACT_SKY.y, upward), 1.0);
        scattered = STREET_SUN * baked.x * baked.x * (1.0 - upward);
        pbr.material.base_color = vec4f(color.rgb * contact, color.a);
    }

    let standard = pbr_functions::apply_pbr_lighting(pbr);
    var total = standard.rgb;
    if state.is_baked == 1u {
        total = max(total - stray_light(pbr), vec3f(0.0));
    }
    let relief = max(1.0 + RELIEF * (pbr.N.y - normalize(pbr.world_normal).y), 0.0);
    total += color.rgb * (baked.yzw * state.night + scattered * state.day) * relief;
    var out: FragmentOutput;
    out.color = pbr_functions::main_pass_post_lighting_processing(pbr, vec4f(total, standard.a));
    return out;
}
