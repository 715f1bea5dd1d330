//! Reads any bytes as a glTF or GLB model, with its materials and textures.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| housegen::internal::fuzzing::model(
    scratch::write("input", bytes),
    "input".as_ref()
));
