//! A timber-framed village on 2 m squares. It reads no input, and returns the kit's files.
//!
//! `paint` fills one texture `atlas`. `pieces` models each `member` as a `mesh`, whose faces have a `skin` from the
//! atlas's tiles. `glb` and `manifest` write the members out. `framing` holds the positions of the timbers, which
//! `paint` and `pieces` share. `furniture` and `outdoors` are separate sets, each with its own atlas and manifest.
//!
//! Lengths are in metres. Only IEEE arithmetic and `libm` are used, so that every machine makes the same bytes.

mod atlas;
mod framing;
mod furniture;
mod glb;
mod manifest;
mod member;
mod mesh;
mod outdoors;
mod paint;
mod pieces;
mod skin;

use std::collections::BTreeMap;

use anyhow::Result;

const ATLAS_FILE: &str = "atlas.png";

const LICENSE: &str = "\
The models, the texture and the manifest in this folder are dedicated to the
public domain under CC0 1.0 Universal:
https://creativecommons.org/publicdomain/zero/1.0/

They are made by examples/make_kit and contain no third-party art.
";

/// Every file of the kit, by name.
pub fn files() -> Result<BTreeMap<&'static str, Vec<u8>>> {
    let mut atlas = atlas::Atlas::new(2048, 1024);
    let tiles = paint::Tiles::paint(&mut atlas);
    let models = pieces::models(&tiles);

    let mut files = BTreeMap::from([
        ("LICENSE", LICENSE.into()),
        ("kit.json", manifest::write(&models).into_bytes()),
        ("programmes.json", manifest::write_programmes().into_bytes()),
        (ATLAS_FILE, atlas.png()?),
    ]);
    for (file, members) in &models {
        files.insert(file, glb::write(members, ATLAS_FILE));
    }
    files.extend(furniture::files()?);
    files.extend(outdoors::files()?);
    Ok(files)
}
