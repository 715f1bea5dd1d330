@tool
extends RefCounted
## Converts the lists of numbers in a bake's JSON to Godot's types.


static func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func color(numbers: Array) -> Color:
	return Color(numbers[0], numbers[1], numbers[2], numbers[3] if numbers.size() > 3 else 1.0)


## Reads a quaternion. The files round it, so it is normalised again.
static func rotation(numbers: Array) -> Basis:
	return Basis(Quaternion(numbers[0], numbers[1], numbers[2], numbers[3]).normalized())
