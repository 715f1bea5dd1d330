//! Reads any bytes as a project file.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    housegen::internal::fuzzing::project(&scratch::write("input", bytes).join("input"));
});
