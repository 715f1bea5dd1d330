//! The words for kinds of building and of room. Some are built in, and a programme may add any other.

use std::fmt;

use crate::input::json::Node;
use crate::support::fault::Code;

/// A short word in lower case, which is as cheap to copy and to compare as a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Name([u8; Self::MAX_BYTES]);

impl Name {
    pub const MAX_BYTES: usize = 31;

    /// Folds a word as the built-in words are spelt: in lower case, with an underscore for a hyphen or a space. Returns
    /// `None` if it is too long, or has a character that is no letter or digit.
    fn new(given: &str) -> Option<Self> {
        let word = super::to_nfc(given.trim()).to_lowercase().replace(['-', ' '], "_");
        let mut bytes = [0; Self::MAX_BYTES];
        bytes.get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        (!word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
            .then_some(Self(bytes))
    }

    fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Declares an enum of built-in words, with a variant `Named` for any other word.
macro_rules! open_words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
            /// A word that a programme defines.
            Named(Name),
        }

        impl $name {
            /// The values that need no programme.
            pub const BUILT_IN: &[Self] = &[$(Self::$variant),+];

            /// The value that a word spells, in any letter case. Returns `None` if it cannot be a name.
            pub fn spelt(given: &str) -> Option<Self> {
                let name = Name::new(given)?;
                Some(match name.as_str() {
                    $($word => Self::$variant,)+
                    _ => Self::Named(name),
                })
            }

            /// Reads a word. Whether any programme defines it is checked once the kit is loaded.
            pub fn read(node: &Node) -> Option<Self> {
                let given = node.text()?;
                Self::spelt(&given).or_else(|| {
                    let hint = format!("write one word of letters, digits and `_`, at most {} bytes long", Name::MAX_BYTES);
                    node.refuse(Code::BadValue, format!("{} cannot be {given:?}", node.label()), hint)
                })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $word,)+
                    Self::Named(name) => name.as_str(),
                })
            }
        }
    };
}

open_words! {
    /// What a building is for. It is the name of a programme.
    Use { Home = "home", Shop = "shop", Workshop = "workshop", Inn = "inn" }
}

open_words! {
    /// What a room is for.
    RoomKind {
        Hall = "hall",
        Landing = "landing",
        Corridor = "corridor",
        Living = "living",
        Kitchen = "kitchen",
        Bedroom = "bedroom",
        Store = "store",
        Shop = "shop",
        Workshop = "workshop",
        /// An inn's public room.
        Inn = "inn",
        Cellar = "cellar",
        /// A room with no particular use.
        Room = "room",
        /// A floor that looks down into the room below.
        Gallery = "gallery",
        Porch = "porch",
        Balcony = "balcony",
        Terrace = "terrace",
        /// The mark in a drawing for squares that have no floor. No room has this kind.
        Void = "void",
    }
}

impl RoomKind {
    /// Whether a room of this kind never has walls of its own.
    pub fn is_always_open(self) -> bool {
        matches!(self, Self::Porch | Self::Balcony | Self::Terrace)
    }

    /// Whether rooms of this kind are there to be walked through.
    pub fn is_circulation(self) -> bool {
        matches!(self, Self::Hall | Self::Landing | Self::Corridor | Self::Gallery)
    }
}
