// glTF's material, with each house's tint, its lit panes, and the baked light.
// materials.gd puts the render modes and the defines of one material before this text.

uniform vec4 color_factor;
uniform vec3 emission_factor;
uniform float metallic_factor;
uniform float roughness_factor;
uniform float transmission_factor;
uniform float normal_scale;
uniform float occlusion_strength;
uniform float alpha_cutoff;
// The saturation of a house's hue on this material, or -1 if it takes no hue.
uniform float saturation;

// Each map's UV transform. Its last element is the UV set that the map reads.
uniform mat3 color_uv;
uniform mat3 emission_uv;
uniform mat3 metal_uv;
uniform mat3 normal_uv;
uniform mat3 occlusion_uv;
uniform mat3 transmission_uv;
uniform sampler2D color_map : source_color, hint_default_white, FILTER, REPEAT;
uniform sampler2D emission_map : source_color, hint_default_white, FILTER, REPEAT;
uniform sampler2D metal_map : hint_default_white, FILTER, REPEAT;
uniform sampler2D normal_map : hint_normal, FILTER, REPEAT;
uniform sampler2D occlusion_map : hint_default_white, FILTER, REPEAT;
uniform sampler2D transmission_map : hint_default_white, FILTER, REPEAT;

// lightmap.gd sets these for each level.
uniform sampler2D sky_map : filter_linear, repeat_disable;
uniform sampler2D lamp_map : source_color, filter_linear, repeat_disable;
uniform float lamp_scale;

// records.gd and frame_data.gd describe these two textures.
uniform sampler2D records : filter_nearest;
uniform sampler2D frame_data : filter_nearest;

const int RECORDS_WIDTH = 1024;
// The brightest that a pane's emissive map may be. Plain white glass would burn out.
const float BRIGHTEST_PANE = 0.35;
// How opaque lit glass and dark glass are from the street at night.
const float LIT_ALPHA = 0.62;
const float DARK_ALPHA = 0.93;
// What glass is darkened by then. White glass would otherwise show the sky's blue.
const float NIGHT_GLASS = 0.2;
// The alpha of glass that transmits all light.
const float CLEAR_ALPHA = 0.2;
// The least z of a normal that is on a leaf's front, and not on an edge.
const float MIN_LEAF_FACING = 0.3;
// The share of the ambient light in a room whose light was not baked.
const float UNBAKED_ROOM = 0.48;
// The least share of the ambient light, so that a player can still make out a cellar.
const float MIN_SKY = 0.06;
// The sunlight that a room's walls and floor scatter at noon. It goes by the square of the share
// of the sky, so that it falls off plainly from a window.
const vec3 SCATTERED_SUN = vec3(1.6, 1.43, 1.17);
// The greatest share of the sky that counts for that. A porch has more, and has the sun itself.
const float MAX_ROOM_SKY = 0.9;
// The sunlight that the street scatters onto a wall at noon. It goes by the square of the wall's
// share of the sky, since a street that sees little sky gets little sun.
const vec3 STREET_SUN = vec3(1.2, 1.02, 0.75);
// The shares of the sky below which a wall and the ground are darkened in the sun too. An engine's
// shadow maps are too coarse to show where a wall meets the ground or the eaves.
const vec2 CONTACT_SKY = vec2(0.5, 0.88);
// Baked light has no direction, so it is taken to come from above. This is how much brighter a
// bump of a normal map is for facing up.
const float RELIEF = 1.5;

varying vec4 vertex_color;
// The house's tint where the surface takes no hue, and where it takes all of it.
varying flat vec3 bare_tint;
varying flat vec3 paint_tint;
// How brightly this pane is lit, and whether it is seen from the street at night.
varying flat vec2 pane;
varying flat float is_indoors;
// The sky's light and the lamps', on a leaf or in a level that has no lightmap.
varying flat vec4 even_light;
// The place in the lightmap. It is negative on a leaf.
varying vec2 light_uv;

