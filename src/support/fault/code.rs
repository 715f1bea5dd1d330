//! Every kind of fault, and how grave it is.
//!
//! To add a code, add a line to the `codes!` list here, and a row to `docs/faults.md`. A test compares the two.

/// How grave a fault is. The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// A fault that fails a build.
    Error,
    /// The town is usable, but someone should look at the fault.
    Warning,
    /// Nothing is wrong, but a default or a change is worth knowing about.
    Note,
}

words!(Severity { Error = "error", Warning = "warning", Note = "note" });

/// Declares [`Code`] from lines of the form `Variant = "name-in-files", Severity;`.
macro_rules! codes {
    ($($variant:ident = $word:literal, $severity:ident;)+) => {
        /// The kind of a fault; `docs/faults.md` explains each. `Display` gives the stable name that files carry.
        /// The order of the variants, and their discriminants, may change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $word, "`")] $variant),+
        }

        words!(Code { $($variant = $word),+ });

        impl Code {
            /// The code's severity, before any `--deny` or `--allow` is applied.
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
    BadWing = "bad-wing", Error;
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
    NoWayIn = "no-way-in", Error;
    NoPath = "no-path", Error;
    StreetThroughHouse = "street-through-house", Error;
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
    DoorOffNavmesh = "door-off-navmesh", Warning;
    OffHeightMap = "off-height-map", Warning;
    BlindSocket = "blind-socket", Warning;
    PinIgnored = "pin-ignored", Warning;
    UnusedOverride = "unused-override", Warning;
    NoHearth = "no-hearth", Warning;
    GlowingDoor = "glowing-door", Warning;
    UnknownStyle = "unknown-style", Warning;
    UnknownSurface = "unknown-surface", Warning;
    UnknownProp = "unknown-prop", Warning;
    UnknownMaterial = "unknown-material", Warning;
    MissingTexture = "missing-texture", Warning;
    WrongCase = "wrong-case", Warning;
    LooseGltf = "loose-gltf", Note;
    BorrowedFurniture = "borrowed-furniture", Note;
    NoBed = "no-bed", Note;
    NoRoomForProp = "no-room-for-prop", Note;
    MissingRoom = "missing-room", Note;
    DefaultName = "default-name", Note;
    DefaultPosition = "default-position", Note;
    ScaledPositions = "scaled-positions", Note;
    MovedToGround = "moved-to-ground", Note;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::format::words::Word;

    #[test]
    fn the_manual_has_every_code_with_its_severity() {
        let mut listed = BTreeSet::new();
        for row in include_str!("../../../docs/faults.md").lines().filter(|line| line.starts_with("| `")) {
            let cells: Vec<&str> = row.split('|').map(str::trim).collect();
            // A table that lists only errors has no column for the severity.
            let severity = if cells.len() > 4 { cells[2] } else { "error" };
            listed.extend(cells[1].split(", ").map(|code| format!("{} {severity}", code.trim_matches('`'))));
        }
        let known: BTreeSet<_> = Code::WORDS.iter().map(|(code, word)| format!("{word} {}", code.severity())).collect();
        assert_eq!(listed.symmetric_difference(&known).collect::<Vec<_>>(), [""; 0]);
    }
}
