//! Streams the elements of an `.osm.pbf` file, one block at a time.

use std::path::Path;

use glam::IVec2;
use osmpbf::{BlobDecode, BlobReader, PrimitiveBlock, RelMemberType};

use super::element::{Element, ElementKind, Member, Shape, Visitor};
use crate::input::json::excerpt;
use crate::support::fault::{Code, Fault};

/// The features that a file may require of its reader. A file of history has another, and holds deleted buildings too.
const KNOWN_FEATURES: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

/// The kinds of element that each block of a file has. Later scans skip the blocks that they have no use for.
#[derive(Default)]
pub struct BlockIndex(Vec<Vec<ElementKind>>);

/// Visits at least every element of the `wanted` kinds.
pub fn scan(path: &Path, wanted: &[ElementKind], index: &mut BlockIndex, visit: Visitor) -> Result<(), Fault> {
    let refuse =
        |why: String, hint| Fault::new(Code::Unreadable, format!("cannot read {}: {why}", path.display()), hint);
    let damaged = |error: osmpbf::Error| refuse(format!("it is damaged or cut short ({error})"), "download it again");
    for (number, blob) in BlobReader::from_path(path).map_err(damaged)?.enumerate() {
        let blob = blob.map_err(damaged)?;
        if index.0.get(number).is_some_and(|kinds| !kinds.iter().any(|kind| wanted.contains(kind))) {
            continue;
        }
        let mut kinds = Vec::new();
        match blob.decode().map_err(damaged)? {
            BlobDecode::OsmHeader(header) => {
                let mut required = header.required_features().iter();
                if let Some(feature) = required.find(|feature| !KNOWN_FEATURES.contains(&feature.as_str())) {
                    let why = format!("it needs the feature {:?}", excerpt(feature));
                    return Err(refuse(
                        why,
                        "give a map of today, which `osmium time-filter` makes from one with history",
                    ));
                }
            }
            BlobDecode::OsmData(block) => visit_block(&block, &mut |element| {
                if !kinds.contains(&element.kind()) {
                    kinds.push(element.kind());
                }
                visit(element);
            }),
            BlobDecode::Unknown(_) => {}
        }
        if number == index.0.len() {
            index.0.push(kinds);
        }
    }
    Ok(())
}

fn visit_block(block: &PrimitiveBlock, visit: Visitor) {
    let node = |id, lon, lat, tags| Element { id, shape: Shape::Node(IVec2::new(lon, lat)), tags };
    for element in block.elements() {
        match element {
            osmpbf::Element::Node(it) => {
                visit(node(it.id(), it.decimicro_lon(), it.decimicro_lat(), it.tags().collect()))
            }
            osmpbf::Element::DenseNode(it) => {
                visit(node(it.id(), it.decimicro_lon(), it.decimicro_lat(), it.tags().collect()))
            }
            osmpbf::Element::Way(way) => {
                for (id, place) in way.refs().zip(way.node_locations()) {
                    visit(node(id, place.decimicro_lon(), place.decimicro_lat(), Vec::new()));
                }
                visit(Element { id: way.id(), shape: Shape::Way(way.refs().collect()), tags: way.tags().collect() });
            }
            osmpbf::Element::Relation(relation) => {
                let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
                let members = ways.map(|member| Member {
                    way: member.member_id,
                    is_inner: member.role().is_ok_and(|role| role == "inner"),
                });
                visit(Element {
                    id: relation.id(),
                    shape: Shape::Relation(members.collect()),
                    tags: relation.tags().collect(),
                });
            }
        }
    }
}
