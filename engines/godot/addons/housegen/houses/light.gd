@tool
extends RefCounted
## The baked light at a point, as a mean over all directions.

## What to multiply the ambient light by, at any hour. It is 0 in a cellar.
var sky: float
## The light of the lamps while they are lit, in linear RGB. It is the brightness that they give to
## a matt white surface.
var lamps: Color


func _init(of_sky: float, of_lamps := Color.BLACK) -> void:
	sky = of_sky
	lamps = of_lamps
