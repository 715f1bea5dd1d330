//! Reads any bytes as a map's buildings and roads.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    housegen::internal::fuzzing::map(&scratch::write("input", bytes).join("input"));
});
