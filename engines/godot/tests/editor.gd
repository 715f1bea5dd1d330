@tool
extends "check.gd"
## Opens the starter's scene in the editor, where the town must show and must not be saved.


func run() -> void:
	var editor := Engine.get_singleton(&"EditorInterface")
	await until(func() -> bool: return not editor.get_resource_filesystem().is_scanning())
	editor.open_scene_from_path("res://main.tscn")
	await until(func() -> bool: return editor.get_edited_scene_root() != null)
	var scene: Node = editor.get_edited_scene_root()
	town = scene.get_node("Town")
	await until(town.is_ready)
	var meshes := town.find_children("*", "MeshInstance3D", true, false)
	expect(meshes.size() > 20, "the editor shows %d meshes of the town" % meshes.size())
	var saved := PackedScene.new()
	saved.pack(scene)
	var count := saved.get_state().get_node_count()
	expect(count < 20, "and the saved scene has only its own %d nodes" % count)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	document.append_from_file("res://town/cells/0_0/lod0.glb", state)
	document.generate_scene(state).free()
	var material: BaseMaterial3D = state.get_materials()[0]
	expect(material.ao_enabled and material.ao_on_uv2, "Godot's importer finds the lightmap's UVs")
