@tool
extends EditorPlugin
## Keeps the editor from importing baked folders, and puts them into exported games.

const BakedFolders := preload("baked_folders.gd")
const Exporter := preload("exporter.gd")
const OcclusionUvs := preload("occlusion_uvs.gd")

var _exporter := Exporter.new()
var _occlusion_uvs := OcclusionUvs.new()


func _enter_tree() -> void:
	BakedFolders.exclude_from_import()
	add_export_plugin(_exporter)
	GLTFDocument.register_gltf_document_extension(_occlusion_uvs)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
	GLTFDocument.unregister_gltf_document_extension(_occlusion_uvs)


func _notification(what: int) -> void:
	# The editor looks for new files when its window gets the focus back.
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		BakedFolders.exclude_from_import()
