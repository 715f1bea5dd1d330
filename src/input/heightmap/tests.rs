use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgba};
use serde_json::{Value, json};

use crate::format::sidecar::HeightMap;

/// A terrain, as a function from a column and a row to a sample.
type Ground = fn(u32, u32) -> u16;

/// Loads a map whose image is `bytes`, with a metre between samples. The error holds the fault's field, message and
/// hint.
fn load(name: &str, bytes: &[u8], mut fields: Value) -> Result<HeightMap, String> {
    let folder = tempfile::tempdir().unwrap();
    fields["image"] = name.into();
    fields["spacing"] = 1.into();
    fields["origin"] = json!([0, 0]);
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("map.json"), fields.to_string()).unwrap();
    let mut faults = Vec::new();
    super::load(&folder.path().join("map.json"), &Default::default(), &mut Default::default(), &mut faults).ok_or_else(
        || format!("{}: {}; {}", faults[0].source.as_ref().unwrap().field, faults[0].message, faults[0].hint),
    )
}

#[track_caller]
fn assert_refused(map: Result<HeightMap, String>, phrase: &str) {
    let error = map.err().unwrap_or_else(|| panic!("it loaded, and should have said {phrase:?}"));
    assert!(error.contains(phrase), "no {phrase:?} in: {error}");
}

#[track_caller]
fn assert_heights(map: Result<HeightMap, String>, size: [u32; 2], metres: impl Fn(u32, u32) -> f64) {
    let map = map.unwrap();
    assert_eq!(map.size(), size);
    for (x, z) in places(size) {
        let height = map.height(x.into(), z.into());
        assert!((height - metres(x, z)).abs() < 1e-3, "{height} for {} at {x}, {z}", metres(x, z));
    }
}

fn places([columns, rows]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)))
}

