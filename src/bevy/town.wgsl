// Bevy's standard material, with each house's tint, its lit panes, and the light of the room that each surface is in.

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
struct MaterialParams { grime: f32, paint: f32, saturation: f32, is_painted: f32, is_pane: f32, glows: f32 }
struct Space { house: u32, first_light: u32, lights: u32, is_indoors: u32, last_ignored: u32 }
struct Light { position: vec3f, reach: f32, color: vec3f, is_window: f32 }
struct Tints { grime: vec3f, pale: vec3f, full: vec3f, pane_threshold: u32, far_glow: f32 }
struct State { night: f32, day: f32, entered: i32, lamp_fade_end: f32, lamp_mark: f32, houses: array<Tints> }

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> params: MaterialParams;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage, read> spaces: array<Space>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var<storage, read> town_lights: array<Light>;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var<storage, read> state: State;

// This must equal `PaneRank::COUNT` in `panes.rs`.
const PANE_RANKS = 32u;
// This must equal `LIT_PANE` in `format/light.rs`.
const LIT_PANE = vec3f(4.6, 1.75, 0.3);
// The brightest that a pane's emissive map may be. A brighter one is scaled down.
const BRIGHTEST_PANE = 0.35;
// How opaque lit glass and dark glass are from the street at night. The room behind still shows.
const LIT_ALPHA = 0.62;
const DARK_ALPHA = 0.93;
// The share of the sky's light that gets indoors.
const INDOOR_AMBIENT = 0.48;
// The share of a room's light that its walls give back.
const BOUNCE = 0.045;
// What is added to the squared distance from a lamp and from a window, in square metres. Neither is a point, so neither
// may burn out the wall beside it.
const SOFTNESS = vec2f(0.7, 1.6);

// A house's tint on this material, where `paint` is the share of the surface that takes the hue.
fn tint(house: Tints, paint: f32) -> vec3f {
    let painted = mix(house.pale, house.full, params.saturation);
    return 1.0 - params.grime + house.grime * (params.grime - paint) + painted * paint;
}

// The light that a space's lamps and windows cast on a point.
fn light_of(space: Space, position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = space.first_light; index < space.first_light + space.lights; index++) {
        let light = town_lights[index];
        let way = light.position - position;
        let squared = dot(way, way);
        var share = saturate(dot(normal, way) * inverseSqrt(squared + 1e-6)) / (squared + mix(SOFTNESS.x, SOFTNESS.y, light.is_window));
        if light.reach > 0.0 {
            let within = saturate(1.0 - squared / (light.reach * light.reach));
            share *= within * saturate(3.0 * (1.0 - distance(light.position, view.world_position) / state.lamp_fade_end));
        } else {
            share += BOUNCE * (1.0 - 0.25 * normal.y) * inverseSqrt(1.0 + squared / 16.0);
        }
        sum += light.color * share * mix(state.night, state.day, light.is_window);
    }
    return sum;
}

// The light that Bevy's lighting adds for those of the plugin's point lights that a space ignores. They cast no shadows and
// would shine through walls, so the caller subtracts it.
fn stray_light(in: pbr_types::PbrInput, space: Space) -> vec3f {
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
        let mark = clustered_lights.data[id].shadow_depth_bias;
        if mark <= state.lamp_mark && mark >= state.lamp_mark * f32(space.last_ignored) {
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
    let lit = light_of(space, in.world_position.xyz, pbr.N);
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
    if space.is_indoors == 1u {
        // The ambient light differs with a face's direction, so that the corners of a room with no window still show.
        let share = INDOOR_AMBIENT * (1.0 + dot(pbr.N, vec3f(0.12, 0.25, 0.05)));
        pbr.diffuse_occlusion *= share;
        pbr.specular_occlusion *= share;
    }

    let standard = pbr_functions::apply_pbr_lighting(pbr);
    let total = max(standard.rgb - stray_light(pbr, space), vec3f(0.0)) + color.rgb * lit;
    var out: FragmentOutput;
    out.color = pbr_functions::main_pass_post_lighting_processing(pbr, vec4f(total, standard.a));
    return out;
}
