//! Reads any bytes as a plan file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| housegen::internal::fuzzing::plan(bytes));
