//! Findings as data. One type feeds the terminal, `faults.json` and the report.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

words!(Severity { Error = "error", Warning = "warning", Note = "note" });

macro_rules! codes {
    ($($variant:ident = $word:literal, $severity:ident;)+) => {
        /// What kind of fault it is. `Display` gives the stable name that files carry.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Code { $($variant),+ }

        words!(Code { $($variant = $word),+ });

        impl Code {
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity),+ }
            }
        }
    };
}

codes! {
    Unreadable = "unreadable", Error;
    Syntax = "syntax", Error;
    MissingField = "missing-field", Error;
    UnknownField = "unknown-field", Error;
    BadValue = "bad-value", Error;
    NewerFormat = "newer-format", Error;
    NoHouses = "no-houses", Error;
    DuplicateName = "duplicate-name", Error;
    WingsApart = "wings-apart", Error;
    NotOnOuterWall = "not-on-outer-wall", Error;
    BlindDoor = "blind-door", Error;
    DoorsClash = "doors-clash", Error;
    NoRoomForStair = "no-room-for-stair", Error;
    BadLayout = "bad-layout", Error;
    HousesOverlap = "houses-overlap", Error;
    OutsideWorld = "outside-world", Error;
    CrowdedCell = "crowded-cell", Error;
    BadModel = "bad-model", Error;
    MissingElbow = "missing-elbow", Error;
    NoRoomForSteps = "no-room-for-steps", Error;
    BudgetMissed = "budget-missed", Error;
    TooManyDraws = "too-many-draws", Error;
    TooManyTriangles = "too-many-triangles", Error;
    TooManyBoxes = "too-many-boxes", Error;
    Stuck = "stuck", Error;
    Leak = "leak", Error;
    Fall = "fall", Error;
    WrongLocation = "wrong-location", Error;
    Unreached = "unreached", Error;
    WrongSpan = "wrong-span", Error;
    WrongHeight = "wrong-height", Error;
    WrongPivot = "wrong-pivot", Error;
    WrongFacing = "wrong-facing", Error;
    WrongOpening = "wrong-opening", Error;
    Impassable = "impassable", Error;
    MissingCollision = "missing-collision", Error;
    StrayCollision = "stray-collision", Warning;
    FlippedFaces = "flipped-faces", Warning;
    HighSteps = "high-steps", Warning;
    SeamGap = "seam-gap", Warning;
    SeamStep = "seam-step", Warning;
    OversizedTexture = "oversized-texture", Warning;
    OverBudget = "over-budget", Warning;
    Pop = "pop", Warning;
    UnreachableMember = "unreachable-member", Warning;
    MissingMember = "missing-member", Warning;
    StandIn = "stand-in", Warning;
    DoorSwingsOut = "door-swings-out", Warning;
    NoWayIn = "no-way-in", Warning;
    OffHeightMap = "off-height-map", Warning;
    BlindSocket = "blind-socket", Warning;
    PinIgnored = "pin-ignored", Warning;
    UnusedOverride = "unused-override", Warning;
    NoHearth = "no-hearth", Warning;
    NoPath = "no-path", Warning;
    GlowingDoor = "glowing-door", Warning;
    UnknownStyle = "unknown-style", Warning;
    UnknownMaterial = "unknown-material", Warning;
    MissingTexture = "missing-texture", Warning;
    WrongCase = "wrong-case", Warning;
    LooseGltf = "loose-gltf", Note;
    BorrowedFurniture = "borrowed-furniture", Note;
    NoBed = "no-bed", Note;
    DefaultName = "default-name", Note;
    DefaultPosition = "default-position", Note;
    ScaledPositions = "scaled-positions", Note;
    MovedToGround = "moved-to-ground", Note;
}

/// A text file that people write, as it was read.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// As the user named it.
    pub path: String,
    pub text: String,
    /// The line and column at every `STRIDE` bytes, so that a file with a note for each house is not read for each.
    marks: Vec<(usize, usize)>,
}

const STRIDE: usize = 1024;

/// The line and column after some more of a text.
fn advanced(from: (usize, usize), bytes: &[u8]) -> (usize, usize) {
    bytes.iter().fold(from, |(line, column), &byte| match byte {
        b'\n' => (line + 1, 1),
        // The later bytes of a character.
        0x80..=0xbf => (line, column),
        _ => (line, column + 1),
    })
}

impl SourceFile {
    pub(crate) fn new(path: String, text: String) -> Self {
        let mut marks = vec![(1, 1)];
        text.as_bytes().chunks(STRIDE).for_each(|chunk| marks.push(advanced(marks[marks.len() - 1], chunk)));
        Self { path, text, marks }
    }

    /// Without its folder, which differs from one machine to the next and so is never baked.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// A place in a plan or a manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub file: Arc<SourceFile>,
    /// Bytes of the file's text.
    pub span: Range<usize>,
    /// The way to the value, such as `houses[2].wings[0].size`.
    pub field: String,
}

