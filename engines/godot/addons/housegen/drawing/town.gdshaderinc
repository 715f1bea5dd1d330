// glTF's material, with each house's tint, its lit panes, and the light of the town's lamps.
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

// records.gd and frame_data.gd describe these two textures.
uniform sampler2D records : filter_nearest;
uniform sampler2D frame_data : filter_nearest;

const int RECORDS_WIDTH = 1024;
const int LAMP_DIRECTIONS = 128;
// How far behind a wall's grid line a light ends, in metres.
const float WALL_DEPTH = 0.3;
// The brightest that a pane's emissive map may be. Plain white glass would burn out.
const float BRIGHTEST_PANE = 0.35;
// How opaque lit glass and dark glass are from the street at night.
const float LIT_ALPHA = 0.62;
const float DARK_ALPHA = 0.93;
// What glass is darkened by then. White glass would otherwise show the sky's blue.
const float NIGHT_GLASS = 0.2;
// The alpha of glass that transmits all light.
const float CLEAR_ALPHA = 0.2;
// The share of the sky's light that gets indoors.
const float INDOOR_AMBIENT = 0.48;
// The share of a room's light that its walls give back.
const float BOUNCE = 0.045;
// What is added to the squared distance from a lamp and from a window, in square metres. Neither
// is a point, so neither may burn out the wall beside it.
const float LAMP_SOFTNESS = 0.7;
const float WINDOW_SOFTNESS = 1.6;

varying vec4 vertex_color;
// The house's tint where the surface takes no hue, and where it takes all of it.
varying flat vec3 bare_tint;
varying flat vec3 paint_tint;
// How brightly this pane is lit, and whether it is seen from the street at night.
varying flat vec2 pane;
varying flat int light_list;
varying flat int house_address;
varying vec3 world_position;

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
	// surface.gd and leaves.gd fill these attributes. The ground has neither a house nor a list.
	vec2 trace = CUSTOM1.xy;
	vec2 addresses = CUSTOM2.xy + INSTANCE_CUSTOM.xz + float(RECORDS_WIDTH) * INSTANCE_CUSTOM.yw;
	int house = int(round(addresses.x)) + 2 * int(round(trace.x));
	light_list = int(round(addresses.y));
	house_address = house;
	vertex_color = CUSTOM0;
	bare_tint = vec3(1.0);
	paint_tint = vec3(1.0);
	pane = vec2(0.0);
	if (house > 0) {
		vec3 look = record(house).xyz;
		vec3 baked_look = record(house + 1).xyz;
		bool is_leaf = CUSTOM2.x == 0.0;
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
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

vec2 mapped(mat3 mapping, vec2 first, vec2 second) {
	return (mapping * vec3(mapping[2].z > 0.5 ? second : first, 1.0)).xy;
}

float falloff(vec3 to_light, vec3 normal, float softness) {
	float squared = dot(to_light, to_light);
	return max(dot(normal, to_light), 0.0) * inversesqrt(squared + 1e-6) / (squared + softness);
}

// The light of a room's own lamps at night, and of its own windows by day.
vec3 room_light(int list, vec3 normal, vec4 frame) {
	vec3 sum = vec3(0.0);
	int count = int(record(list).x);
	for (int index = 0; index < count; index++) {
		vec4 light = record(list + 1 + 2 * index);
		float strength = mix(frame.x, frame.y, light.w);
		if (strength > 0.0) {
			vec3 to_light = light.xyz - world_position;
			float direct = falloff(to_light, normal, mix(LAMP_SOFTNESS, WINDOW_SOFTNESS, light.w));
			float spread = inversesqrt(1.0 + dot(to_light, to_light) / 16.0);
			float bounced = BOUNCE * (1.0 - 0.25 * normal.y) * spread;
			sum += record(list + 2 + 2 * index).rgb * (direct + bounced) * strength;
		}
	}
	return sum;
}

// The light of the outdoor lamps in the pool. Each ends at the first wall in its way.
vec3 street_light(vec3 normal, int count) {
	vec3 sum = vec3(0.0);
	for (int row = 1; row <= count; row++) {
		vec4 lamp = texelFetch(frame_data, ivec2(0, row), 0);
		vec3 to_light = lamp.xyz - world_position;
		float within = 1.0 - dot(to_light, to_light) / (lamp.w * lamp.w);
		if (within > 0.0) {
			float turn = atan(to_light.z, to_light.x) / TAU + 0.5;
			float direction = turn * float(LAMP_DIRECTIONS);
			int before = int(direction) % LAMP_DIRECTIONS;
			int after = (before + 1) % LAMP_DIRECTIONS;
			vec2 walls = vec2(
				texelFetch(frame_data, ivec2(2 + before, row), 0).x,
				texelFetch(frame_data, ivec2(2 + after, row), 0).x
			);
			vec2 open = clamp(1.0 + (walls - length(to_light.xz)) / WALL_DEPTH, 0.0, 1.0);
			// A wall lies between its two samples, so the farther one counts on upright surfaces.
			float share = mix(max(open.x, open.y), mix(open.x, open.y, fract(direction)), abs(normal.y));
			vec3 color = texelFetch(frame_data, ivec2(1, row), 0).rgb;
			sum += color * share * within * falloff(to_light, normal, LAMP_SOFTNESS);
		}
	}
	return sum;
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
#ifdef HAS_NORMAL_MAP
	NORMAL_MAP = texture(normal_map, mapped(normal_uv, UV, UV2)).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef TRANSMITS
	float transmission = texture(transmission_map, mapped(transmission_uv, UV, UV2)).r;
	color.a *= mix(1.0, CLEAR_ALPHA, transmission * transmission_factor);
	METALLIC *= 1.0 - transmission * transmission_factor;
#endif

	vec3 normal = normalize(mat3(INV_VIEW_MATRIX) * NORMAL);
	float ambient = 1.0;
	vec3 light = vec3(0.0);
	bool is_indoors = false;
	if (light_list > 0) {
		light = room_light(light_list, normal, frame);
		is_indoors = record(light_list).y > 0.0;
	}
	if (is_indoors) {
		// The ambient light differs with a face's direction, so a dark room's corners still show.
		ambient = INDOOR_AMBIENT * (1.0 + dot(normal, vec3(0.12, 0.25, 0.05)));
	} else {
		light += street_light(normal, int(frame.z));
	}
	if (light_list == 0 && house_address > 0 && house_address == int(frame.w)) {
		// Beams and window frames may belong to the shell, and still reach into the camera's room.
		vec4 least = texelFetch(frame_data, ivec2(2, 0), 0);
		vec4 most = texelFetch(frame_data, ivec2(3, 0), 0);
		if (distance(world_position, clamp(world_position, least.xyz, most.xyz)) < WALL_DEPTH) {
			light += room_light(int(least.w), normal, frame);
		}
	}
#ifdef HAS_OCCLUSION_MAP
	ambient *= mix(1.0, texture(occlusion_map, mapped(occlusion_uv, UV, UV2)).r, occlusion_strength);
#endif
	AO = ambient;
	ALBEDO = TO_OUTPUT(color.rgb);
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
