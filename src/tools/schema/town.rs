//! The schemas of a town's recipe and of its height map.

use serde_json::Value;

use super::build::{any_of, field, format, list, name, number, object, tuple, whole, word};
use crate::input::heightmap::{self, ByteOrder, Encoding};
use crate::support::limits::terrain::{HEIGHT, LONGEST_SIDE, ORIGIN, SPACING};
use crate::tools::plan::recipe::{self, DIALS, STREET, USUAL_STREET};

pub fn recipe() -> Value {
    let dials = DIALS.map(|dial| {
        let about = format!("{} One number, or [middle, edge] of the town.", dial.about);
        field(dial.key, &about, any_of([number(dial.range.clone()), tuple(number(dial.range), 2)])).default(dial.usual)
    });
    let street = field("street", "Metres from house to house, across a lane.", number(STREET)).default(USUAL_STREET);
    object([format(recipe::FORMAT), street].into_iter().chain(dials)).document("housegen recipe", [])
}

pub fn heightmap() -> Value {
    let side = |item| list(item, LONGEST_SIDE as usize).with("minItems", 2);
    let spacing = any_of([number(SPACING), tuple(number(SPACING), 2)]);
    let map = object([
        format(heightmap::FORMAT),
        field(
            "rows",
            "Heights in metres, from north to south, each row from west to east.",
            side(side(number(HEIGHT))),
        ),
        field(
            "image",
            "In place of `rows`: a PNG, or a .r16 or .raw of 16-bit numbers, with north at the top.",
            name(),
        ),
        field("heights", "The metres that the image's black and white stand for.", tuple(number(HEIGHT), 2)),
        field(
            "encoding",
            "How a sample holds its height. `terrarium`, `terrain_rgb` and `signed_metres` need no `heights`.",
            word::<Encoding>(),
        ),
        field(
            "size",
            "The image's [columns, rows]. A raw file that is not square needs it.",
            tuple(whole(2..=LONGEST_SIDE), 2),
        ),
        field(
            "byte_order",
            "The byte that comes first in a 16-bit sample. By default, `little` in a raw file and `big` in a PNG.",
            word::<ByteOrder>(),
        ),
        field("spacing", "Metres between samples: one number, or [x, z].", spacing).required(),
        field(
            "origin",
            "The [x, z] of the north-west sample. By default, the map's middle is at 0.",
            tuple(number(ORIGIN), 2),
        ),
    ]);
    map.document("housegen height map", [])
}
