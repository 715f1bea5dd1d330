// The sun, the moon, the sky's colours and the ambient light, by the hour.
import * as THREE from "three";

const { lerp, smoothstep } = THREE.MathUtils;

const NOON_LIGHT = new THREE.Color(0xfff7e6);
const DUSK_LIGHT = new THREE.Color(0xff9959);
const MOON_LIGHT = new THREE.Color(0x8ca6ff);
const NIGHT_AMBIENT = new THREE.Color(0x4a5880);
const DAY_ZENITH = new THREE.Color(0x5c8fd6);
const DAY_HORIZON = new THREE.Color(0xc4d6e8);
const DUSK_HORIZON = new THREE.Color(0xf2a670);
const NIGHT_ZENITH = new THREE.Color(0x070b18);
const NIGHT_HORIZON = new THREE.Color(0x161e33);
const SUN_INTENSITY = 2.2;
const MOON_INTENSITY = 0.3;
const DAY_AMBIENT = 0.75;
/** How far the sun's path leans from overhead, in radians. */
const LATITUDE = 0.7;
/** Shadows are drawn within this many metres of the eye. They follow it in steps, so that their edges do not crawl. */
const SHADOW_RADIUS = 48;
const SHADOW_TEXELS = 2048;
const SUN_DISTANCE = 150;
/** The haze begins at this share of the view's distance. */
const HAZE_START = 0.1;

/** A uniform white sky. It is the ambient light, which metals need to have something to reflect. */
function whiteEnvironment(): THREE.Texture {
  const [width, height] = [64, 32];
  const texture = new THREE.DataTexture(new Uint8Array(4 * width * height).fill(255), width, height);
  texture.mapping = THREE.EquirectangularReflectionMapping;
  texture.needsUpdate = true;
  return texture;
}

export class Sky {
  private readonly sun = new THREE.DirectionalLight();
  private readonly nightLight = new THREE.AmbientLight(NIGHT_AMBIENT);
  private readonly fog: THREE.Fog;
  private readonly dome: THREE.Mesh<THREE.SphereGeometry>;

  constructor(
    private readonly scene: THREE.Scene,
    viewDistance: number,
  ) {
    const { shadow } = this.sun;
    this.sun.castShadow = true;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.06;
    const r = SHADOW_RADIUS;
    Object.assign(shadow.camera, { left: -r, right: r, bottom: -r, top: r, far: 2 * SUN_DISTANCE });

    const paint = { vertexColors: true, side: THREE.BackSide, fog: false, depthWrite: false };
    this.dome = new THREE.Mesh(new THREE.SphereGeometry(10, 12, 24), new THREE.MeshBasicMaterial(paint));
    this.dome.geometry.setAttribute("color", this.dome.geometry.getAttribute("position").clone());
    this.dome.renderOrder = -2;
    this.fog = new THREE.Fog(DAY_HORIZON, HAZE_START * viewDistance, viewDistance);
    scene.fog = this.fog;
    scene.environment = whiteEnvironment();
    scene.add(this.sun, this.sun.target, this.nightLight, this.dome);
  }

  update(hour: number, eye: THREE.Vector3): void {
    const angle = ((hour - 6) / 12) * Math.PI;
    const height = Math.sin(angle);
    const isDay = height > 0;
    const toSun = new THREE.Vector3(Math.cos(angle), height * Math.cos(LATITUDE), height * Math.sin(LATITUDE));
    this.aimLight(isDay ? toSun : toSun.negate(), eye);
    if (isDay) this.sun.color.lerpColors(DUSK_LIGHT, NOON_LIGHT, smoothstep(height, 0, 0.5));
    else this.sun.color.copy(MOON_LIGHT);
    this.sun.intensity = (isDay ? SUN_INTENSITY : MOON_INTENSITY) * smoothstep(Math.abs(height), 0, 0.15);

    const day = smoothstep(height, -0.15, 0.25);
    this.scene.environmentIntensity = lerp(0, DAY_AMBIENT, day);
    this.nightLight.intensity = lerp(Math.PI, 0, day);
    const horizon = DUSK_HORIZON.clone().lerp(DAY_HORIZON, smoothstep(height, 0, 0.35));
    this.fog.color.lerpColors(NIGHT_HORIZON, horizon, day);
    this.paintDome(NIGHT_ZENITH.clone().lerp(DAY_ZENITH, day * day));
    this.dome.position.copy(eye);
  }

  private aimLight(toLight: THREE.Vector3, eye: THREE.Vector3): void {
    const turn = new THREE.Matrix4().lookAt(toLight, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP);
    const texel = (2 * SHADOW_RADIUS) / SHADOW_TEXELS;
    const center = eye.clone().applyMatrix4(turn.clone().invert()).divideScalar(texel).round().multiplyScalar(texel);
    this.sun.target.position.copy(center.applyMatrix4(turn));
    this.sun.position.copy(center).addScaledVector(toLight, SUN_DISTANCE);
  }

  private paintDome(zenith: THREE.Color): void {
    const normals = this.dome.geometry.getAttribute("normal");
    const colors = this.dome.geometry.getAttribute("color");
    const color = new THREE.Color();
    for (let vertex = 0; vertex < colors.count; vertex++) {
      color.lerpColors(this.fog.color, zenith, Math.sqrt(Math.max(normals.getY(vertex), 0)));
      colors.setXYZ(vertex, color.r, color.g, color.b);
    }
    colors.needsUpdate = true;
  }
}
