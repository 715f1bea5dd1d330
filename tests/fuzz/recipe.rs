//! Reads any bytes as a town's recipe.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    housegen::internal::fuzzing::recipe(&scratch::write("input", bytes).join("input"));
});
