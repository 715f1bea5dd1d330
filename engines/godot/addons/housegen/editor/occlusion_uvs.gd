@tool
extends GLTFDocumentExtension
## Makes the editor import housegen's .glb files with their baked light in its place.
##
## Godot's importer reads every occlusion texture by the first UV set, but a lightmap has its own.


func _import_post(state: GLTFState, _root: Node) -> Error:
	if state.json.asset.get("generator") != "housegen":
		return OK
	var materials := state.get_materials()
	for index: int in materials.size():
		var occlusion: Dictionary = state.json.materials[index].get("occlusionTexture", {})
		var uv_set: int = occlusion.get("texCoord", 0)
		var material: BaseMaterial3D = materials[index]
		material.ao_on_uv2 = uv_set == 1
		# A standard material has only two UV sets.
		material.ao_enabled = material.ao_enabled and uv_set < 2
	return OK