impl Source {
    /// From 1.
    pub fn line(&self) -> usize {
        self.line_and_column().0
    }

    /// From 1, in characters.
    pub fn column(&self) -> usize {
        self.line_and_column().1
    }

    fn line_and_column(&self) -> (usize, usize) {
        let at = self.span.start.min(self.file.text.len());
        advanced(self.file.marks[at / STRIDE], &self.file.text.as_bytes()[at - at % STRIDE..at])
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.path, self.line(), self.column())
    }
}

/// A place in the baked world.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub house: String,
    /// World coordinates.
    pub at: [f64; 3],
}

/// A place on one of a kit's members: a box in the member's own frame.
#[derive(Clone, Debug, PartialEq)]
pub struct MemberPlace {
    pub member: String,
    pub min: [f32; 3],
    pub max: [f32; 3],
}

/// A member that the kit lacks, described for the artist who is to make it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Wanted {
    /// Its entry in a manifest, but for `model`.
    pub entry: serde_json::Map<String, serde_json::Value>,
    /// Where its origin is and which way it faces, in words.
    pub pivot: String,
    /// Its least and greatest corner, in its own frame.
    pub corners: [[f32; 3]; 2],
    /// A block-out of that size. Only the report's exhibits are made of it, so a shard does not keep it.
    #[serde(skip)]
    pub mesh: crate::mesh::Mesh,
}

impl Wanted {
    pub fn bounds(&self) -> crate::geometry::Aabb {
        crate::geometry::Aabb::new(self.corners[0], self.corners[1])
    }
}

/// A finding: what is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    pub code: Code,
    pub message: String,
    pub hint: String,
    pub source: Option<Box<Source>>,
    /// What the kit was asked for and lacks.
    pub query: Option<String>,
    pub(crate) wanted: Option<Arc<Wanted>>,
    /// Every member of the kit that this one cause shows on.
    pub members: Vec<MemberPlace>,
    /// Every place where this one cause shows.
    pub places: Vec<Place>,
    /// For a failed walk: the way from the street to the place, in world coordinates.
    pub path: Vec<[f64; 3]>,
}

impl Fault {
    pub(crate) fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: hint.into(),
            source: None,
            query: None,
            wanted: None,
            members: Vec::new(),
            places: Vec::new(),
            path: Vec::new(),
        }
    }

    pub(crate) fn at(self, source: &Source) -> Self {
        Self { source: Some(Box::new(source.clone())), ..self }
    }

    pub fn severity(&self) -> Severity {
        self.code.severity()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        write!(f, "{}[{}]: {} (hint: {})", self.severity(), self.code, self.message, self.hint)
    }
}

pub fn any_error(faults: &[Fault]) -> bool {
    faults.iter().any(|fault| fault.severity() == Severity::Error)
}

/// Joins the faults that differ only in their places, and puts the gravest and most frequent first.
pub fn gather(faults: impl IntoIterator<Item = Fault>) -> Vec<Fault> {
    let mut causes = std::collections::BTreeMap::<_, Fault>::new();
    for fault in faults {
        let source = fault.source.as_ref().map(|source| (source.file.path.clone(), source.span.start));
        let cause = (source, fault.code, fault.message.clone());
        let join = |known: &mut Fault| {
            known.places.extend_from_slice(&fault.places);
            known.members.extend_from_slice(&fault.members);
        };
        causes.entry(cause).and_modify(join).or_insert(fault);
    }
    let mut faults: Vec<Fault> = causes.into_values().collect();
    faults.sort_by_key(|fault| (fault.severity(), std::cmp::Reverse(fault.places.len())));
    faults
}

/// "1 house", "2 houses".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::words::Word;

    #[test]
    fn lines_and_columns_count_characters_all_through_a_long_file() {
        let file = Arc::new(SourceFile::new(String::new(), ("木".repeat(700) + "\n").repeat(3)));
        for (index, (at, _)) in file.text.char_indices().enumerate() {
            let source = Source { file: file.clone(), span: at..at, field: String::new() };
            assert_eq!((source.line(), source.column()), (index / 701 + 1, index % 701 + 1));
        }
    }

    #[test]
    fn the_manual_has_every_code_with_its_severity() {
        let mut listed = BTreeSet::new();
        for row in include_str!("../docs/faults.md").lines().filter(|line| line.starts_with("| `")) {
            let cells: Vec<&str> = row.split('|').map(str::trim).collect();
            // Tables of errors alone have no column for it.
            let severity = if cells.len() > 4 { cells[2] } else { "error" };
            listed.extend(cells[1].split(", ").map(|code| format!("{} {severity}", code.trim_matches('`'))));
        }
        let known: BTreeSet<_> = Code::WORDS.iter().map(|(code, word)| format!("{word} {}", code.severity())).collect();
        assert_eq!(listed.symmetric_difference(&known).collect::<Vec<_>>(), [""; 0]);
    }
}
