//! Reads any bytes as a glTF, GLB, FBX or OBJ model, with its materials and textures.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An OBJ file and its MTL file have different keywords, so one input can serve as both.
    scratch::write("input.mtl", bytes);
    for name in ["input.gltf", "input.fbx", "input.obj"] {
        housegen::internal::fuzzing::model(scratch::write(name, bytes), name.as_ref());
    }
});
