//! What the assembler asks a kit for.

use std::fmt;

use crate::input::plan::RoofShape;
use crate::support::grid::Storey;
use crate::support::tolerance::SAME_SIZE;

/// What a member is for. `docs/kits.md` gives the frame that each kind is modelled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Wall,
    Window,
    Doorway,
    Passage,
    Leaf,
    Corner,
    Plinth,
    Step,
    Slab,
    Ceiling,
    Trim,
    Stair,
    Rail,
    Slope,
    Roof,
    Ridge,
    Eave,
    Verge,
    Gable,
    GableEnd,
    Ornament,
    Deck,
    Parapet,
    Elbow,
    Chimney,
    Lantern,
    Sconce,
    Prop,
    Decoration,
    Furniture,
    Ground,
    Outdoor,
    Post,
    Beam,
    Brace,
    Awning,
    TurningStair,
    Hip,
    Valley,
}

words!(Kind {
    Wall = "wall", Window = "window", Doorway = "doorway", Passage = "passage", Leaf = "leaf", Corner = "corner",
    Plinth = "plinth", Step = "step", Slab = "slab", Ceiling = "ceiling", Trim = "trim", Stair = "stair",
    Rail = "rail", Slope = "slope", Roof = "roof", Ridge = "ridge", Eave = "eave", Verge = "verge", Gable = "gable",
    GableEnd = "gable_end", Ornament = "ornament", Deck = "deck", Parapet = "parapet", Elbow = "elbow",
    Chimney = "chimney", Lantern = "lantern", Sconce = "sconce", Prop = "prop", Decoration = "decoration",
    Furniture = "furniture", Ground = "ground", Outdoor = "outdoor", Post = "post", Beam = "beam", Brace = "brace", Awning = "awning",
    TurningStair = "turning_stair", Hip = "hip", Valley = "valley",
});

impl Kind {
    /// Whether this kind stands on an edge of the grid and closes a room.
    pub fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Window | Self::Doorway | Self::Passage)
    }

    /// Whether this kind comes in both the full and the short [`Height`].
    pub fn has_height(self) -> bool {
        self.is_wall() || self == Self::Leaf
    }

    pub fn has_door(self) -> bool {
        matches!(self, Self::Doorway | Self::Passage | Self::Leaf)
    }

    pub fn has_bend(self) -> bool {
        matches!(self, Self::Corner | Self::Elbow)
    }

    /// Whether this kind covers a pitched roof.
    pub fn is_roofing(self) -> bool {
        matches!(self, Self::Slope | Self::Hip | Self::Valley | Self::Roof)
    }

    pub fn is_roof_edge(self) -> bool {
        matches!(self, Self::Ridge | Self::Eave | Self::Verge)
    }

    pub fn has_fits(self) -> bool {
        matches!(self, Self::Prop | Self::Window) || !self.needs_grid()
    }

    /// Whether this kind is modelled for one size of square and storey. Other kinds suit any kit.
    pub fn needs_grid(self) -> bool {
        self != Self::Furniture && !self.is_of_ground()
    }

    /// Whether this kind is baked into the ground tiles, and is no part of a house.
    pub fn is_of_ground(self) -> bool {
        matches!(self, Self::Ground | Self::Outdoor)
    }

    /// Whether this kind is an indoor stair, which has a `flight`.
    pub fn is_stair(self) -> bool {
        matches!(self, Self::Stair | Self::TurningStair)
    }

    pub fn is_lamp(self) -> bool {
        matches!(self, Self::Lantern | Self::Sconce)
    }
}

/// How tall a wall or a door leaf is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Height {
    /// An outer piece that reaches from one floor to the next.
    Full,
    /// An inner piece that stops under the ceiling.
    Short,
}

words!(Height { Full = "full", Short = "short" });

/// The sort of storey that a piece stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Cellar,
    Ground,
    Upper,
}

words!(Base { Cellar = "cellar", Ground = "ground", Upper = "upper" });

impl From<Storey> for Base {
    fn from(storey: Storey) -> Self {
        match storey {
            ..0 => Self::Cellar,
            0 => Self::Ground,
            1.. => Self::Upper,
        }
    }
}

/// How an end of a piece is finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The next piece carries on.
    Open,
    /// The run stops here.
    Post,
    /// The run turns here.
    Corner,
}

words!(End { Open = "open", Post = "post", Corner = "corner" });

/// Which way the walls turn at a corner: the corner is convex (`Outer`) or concave (`Inner`) when seen from outdoors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bend {
    Outer,
    Inner,
}

words!(Bend { Outer = "outer", Inner = "inner" });

/// The clear size of a doorway or passage, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub width: f32,
    pub height: f32,
}

impl Opening {
    pub fn is_same(self, other: Self) -> bool {
        (self.width - other.width).abs() < SAME_SIZE && (self.height - other.height).abs() < SAME_SIZE
    }
}

/// The number of squares that a piece covers, along its X and along its Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub x: u32,
    pub z: u32,
}

impl Span {
    pub const ONE: Self = Self { x: 1, z: 1 };
}

/// A description of the member that a place needs. A field that is `None` is not asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query<'a> {
    pub kind: Kind,
    pub span: Span,
    pub height: Height,
    pub base: Option<Base>,
    /// How the piece's ends are finished: the -X end, then the +X end.
    pub ends: Option<[End; 2]>,
    pub door: Option<Opening>,
    pub bend: Option<Bend>,
    pub shape: Option<RoofShape>,
    /// The kind of socket that a prop is for, what a piece of furniture is, or the sort of a special window.
    pub fits: Option<&'a str>,
}

impl Query<'_> {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            span: Span::ONE,
            height: Height::Full,
            base: None,
            ends: None,
            door: None,
            bend: None,
            shape: None,
            fits: None,
        }
    }

    /// A query for a piece of this kind that suits the base of `storey`.
    pub fn on(kind: Kind, storey: Storey) -> Self {
        Self { base: Some(storey.into()), ..Self::new(kind) }
    }
}

/// A query is shown in the words of a manifest, so that an artist can copy it.
impl fmt::Display for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        match self.kind {
            Kind::Roof => write!(f, ", span [{}, {}]", self.span.x, self.span.z)?,
            Kind::GableEnd => write!(f, ", span {}", self.span.x)?,
            kind if kind.has_height() && self.span.x > 1 => {
                write!(f, ", span {}, height {}", self.span.x, self.height)?
            }
            kind if kind.has_height() => write!(f, ", height {}", self.height)?,
            _ => {}
        }
        let fields = [
            ("base", self.base.map(|base| base.to_string())),
            ("ends", self.ends.map(|[low, high]| format!("[{low}, {high}]"))),
            ("door", self.door.map(|door| format!("[{:.2}, {:.2}]", door.width, door.height))),
            ("bend", self.bend.map(|bend| bend.to_string())),
            ("shape", self.shape.map(|shape| shape.to_string())),
            ("fits", self.fits.map(str::to_owned)),
        ];
        for (name, value) in fields {
            if let Some(value) = value {
                write!(f, ", {name} {value}")?;
            }
        }
        Ok(())
    }
}
