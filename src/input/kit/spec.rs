//! What a manifest says of a member, and the queries that it answers.

use glam::Vec3;

use super::query::{Base, Bend, End, Height, Kind, Opening, Query, Span};
use crate::format::shapes::Aabb;
use crate::format::words::Word;
use crate::input::json::Extras;
use crate::input::plan::RoofShape;
use crate::support::fault::Source;
use crate::support::sorted::SortedMap;

/// A named point on a member: a light, where a fixture hangs, or a hook for the game.
#[derive(Clone, Debug)]
pub struct MemberSocket {
    pub kind: String,
    pub at: Vec3,
    pub color: Option<Vec3>,
    pub extras: Option<Extras>,
}

/// What the manifest says of a member.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    /// The place of the member's entry in the manifest, for faults to refer to.
    pub source: Option<Source>,
    pub kind: Kind,
    pub span: Span,
    pub height: Height,
    /// The sorts of storey that the member suits. An empty list means every sort.
    pub bases: Vec<Base>,
    pub ends: Option<[End; 2]>,
    pub door: Option<Opening>,
    pub bend: Option<Bend>,
    pub shape: Option<RoofShape>,
    /// The kind of socket that a prop is for, or the sort of furniture that a piece is.
    pub fits: Option<String>,
    /// A window's opening, which sight passes through. Its portal is this box flattened onto z = 0.
    pub window: Option<Aabb>,
    /// A stair's width, rise and length.
    pub flight: Option<Vec3>,
    /// How far a roof piece climbs, if not at the kit's pitch.
    pub rise: Option<f32>,
    pub collision: Option<Vec<Aabb>>,
    /// For furniture: the free room over each surface that things can be put on.
    pub tops: Option<Vec<Aabb>>,
    pub surface: Option<String>,
    pub sockets: Vec<MemberSocket>,
    /// The member's relative chance of being chosen among those that fit equally well.
    pub weight: f32,
    /// The member's choice in each group of styles that it belongs to, by the group's name.
    pub style: SortedMap<String, String>,
    /// The range of house states, from 0 (decayed) to 1 (peak), that the member suits.
    pub condition: [f32; 2],
    /// The other kinds that the member is meant to be stretched into. It does not count as a stand-in for them.
    pub also: Vec<Kind>,
    /// Whether the member is also meant to be squeezed into a partition or an inner door.
    pub also_short: bool,
    /// Whether to add a sheet that closes the gaps between a floor's boards.
    pub backing: bool,
    /// Whether the model is cut to its `door` or its `window` when it is loaded.
    pub is_cut: bool,
    /// Whether to add a sheet of glass across the `window`.
    pub is_glazed: bool,
    /// Whether a doorway of one square takes a pair of leaves.
    pub is_double: bool,
    /// The boxes in which a window's faces are panes, whatever their material.
    pub panes: Vec<Aabb>,
    /// The words by which decorations find this member.
    pub tags: Vec<String>,
    /// For a decoration: the tags and kinds that it hangs on.
    pub on: Vec<String>,
    /// For a decoration: the share of suitable places that get it.
    pub chance: f32,
    pub extras: Option<Extras>,
}

impl Spec {
    /// The number of leaves that share a doorway's opening.
    pub fn leaf_count(&self) -> u32 {
        if self.is_double { self.span.x.max(2) } else { self.span.x }
    }

    pub fn new(name: String, kind: Kind) -> Self {
        Self {
            name,
            source: None,
            kind,
            span: Span::ONE,
            height: Height::Full,
            bases: Vec::new(),
            ends: None,
            door: None,
            bend: None,
            shape: None,
            fits: None,
            window: None,
            flight: None,
            rise: None,
            collision: None,
            tops: None,
            surface: None,
            sockets: Vec::new(),
            weight: 1.0,
            style: SortedMap::new(),
            condition: [0.0, 1.0],
            also: Vec::new(),
            also_short: false,
            backing: false,
            is_cut: false,
            is_glazed: false,
            is_double: false,
            panes: Vec::new(),
            tags: Vec::new(),
            on: Vec::new(),
            chance: 1.0,
            extras: None,
        }
    }

    pub fn suits_base(&self, query: &Query) -> bool {
        self.bases.is_empty() || query.base.is_none_or(|base| self.bases.contains(&base))
    }

    pub fn suits_ends(&self, query: &Query) -> bool {
        self.ends.zip(query.ends).is_none_or(|(has, wanted)| has == wanted)
    }

    pub fn serves_as(&self, kind: Kind) -> bool {
        self.kind == kind || self.also.contains(&kind)
    }

    /// Whether the member was made for this query, so that it is no stand-in there.
    pub fn answers(&self, query: &Query) -> bool {
        let is_squeezed = self.also_short && self.height != query.height;
        // A doorway that is squeezed under a ceiling keeps only its width.
        let fills = |door: Opening, wanted: Opening| {
            door.is_same(if is_squeezed { Opening { height: door.height, ..wanted } } else { wanted })
        };
        self.serves_as(query.kind)
            && (self.height == query.height || is_squeezed)
            && (self.span, self.bend, self.shape) == (query.span, query.bend, query.shape)
            && self.fits.as_deref() == query.fits
            && self.suits_base(query)
            && self.suits_ends(query)
            && query.door.is_none_or(|wanted| self.door.is_some_and(|door| fills(door, wanted)))
    }

    /// Whether this decoration hangs on a member of that kind with those tags.
    pub fn hangs_on(&self, kind: Kind, tags: &[String]) -> bool {
        let is_kind = |word: &str| word == kind.to_string() || (word, kind) == ("slope", Kind::Roof);
        self.on.iter().any(|wanted| tags.contains(wanted) || is_kind(wanted))
    }

    /// Whether `word` is the member's name, its kind, or what it fits.
    pub fn is_called(&self, word: &str) -> bool {
        let fits = self.fits.as_ref().is_some_and(|fits| fits.eq_ignore_ascii_case(word.trim()));
        self.name == word || Kind::spelt(word) == Some(self.kind) || fits
    }

    pub fn socket(&self, kind: &str) -> Option<&MemberSocket> {
        self.sockets.iter().find(|socket| socket.kind == kind)
    }
}
