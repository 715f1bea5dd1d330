//! Reads any bytes as a height map's JSON file, as the image that one names, and as a GeoTIFF.
#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The image's format is detected from its first bytes, so the name's extension does not matter.
    scratch::write("hills.png", bytes);
    housegen::internal::fuzzing::heightmap(&scratch::write("input", bytes).join("input"));
    let names_it = include_bytes!("seeds/heightmap/image.json");
    housegen::internal::fuzzing::heightmap(&scratch::write("image.json", names_it).join("image.json"));
    housegen::internal::fuzzing::heightmap(&scratch::write("input.tif", bytes).join("input.tif"));
});
