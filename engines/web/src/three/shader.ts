// Adds each house's tint, its lit panes and the baked light to three.js's standard material.
// docs/baked-folder.md gives the formulas.
import type { WebGLProgramParametersWithUniforms } from "three";

const VERTEX_HEAD = /* glsl */ `
attribute vec4 houseLook;
attribute float houseIndex;
attribute float paneDraw;
attribute vec4 evenLight;
uniform float night;
uniform float enteredHouse;
uniform float hueSaturation;
flat varying vec3 vBareTint;
flat varying vec3 vPaintTint;
// How brightly this pane is lit, and whether it is seen from the street at night.
flat varying vec2 vPane;
flat varying vec4 vEvenLight;
// Without "centroid", multisampling would read the lightmap beyond a triangle's edge.
centroid varying vec2 vLightUv;
`;

const VERTEX_BODY = /* glsl */ `
#ifdef IS_TINTED
  vBareTint = mix(vec3(0.60, 0.61, 0.54), vec3(1.0), houseLook.z);
  vPaintTint = vBareTint;
  if (hueSaturation >= 0.0) {
    vec3 wheel = clamp(abs(mod(vec3(0.0, 4.0, 2.0) + 6.0 * houseLook.x, 6.0) - 3.0) - 1.0, 0.0, 1.0);
    vPaintTint *= mix(vec3(1.0), wheel, min(hueSaturation, 0.98) * mix(0.5, 1.0, houseLook.z));
    vPaintTint *= mix(0.05, 1.0, houseLook.y * houseLook.y);
  }
#endif
#ifdef IS_PANE
  bool isFromStreet = night > 0.0 && abs(houseIndex - enteredHouse) > 0.5;
  vPane = isFromStreet ? vec2(paneDraw < mix(0.34, 0.60, houseLook.z) ? night : 0.0, 1.0) : vec2(0.0);
#endif
#ifdef HAS_LIGHTMAP
  vLightUv = vAoMapUv;
#elif defined(HAS_EVEN_LIGHT)
  vEvenLight = evenLight;
#endif
`;

const FRAGMENT_HEAD = /* glsl */ `
uniform float night;
uniform float day;
uniform vec3 litPane;
uniform float lampScale;
uniform sampler2D lampMap;
flat varying vec3 vBareTint;
flat varying vec3 vPaintTint;
flat varying vec2 vPane;
flat varying vec4 vEvenLight;
centroid varying vec2 vLightUv;

// The brightest that a pane's emissive map may be. Plain white glass would burn out.
const float BRIGHTEST_PANE = 0.35;
// How opaque lit glass and dark glass are from the street at night, and what glass is darkened by then.
const float LIT_ALPHA = 0.62;
const float DARK_ALPHA = 0.93;
const float NIGHT_GLASS = 0.2;
// The share of the ambient light in a room whose light was not baked.
const float UNBAKED_ROOM = 0.48;
// The least share of the ambient light, so that a player can still make out a cellar.
const float MIN_SKY = 0.06;
// The sunlight that a room's walls and floor scatter at noon. It goes by the square of the share
// of the sky, so that it falls off plainly from a window.
const vec3 SCATTERED_SUN = vec3(1.6, 1.43, 1.17);
// The greatest share of the sky that counts for that. A porch has more, and has the sun itself.
const float MAX_ROOM_SKY = 0.9;
// The sunlight that the street scatters onto a wall at noon. It goes by the square of the wall's share of the sky, since a
// street that sees little sky gets little sun.
const vec3 STREET_SUN = vec3(1.2, 1.02, 0.75);
// The shares of the sky below which a wall and the ground are darkened in the sun too. An engine's shadow maps are too
// coarse to show where a wall meets the ground or the eaves.
const vec2 CONTACT_SKY = vec2(0.5, 0.88);
// Baked light has no direction, so it is taken to come from above. This is how much brighter a bump of a normal map is for
// facing up.
const float RELIEF = 1.5;
`;

const COLOR = /* glsl */ `
#ifdef IS_PAINTED
  // A painted texture's alpha is 1 where a texel takes no hue, and 0.5 where it takes all.
  diffuseColor.rgb *= mix(vBareTint, vPaintTint, clamp(2.0 - 2.0 * diffuseColor.a, 0.0, 1.0));
#else
  #include <color_fragment>
  #ifdef IS_TINTED
    diffuseColor.rgb *= vPaintTint;
  #endif
  #ifdef IS_PANE
    if (vPane.y > 0.0 && diffuseColor.a > 0.0) {
      diffuseColor = vec4(diffuseColor.rgb * NIGHT_GLASS, max(diffuseColor.a, vPane.x > 0.0 ? LIT_ALPHA : DARK_ALPHA));
    }
  #endif
#endif
`;

const EMISSION = /* glsl */ `
#include <emissivemap_fragment>
#ifdef IS_PANE
  vec3 glass = totalEmissiveRadiance;
  totalEmissiveRadiance = glass / max(1.0, max3(glass) / BRIGHTEST_PANE) * litPane * vPane.x;
#else
  totalEmissiveRadiance *= night;
#endif
`;

const LIGHT = /* glsl */ `
#ifdef HAS_LIGHTMAP
  vec4 baked = vec4(texture2D(aoMap, vLightUv).r, texture2D(lampMap, vLightUv).rgb * lampScale);
#else
  #include <aomap_fragment>
  #ifdef HAS_EVEN_LIGHT
    vec4 baked = vec4(vEvenLight.x, vEvenLight.yzw * lampScale);
  #elif defined(IS_INDOORS)
    vec4 baked = vec4(UNBAKED_ROOM, 0.0, 0.0, 0.0);
  #else
    vec4 baked = vec4(1.0, 0.0, 0.0, 0.0);
  #endif
#endif
reflectedLight.indirectDiffuse *= mix(MIN_SKY, 1.0, baked.x);
reflectedLight.indirectSpecular *= mix(MIN_SKY, 1.0, baked.x);
float upward = inverseTransformDirection(nonPerturbedNormal, viewMatrix).y;
vec3 reliefColor = diffuseColor.rgb * max(1.0 + RELIEF * (inverseTransformDirection(normal, viewMatrix).y - upward), 0.0);
totalEmissiveRadiance += reliefColor * baked.yzw * night;
#ifdef IS_INDOORS
  totalEmissiveRadiance += reliefColor * SCATTERED_SUN * min(baked.x * baked.x, MAX_ROOM_SKY * MAX_ROOM_SKY) * day;
#elif defined(HAS_LIGHTMAP) || defined(HAS_EVEN_LIGHT)
  // The back of a double-sided face has the light of its front, so it goes by the front's normal.
  upward = max(gl_FrontFacing ? upward : -upward, 0.0);
  totalEmissiveRadiance += reliefColor * STREET_SUN * baked.x * baked.x * (1.0 - upward) * day;
  float contact = min(mix(MIN_SKY, 1.0, baked.x) / mix(CONTACT_SKY.x, CONTACT_SKY.y, upward), 1.0);
  reflectedLight.directDiffuse *= contact;
  reflectedLight.indirectDiffuse *= contact;
#endif
`;

export function extendShader(shader: WebGLProgramParametersWithUniforms): void {
  shader.vertexShader = VERTEX_HEAD + shader.vertexShader.replace("#include <uv_vertex>", `$&${VERTEX_BODY}`);
  shader.fragmentShader =
    FRAGMENT_HEAD +
    shader.fragmentShader
      .replace("#include <color_fragment>", COLOR)
      .replace("#include <emissivemap_fragment>", EMISSION)
      .replace("#include <aomap_fragment>", LIGHT);
}