// The Compatibility renderer gives colour maps in sRGB, and takes its outputs so.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define TO_LINEAR(color) pow(color, vec4(2.2, 2.2, 2.2, 1.0))
#define TO_OUTPUT(color) pow(color, vec3(1.0 / 2.2))
#else
#define TO_LINEAR(color) (color)
#define TO_OUTPUT(color) (color)
#endif

vec4 record(int address) {
	return texelFetch(records, ivec2(address % RECORDS_WIDTH, address / RECORDS_WIDTH), 0);
}

// A look is a hue, a value and a condition. housegen's docs/baked-folder.md gives these formulas.
vec3 grime_of(vec3 look) {
	return mix(vec3(0.60, 0.61, 0.54), vec3(1.0), look.z);
}

vec3 paint_of(vec3 look) {
	if (saturation < 0.0) {
		return grime_of(look);
	}
	vec3 wheel = clamp(abs(mod(vec3(0.0, 4.0, 2.0) + 6.0 * look.x, 6.0) - 3.0) - 1.0, 0.0, 1.0);
	vec3 hue = mix(vec3(1.0), wheel, min(saturation, 0.98) * mix(0.5, 1.0, look.z));
	return grime_of(look) * hue * mix(0.05, 1.0, look.y * look.y);
}

float lit_share(vec3 look) {
	return mix(0.34, 0.60, look.z);
}

void vertex() {
	// surface.gd and leaves.gd fill these attributes. The ground has no house.
	vec2 trace = CUSTOM1.xy;
	vec2 addresses = CUSTOM2.xy + INSTANCE_CUSTOM.xz + float(RECORDS_WIDTH) * INSTANCE_CUSTOM.yw;
	int house = int(round(addresses.x)) + 2 * int(round(trace.x));
	bool is_leaf = house > 0 && CUSTOM2.x == 0.0;
	is_indoors = CUSTOM2.y;
	even_light = vec4(mix(1.0, UNBAKED_ROOM, is_indoors), 0.0, 0.0, 0.0);
	light_uv = CUSTOM3.xy;
	if (is_leaf) {
		int leaf = int(round(addresses.y));
		even_light = record(leaf + int(NORMAL.z > 0.0));
		// An edge may show from either side, so it takes the dimmer light.
		if (abs(NORMAL.z) < MIN_LEAF_FACING) {
			even_light = min(record(leaf), record(leaf + 1));
		}
		is_indoors = record(leaf + 2).x;
		light_uv = vec2(-1.0);
	}
	vertex_color = CUSTOM0;
	bare_tint = vec3(1.0);
	paint_tint = vec3(1.0);
	pane = vec2(0.0);
	if (house > 0) {
		vec3 look = record(house).xyz;
		vec3 baked_look = record(house + 1).xyz;
#if defined(IS_PAINTED) || !(defined(IS_PANE) || defined(GLOWS))
		bare_tint = grime_of(look);
		paint_tint = paint_of(look);
		vertex_color.rgb /= is_leaf ? vec3(1.0) : paint_of(baked_look);
#endif
#ifdef IS_PAINTED
		vertex_color.rgb = vec3(1.0);
#endif
#ifdef IS_PANE
		vec4 frame = texelFetch(frame_data, ivec2(0, 0), 0);
		// The far level has only the panes that were lit in the bake, so it is dimmed as a whole.
		float far_glow = lit_share(look) / lit_share(baked_look);
		float glow = trace.y == 0.0 ? far_glow : float(trace.y < lit_share(look));
		bool is_from_street = frame.x > 0.0 && int(frame.w) != house;
		pane = is_from_street ? vec2(is_leaf ? 0.0 : glow * frame.x, 1.0) : vec2(0.0);
#endif
	}
}

vec2 mapped(mat3 mapping, vec2 first, vec2 second) {
	return (mapping * vec3(mapping[2].z > 0.5 ? second : first, 1.0)).xy;
}

