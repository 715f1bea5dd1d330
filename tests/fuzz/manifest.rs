//! Loads any bytes as a kit's manifest.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| housegen::internal::fuzzing::manifest(
    &scratch::write("kit.json", bytes).join("kit.json")
));
