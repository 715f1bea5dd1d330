extends WorldEnvironment
## Moves the sun, and colours the sky, by the hour. At night the same light is the moon.

const NOON_LIGHT := Color(1.0, 0.97, 0.9)
const DUSK_LIGHT := Color(1.0, 0.6, 0.35)
const MOON_LIGHT := Color(0.55, 0.65, 1.0)
const DAY_AMBIENT := Color(0.85, 0.88, 0.95)
const NIGHT_AMBIENT := Color(0.25, 0.3, 0.46)
const DAY_HORIZON := Color(0.72, 0.8, 0.9)
const DUSK_HORIZON := Color(0.95, 0.62, 0.42)
const SUN_ENERGY := 1.2
## The Compatibility renderer adds a light that casts shadows in sRGB, where it comes out brighter.
const COMPATIBILITY_SUN_ENERGY := 0.35
const MOON_ENERGY := 0.1
const NIGHT_SKY_ENERGY := 0.02
## How far the sun's path leans from overhead, in radians.
const LATITUDE := 0.7
## The step in hours by which the sky changes. Godot draws the sky's reflection again at each.
const HOUR_STEP := 0.01

var _shown_hour := -1.0

@onready var _sun: DirectionalLight3D = $Sun


func show_hour(hour: float) -> void:
	if absf(hour - _shown_hour) < HOUR_STEP:
		return
	_shown_hour = hour
	var angle := (hour - 6.0) / 12.0 * PI
	var height := sin(angle)
	var to_sun := Vector3(cos(angle), height * cos(LATITUDE), height * sin(LATITUDE))
	var is_day := height > 0.0
	_sun.basis = Basis.looking_at(-to_sun if is_day else to_sun, Vector3.FORWARD)
	_sun.light_color = (
		DUSK_LIGHT.lerp(NOON_LIGHT, smoothstep(0.0, 0.5, height)) if is_day else MOON_LIGHT
	)
	var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	var sun_energy := COMPATIBILITY_SUN_ENERGY if is_compatibility else SUN_ENERGY
	var risen := smoothstep(0.0, 0.15, absf(height))
	_sun.light_energy = (sun_energy if is_day else MOON_ENERGY) * risen

	var day := smoothstep(-0.15, 0.25, height)
	environment.ambient_light_color = NIGHT_AMBIENT.lerp(DAY_AMBIENT, day)
	var sky: ProceduralSkyMaterial = environment.sky.sky_material
	sky.energy_multiplier = lerpf(NIGHT_SKY_ENERGY, 1.0, day * day)
	sky.sky_horizon_color = DUSK_HORIZON.lerp(DAY_HORIZON, smoothstep(0.0, 0.35, absf(height)))
	sky.ground_horizon_color = sky.sky_horizon_color
