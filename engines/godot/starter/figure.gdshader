// A plain colour, dimmed where little of the sky's light gets to. villager.gd sets `sky`.
shader_type spatial;

uniform vec3 color : source_color;
instance uniform float sky = 1.0;

void fragment() {
	ALBEDO = color;
	AO = sky;
}
