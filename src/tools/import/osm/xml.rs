//! Streams the elements of an `.osm` file, as the website, Overpass, JOSM and osmium write one.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use glam::{DVec2, IVec2};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{Element, Member, STEPS_PER_DEGREE, Shape, Visitor};
use crate::input::geo::projection::is_on_earth;
use crate::input::json::excerpt;
use crate::support::fault::{Code, Fault};

/// The first of the ids that are made up for the points of a way that gives their places and not their ids.
const FIRST_MADE_UP_ID: i64 = i64::MIN;

/// Opens a file as UTF-8, whichever byte-order mark it has.
pub fn open(path: &Path) -> std::io::Result<impl BufRead + use<>> {
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?)))
}

/// Visits every element. Returns the credit that the file's root gives, if it does.
pub fn scan(path: &Path, visit: Visitor) -> Result<Option<String>, Fault> {
    let unreadable = |error: std::io::Error| {
        Fault::new(
            Code::Unreadable,
            format!("cannot read {}: {error}", path.display()),
            "check the path and its permissions",
        )
    };
    let mut reader = Reader::from_reader(open(path).map_err(unreadable)?);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser {
        visit,
        depth: 0,
        credit: None,
        open: None,
        member: None,
        has_root: false,
        made_up_id: FIRST_MADE_UP_ID,
    };
    let mut buffer = Vec::new();
    let why = loop {
        buffer.clear();
        let step = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => parser.start(&tag),
            Ok(Event::End(_)) => {
                parser.end();
                Ok(())
            }
            Ok(Event::Text(text)) if parser.depth == 2 && text.contains("runtime error") => {
                Err(format!("Overpass stopped early: {}", excerpt(text.trim())))
            }
            Ok(Event::Eof) if parser.depth == 0 && parser.has_root => return Ok(parser.credit),
            Ok(Event::Eof) => Err("the file is cut short".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        if let Err(why) = step {
            break why;
        }
    };
    let before = open(path).map_err(unreadable)?.take(reader.buffer_position());
    let line = before.split(b'\n').count().max(1);
    Err(Fault::new(
        Code::Unreadable,
        format!("{}:{line}: {why}", path.display()),
        "download the map again, or save it from an editor as UTF-8",
    ))
}

/// The element whose end tag has not come yet.
struct OpenElement {
    id: i64,
    shape: Shape,
    tags: Vec<(String, String)>,
}

struct Parser<'v> {
    visit: Visitor<'v>,
    /// The number of tags that are open.
    depth: usize,
    has_root: bool,
    credit: Option<String>,
    open: Option<OpenElement>,
    /// The id and the nodes of the relation's member that is open. Overpass's `out geom` gives those in the relation.
    member: Option<(i64, Vec<i64>)>,
    made_up_id: i64,
}

struct Attributes(Vec<(String, String)>);

impl Attributes {
    /// Reads those of a tag's attributes that have one of these names.
    fn read(tag: &BytesStart, names: &[&str]) -> Result<Self, String> {
        let mut found = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            if names.contains(&attribute.key.0) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
                found.push((attribute.key.0.to_owned(), value.into_owned()));
            }
        }
        Ok(Self(found))
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let parse = |text: &str| {
            text.trim().parse().map_err(|_| format!("`{name}` is {:?}, which is no number", excerpt(text)))
        };
        self.get(name).map(parse).transpose()
    }

    fn id(&self, name: &str) -> Result<i64, String> {
        self.number(name)?.ok_or_else(|| format!("an element has no `{name}`"))
    }

    fn place(&self) -> Result<Option<IVec2>, String> {
        let Some(degrees) = self.number("lon")?.zip(self.number("lat")?).map(DVec2::from) else { return Ok(None) };
        if !is_on_earth(degrees) || degrees.x.abs() > 180.0 {
            return Err(format!("{},{} is no place on the earth", degrees.x, degrees.y));
        }
        Ok(Some((degrees * STEPS_PER_DEGREE).round().as_ivec2()))
    }
}

impl Parser<'_> {
    fn start(&mut self, tag: &BytesStart) -> Result<(), String> {
        self.depth += 1;
        match (self.depth, tag.name().0) {
            (1, "osm") => {
                let root = Attributes::read(tag, &["copyright", "license"])?;
                let parts = Vec::from_iter(root.0.iter().map(|(_, value)| value.as_str()));
                self.credit = root.get("copyright").map(|_| parts.join(", "));
                self.has_root = true;
            }
            (1, other) => return Err(format!("it is XML, but starts with <{}> and not <osm>", excerpt(other))),
            (2, name @ ("node" | "way" | "relation")) => {
                let attributes = Attributes::read(tag, &["id", "lat", "lon", "visible", "action"])?;
                let is_deleted =
                    attributes.get("visible") == Some("false") || attributes.get("action") == Some("delete");
                let shape = match name {
                    "node" => attributes.place()?.map(Shape::Node),
                    "way" => Some(Shape::Way(Vec::new())),
                    _ => Some(Shape::Relation(Vec::new())),
                };
                let id = attributes.id("id")?;
                self.open = shape.filter(|_| !is_deleted).map(|shape| OpenElement { id, shape, tags: Vec::new() });
            }
            (3, "tag") => {
                let attributes = Attributes::read(tag, &["k", "v"])?;
                if let Some((open, (key, value))) = self.open.as_mut().zip(attributes.get("k").zip(attributes.get("v")))
                {
                    open.tags.push((key.to_owned(), value.to_owned()));
                }
            }
            (3, "member") => {
                let attributes = Attributes::read(tag, &["type", "ref", "role"])?;
                if let Some(OpenElement { shape: Shape::Relation(members), .. }) = &mut self.open
                    && attributes.get("type") == Some("way")
                {
                    let way = attributes.id("ref")?;
                    members.push(Member { way, is_inner: attributes.get("role") == Some("inner") });
                    self.member = Some((way, Vec::new()));
                }
            }
            (3 | 4, "nd") => self.add_node_of_way(&Attributes::read(tag, &["ref", "lat", "lon"])?)?,
            _ => {}
        }
        Ok(())
    }

    fn add_node_of_way(&mut self, attributes: &Attributes) -> Result<(), String> {
        self.made_up_id += 1;
        let id = attributes.number("ref")?.unwrap_or(self.made_up_id);
        if let Some(place) = attributes.place()? {
            (self.visit)(Element { id, shape: Shape::Node(place), tags: Vec::new() });
        }
        if let (Some((_, nodes)), _) | (_, Some(OpenElement { shape: Shape::Way(nodes), .. })) =
            (&mut self.member, &mut self.open)
        {
            nodes.push(id);
        }
        Ok(())
    }

    fn end(&mut self) {
        if self.depth == 3
            && let Some((id, nodes)) = self.member.take().filter(|(_, nodes)| !nodes.is_empty())
        {
            (self.visit)(Element { id, shape: Shape::Way(nodes), tags: Vec::new() });
        }
        if let Some(OpenElement { id, shape, tags }) = self.open.take_if(|_| self.depth == 2) {
            (self.visit)(Element { id, shape, tags: tags.iter().map(|(key, value)| (&**key, &**value)).collect() });
        }
        self.depth = self.depth.saturating_sub(1);
    }
}
