@tool
extends RefCounted
## The baked light at the points of a grid, in a room or over a ground tile.

const Light := preload("light.gd")

## The share of the sky's light in a room and outdoors, where there are no probes.
const UNBAKED_ROOM := 0.48
const OPEN_AIR := 0.72

var _to_grid: Transform3D
var _size: Vector3i
var _bytes: PackedByteArray
var _lamp_scale: float


## Reads a `probe grid` of housegen's docs/sidecar.md. `to_global` is its house's or its tile's.
func _init(stream: StreamPeerBuffer, to_global: Transform3D, lamp_scale: float) -> void:
	var origin := Vector3(stream.get_float(), stream.get_float(), stream.get_float())
	var spacing := Vector3(stream.get_float(), stream.get_float(), stream.get_float())
	_to_grid = (to_global * Transform3D(Basis.from_scale(spacing), origin)).affine_inverse()
	_size = Vector3i(stream.get_u16(), stream.get_u16(), stream.get_u16())
	_bytes = stream.get_data(4 * stream.get_u32())[1]
	_lamp_scale = lamp_scale


## The light at a global point. Beyond the outermost probes, it is theirs.
func light_at(point: Vector3) -> Light:
	var last := _size - Vector3i.ONE
	var in_grid := (_to_grid * point).clamp(Vector3.ZERO, last)
	var sum := Vector4.ZERO
	for corner: int in 8:
		var at := Vector3i(in_grid) + Vector3i(corner & 1, corner >> 1 & 1, corner >> 2)
		var shares := Vector3.ONE - (Vector3(at) - in_grid).abs()
		at = at.min(last)
		var first := 4 * ((at.y * _size.z + at.z) * _size.x + at.x)
		var roots := Vector4(_bytes[first], _bytes[first + 1], _bytes[first + 2], _bytes[first + 3])
		sum += roots * roots * (shares.x * shares.y * shares.z / (255.0 * 255.0))
	return Light.new(sum.x, Color(sum.y * _lamp_scale, sum.z * _lamp_scale, sum.w * _lamp_scale))