fn raw(size: [u32; 2], ground: Ground, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    places(size).flat_map(|(x, z)| order(ground(x, z))).collect()
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn colours(pixel: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    encoded(ImageBuffer::from_fn(33, 17, |x, z| Rgb(pixel(x, z))), ImageFormat::Png)
}

/// Adds the `heights` with which a sample of 16 bits is in centimetres.
fn in_centimetres(mut fields: Value) -> Value {
    fields["heights"] = json!([0, 655.35]);
    fields
}

fn metres(ground: Ground) -> impl Fn(u32, u32) -> f64 {
    move |x, z| f64::from(ground(x, z)) / 100.0
}

fn noise(x: u32, z: u32) -> u16 {
    let hash = blake3::hash(&[x.to_le_bytes(), z.to_le_bytes()].concat());
    u16::from_le_bytes(*hash.as_bytes().first_chunk().unwrap())
}

fn hills(x: u32, z: u32) -> u16 {
    let [x, z] = [x, z].map(f64::from);
    (30_000.0 + 9_000.0 * libm::sin(x / 9.0 + z / 31.0) + 7_000.0 * libm::cos(z / 7.0) + 60.0 * x) as u16
}

/// Terrains that are smooth enough for their samples to show their byte order and the length of their rows.
const SMOOTH: [Ground; 6] = [
    hills,
    |x, z| hills(x, z) + noise(x, z) / 256,
    |x, z| (544 * x + 203 * z) as u16,
    |x, _| (1_000 + 37 * x) as u16,
    |_, z| (1_000 + 37 * z) as u16,
    |x, z| (20_000 + 9 * x + 7 * z) as u16,
];

#[test]
fn a_map_in_the_other_byte_order_is_refused_until_it_is_declared() {
    for ground in SMOOTH {
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|order| raw([33, 33], ground, order));
        let declared = in_centimetres(json!({ "byte_order": "big" }));
        assert_refused(load("a.raw", &big, in_centimetres(json!({}))), r#"set "byte_order": "big""#);
        assert_refused(load("a.raw", &little, declared.clone()), r#"set "byte_order": "little""#);
        assert_heights(load("a.raw", &big, declared), [33, 33], metres(ground));
    }
    let swapped = encoded(ImageBuffer::from_fn(20, 30, |x, z| Luma([hills(x, z).swap_bytes()])), ImageFormat::Png);
    assert_refused(load("a.png", &swapped, in_centimetres(json!({}))), r#"set "byte_order": "little""#);
    assert_heights(load("a.png", &swapped, in_centimetres(json!({ "byte_order": "little" }))), [20, 30], metres(hills));
}

#[test]
fn widened_bytes_in_the_other_order_are_not_taken_for_level_ground() {
    let ramp: Ground = |x, z| (1_024 * x + 256 * z) as u16;
    let bytes = raw([33, 33], ramp, u16::to_be_bytes);
    let read = |order: Value| load("a.raw", &bytes, json!({ "heights": [0, 65.535], "byte_order": order }));
    assert_refused(read(Value::Null), r#"set "byte_order": "big""#);
    assert_heights(read("big".into()), [33, 33], |x, z| f64::from(ramp(x, z)) / 1e3);
    assert_heights(read("little".into()), [33, 33], |x, z| f64::from(4 * x + z) / 1e3);
}

#[test]
fn a_raw_map_that_is_not_square_is_refused_until_its_size_is_declared() {
    for size @ [columns, rows] in [[16, 4], [4, 16], [64, 16], [16, 64], [72, 32], [32, 72], [99, 11]] {
        for ground in SMOOTH {
            let bytes = raw(size, ground, u16::to_le_bytes);
            let read = |fields| load("a.r16", &bytes, in_centimetres(fields));
            assert_refused(read(json!({})), &format!(r#"set "size": [{columns}, {rows}]"#));
            assert_refused(read(json!({ "size": [rows, columns] })), &format!(r#"set "size": [{columns}, {rows}]"#));
            assert_heights(read(json!({ "size": size })), size, metres(ground));
        }
    }
}

#[test]
fn the_size_is_found_where_both_edges_of_the_map_are_alike() {
    let dome: Ground = |x, z| (60_000.0 * libm::sin(f64::from(x) / 9.87) * libm::sin(f64::from(z) / 40.5)) as u16;
    let valley: Ground = |x, _| 500 * (2 * x).abs_diff(127) as u16;
    // This ramp is still a ramp with its bytes swapped, and is a gentler one if its rows are cut in half.
    let ramp: Ground = |x, _| 0x0204 * x as u16;
    for (size @ [columns, rows], ground) in [([32, 128], dome), ([128, 32], valley), ([128, 32], ramp)] {
        let read = |fields| load("a.r16", &raw(size, ground, u16::to_le_bytes), in_centimetres(fields));
        assert_refused(read(json!({})), &format!(r#"set "size": [{columns}, {rows}]"#));
        assert_heights(read(json!({ "size": size })), size, metres(ground));
    }
}

#[test]
fn a_raw_map_whose_samples_cannot_show_its_size_asks_for_it() {
    let level = raw([16, 4], |_, _| 5_000, u16::to_le_bytes);
    assert_refused(load("a.r16", &level, in_centimetres(json!({}))), r#"set "size": [columns, rows]"#);
    assert_heights(load("a.r16", &level, in_centimetres(json!({ "size": [16, 4] }))), [16, 4], |_, _| 50.0);
    assert_refused(load("a.r16", &level[..120], in_centimetres(json!({}))), r#"set "size": [columns, rows]"#);
    assert_refused(load("a.r16", &level, in_centimetres(json!({ "size": [8, 4] }))), "32 bits");
    assert_refused(load("a.r16", &[], in_centimetres(json!({}))), "0 bytes");
    for side in [2, 9, 16, 32, 33, 64, 100] {
        let square = raw([side; 2], |_, _| 5_000, u16::to_le_bytes);
        assert_heights(load("a.r16", &square, in_centimetres(json!({}))), [side; 2], |_, _| 50.0);
    }
}

#[test]
fn sound_maps_are_read_however_rough_they_are() {
    let rough: [Ground; 20] = [
        // Furrows, a chequerboard and tiles all repeat, as rows of another length would.
        |_, z| 9_000 * (z / 2 % 2) as u16,
        |_, z| 9_000 * (z / 4 % 2) as u16,
        |x, z| 9_000 * ((x / 8 + z / 8) % 2) as u16 + z as u16,
        |x, z| hills(x % 16, z % 16),
        |x, z| hills(x % 32, z % 32),
        |x, _| if x < 6 { 600 - 100 * x as u16 } else { u16::MAX },
        noise,
        |x, z| noise(x, z) & 0xff00,
        |x, z| noise(x, z) & 0x00ff,
        |x, z| hills(x, z) & 0xff00,
        |x, z| hills(x, z) / 2 + noise(x, z) / 2,
        |x, z| noise(x / 4, z / 4),
        |_, z| noise(0, z),
        |x, _| noise(x, 0),
        |x, z| if (x + z) % 2 == 0 { 0 } else { u16::MAX },
        |_, z| if z % 2 == 0 { 100 } else { 900 },
        |x, _| if x < 4 { 0 } else { 0xff00 },
        |_, z| if z < 5 { 0 } else { u16::MAX },
        |x, z| hills(x, z) / 4 + if x < 32 { 0 } else { 40_960 },
        |x, z| (1_024 * (x % 64) + z) as u16,
    ];
    for side in [8, 33, 48, 64] {
        for (index, ground) in SMOOTH.into_iter().chain(rough).enumerate() {
            let map = load("a.r16", &raw([side; 2], ground, u16::to_le_bytes), in_centimetres(json!({})));
            assert_heights(map.map_err(|why| format!("ground {index}: {why}")), [side; 2], metres(ground));
        }
    }
}

#[test]
fn signed_metres_are_refused_until_they_are_declared() {
    let coast: Ground = |x, z| (11 * x as i16 + 3 * z as i16 - 90).cast_unsigned();
    let height = |x, z| f64::from(coast(x, z).cast_signed());
    let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|order| raw([33, 33], coast, order));
    let signed = json!({ "encoding": "signed_metres" });
    assert_refused(load("a.raw", &little, in_centimetres(json!({}))), r#""encoding": "signed_metres""#);
    assert_refused(load("a.raw", &big, in_centimetres(json!({}))), r#""byte_order": "big""#);
    assert_refused(load("a.raw", &big, signed.clone()), r#""byte_order": "big""#);
    assert_heights(load("a.raw", &little, signed), [33, 33], height);
    assert_heights(load("a.raw", &big, json!({ "encoding": "signed_metres", "byte_order": "big" })), [33, 33], height);
}

#[test]
fn heights_in_one_channel_are_read_from_that_channel() {
    let slope = |x: u32, z: u32| (5 * x + 3 * z) as u8;
    let height = |x, z| f64::from(slope(x, z));
    let read =
        |bytes: &[u8], encoding: Value| load("a.png", bytes, json!({ "heights": [0, 255], "encoding": encoding }));
    for channel in 0..3 {
        let alone = colours(|x, z| std::array::from_fn(|other| if other == channel { slope(x, z) } else { 0 }));
        assert_heights(read(&alone, Value::Null), [33, 17], height);
        assert_refused(
            read(&alone, "alpha".into()),
            &format!(r#""encoding": "{}""#, ["red", "green", "blue"][channel]),
        );
    }
    assert_heights(read(&colours(|x, z| [slope(x, z); 3]), Value::Null), [33, 17], height);

    let packed = colours(|x, z| [noise(x, z) as u8, slope(x, z), 200]);
    assert_refused(read(&packed, Value::Null), "set `encoding` to the channel");
    assert_refused(read(&packed, "grey".into()), "is in colour");
    assert_heights(read(&packed, "green".into()), [33, 17], height);

    let in_alpha = encoded(ImageBuffer::from_fn(33, 17, |x, z| Rgba([255, 255, 255, slope(x, z)])), ImageFormat::Png);
    assert_refused(read(&in_alpha, Value::Null), r#""encoding": "alpha""#);
    assert_heights(read(&in_alpha, "alpha".into()), [33, 17], height);
}

#[test]
fn coded_colours_are_refused_until_their_code_is_declared() {
    let height = |x: u32, z: u32| f64::from(3 * x + z) / 2.0 - 10.0;
    for (code, other, black, steps) in
        [("terrarium", "terrain-rgb", -32_768.0, 256.0), ("terrain_rgb", "Terrarium", -10_000.0, 10.0)]
    {
        let colour = |x, z| *(((height(x, z) - black) * steps) as u32).to_be_bytes().last_chunk().unwrap();
        let tile = colours(colour);
        let advice = format!(r#"fit "encoding": "{code}""#);
        let declared = json!({ "encoding": code });
        assert_heights(load("a.png", &tile, declared.clone()), [33, 17], height);
        for fields in [json!({}), json!({ "heights": [-10, 46] }), json!({ "encoding": other })] {
            assert_refused(load("a.png", &tile, fields), &advice);
        }
        assert_refused(load("a.png", &tile, in_centimetres(declared.clone())), "remove `heights`");
        let holed = colours(|x, z| if (x, z) == (4, 7) { [0; 3] } else { colour(x, z) });
        assert_refused(load("a.png", &holed, declared.clone()), "at column 4, row 7");
        assert_refused(load("a.png", &colours(|x, _| [110 + x as u8; 3]), declared.clone()), r#""encoding": "grey""#);
        let lossy = encoded(image::load_from_memory(&tile).unwrap(), ImageFormat::Jpeg);
        assert_refused(load("a.jpg", &lossy, declared), "is a JPEG");
    }
}

#[test]
fn a_terrarium_tile_at_sea_level_is_not_taken_for_a_red_channel() {
    let sea = colours(|_, _| [128, 0, 0]);
    assert_refused(load("a.png", &sea, json!({ "heights": [0, 40] })), r#"fit "encoding": "terrarium""#);
    assert_heights(load("a.png", &sea, json!({ "encoding": "terrarium" })), [33, 17], |_, _| 0.0);
}

#[test]
fn a_field_that_cannot_apply_is_refused_at_its_place() {
    let grey = colours(|x, _| [x as u8; 3]);
    assert_refused(load("a.png", &grey, in_centimetres(json!({ "size": [17, 33] }))), "size: ");
    assert_refused(load("a.png", &grey, in_centimetres(json!({ "byte_order": "big" }))), "byte_order: ");
    assert_refused(load("a.png", &grey, json!({ "encoding": "signed_metres" })), "encoding: ");
    assert_refused(load("a.png", &grey, json!({})), "`heights` is missing");
    assert_refused(load("a.r16", &[0; 8], json!({ "encoding": "terrarium" })), "encoding: ");
}

#[test]
fn another_file_under_a_raw_files_name_is_not_taken_for_samples() {
    // A Git LFS pointer of this length could be read as 8 x 8 samples.
    let pointer = format!("{:128}", "version https://git-lfs.github.com/spec/v1\noid sha256:");
    assert_refused(load("a.r16", pointer.as_bytes(), in_centimetres(json!({}))), "git lfs pull");
    let picture = colours(|x, _| [x as u8; 3]);
    assert_heights(load("a.raw", &picture, json!({ "heights": [0, 255] })), [33, 17], |x, _| x.into());
}

#[test]
fn floats_that_fill_a_square_of_16_bit_numbers_are_refused() {
    for order in [f32::to_le_bytes, f32::to_be_bytes] {
        let floats = Vec::from_iter(places([64, 32]).flat_map(|(x, z)| order(f32::from(hills(x, z)) / 65_535.0)));
        assert_refused(load("map.raw", &floats, in_centimetres(json!({}))), "seem to have 32 bits");
    }
}