void fragment() {
	vec4 frame = texelFetch(frame_data, ivec2(0, 0), 0);
	vec4 color = color_factor * vertex_color;
	color *= TO_LINEAR(texture(color_map, mapped(color_uv, UV, UV2)));
#ifdef IS_PAINTED
	// A painted texture's alpha is 1 where a texel takes no hue, and 0.5 where it takes all.
	color.rgb *= mix(bare_tint, paint_tint, clamp(2.0 - 2.0 * color.a, 0.0, 1.0));
#else
	color.rgb *= paint_tint;
#endif

#if defined(IS_PANE) && !defined(IS_PAINTED)
	color.rgb *= pane.y > 0.0 ? NIGHT_GLASS : 1.0;
#endif

	METALLIC = metallic_factor;
	ROUGHNESS = roughness_factor;
#ifdef HAS_METAL_MAP
	vec4 metal = texture(metal_map, mapped(metal_uv, UV, UV2));
	METALLIC *= metal.b;
	ROUGHNESS *= metal.g;
#endif
	float relief = 1.0;
#ifdef HAS_NORMAL_MAP
	NORMAL_MAP = texture(normal_map, mapped(normal_uv, UV, UV2)).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
	vec2 slope = (2.0 * NORMAL_MAP.xy - 1.0) * normal_scale;
	vec4 tilt = INV_VIEW_MATRIX * vec4(TANGENT * slope.x + BINORMAL * slope.y, 0.0);
	relief = max(1.0 + RELIEF * tilt.y, 0.0);
#endif
#ifdef TRANSMITS
	float transmission = texture(transmission_map, mapped(transmission_uv, UV, UV2)).r;
	color.a *= mix(1.0, CLEAR_ALPHA, transmission * transmission_factor);
	METALLIC *= 1.0 - transmission * transmission_factor;
#endif

	vec4 baked = even_light;
#ifdef HAS_LIGHTMAP
	if (light_uv.x >= 0.0) {
		baked.x = textureLod(sky_map, light_uv, 0.0).r;
		baked.yzw = TO_LINEAR(textureLod(lamp_map, light_uv, 0.0)).rgb * lamp_scale;
	}
#endif
	float ambient = mix(MIN_SKY, 1.0, baked.x);
	vec3 scattered = SCATTERED_SUN * min(baked.x * baked.x, MAX_ROOM_SKY * MAX_ROOM_SKY) * is_indoors;
	float contact = 1.0;
	if (is_indoors == 0.0 && lamp_scale > 0.0) {
		float upward = max((INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y, 0.0);
		scattered = STREET_SUN * baked.x * baked.x * (1.0 - upward);
		contact = min(ambient / mix(CONTACT_SKY.x, CONTACT_SKY.y, upward), 1.0);
	}
	vec3 light = (baked.yzw * frame.x + scattered * frame.y) * relief;
#ifdef HAS_OCCLUSION_MAP
	ambient *= mix(1.0, texture(occlusion_map, mapped(occlusion_uv, UV, UV2)).r, occlusion_strength);
#endif
	AO = ambient;
	ALBEDO = TO_OUTPUT(color.rgb * contact);
	vec3 glow = color.rgb * light;

#if defined(IS_PANE)
	vec3 glass = TO_LINEAR(texture(emission_map, mapped(emission_uv, UV, UV2))).rgb;
	glass /= max(1.0, max(glass.r, max(glass.g, glass.b)) / BRIGHTEST_PANE);
	glow += glass * texelFetch(frame_data, ivec2(1, 0), 0).rgb * pane.x;
	if (pane.y > 0.0 && color.a > 0.0) {
		color.a = max(color.a, pane.x > 0.0 ? LIT_ALPHA : DARK_ALPHA);
	}
#elif defined(GLOWS)
	vec3 flame = TO_LINEAR(texture(emission_map, mapped(emission_uv, UV, UV2))).rgb;
	glow += emission_factor * flame * frame.x;
#endif
	EMISSION = TO_OUTPUT(glow);

#if defined(IS_BLENDED) || defined(IS_MASKED)
	ALPHA = color.a;
#endif
#ifdef IS_MASKED
	ALPHA_SCISSOR_THRESHOLD = alpha_cutoff;
#endif
}
