//! Which fields each kind of member has. The reader and the schema both follow these rules.

use crate::input::kit::Kind;

impl Kind {
    /// Whether a member of this kind may have the field `key`.
    pub fn allows_field(self, key: &str) -> bool {
        match key {
            "height" => self.has_height(),
            "door" => self.has_door(),
            "bend" => self.has_bend(),
            "fits" => self.has_fits(),
            "shape" => self == Self::Roof,
            "window" | "glaze" => self == Self::Window || (self.is_wall() && self.has_door()),
            "panes" => self == Self::Window,
            "double" => self == Self::Doorway,
            "cut" => self.has_door() || self == Self::Window,
            "flight" => self.is_stair(),
            "tops" => self == Self::Furniture,
            "rise" => matches!(self, Self::Slope | Self::Hip | Self::Valley | Self::Roof | Self::GableEnd),
            "backing" => matches!(self, Self::Slab | Self::Ceiling | Self::Deck),
            "on" | "chance" => self == Self::Decoration,
            _ => true,
        }
    }

    /// Whether a member of this kind must have the field `key`, besides `kind` and `model`.
    pub fn requires_field(self, key: &str) -> bool {
        match key {
            "door" => self.is_wall() && self.has_door(),
            "fits" if self == Self::Window => false,
            "bend" | "fits" | "on" => self.allows_field(key),
            "span" => matches!(self, Self::Roof | Self::GableEnd),
            _ => false,
        }
    }

    /// The other kinds that a member of this kind may list in `also`.
    pub fn also_kinds(self) -> &'static [Self] {
        match self {
            Self::Wall => &[Self::Gable],
            Self::Doorway => &[Self::Passage],
            Self::Passage => &[Self::Doorway],
            Self::Slab => &[Self::Ceiling, Self::Deck],
            Self::Lantern => &[Self::Sconce],
            Self::Sconce => &[Self::Lantern],
            _ => &[],
        }
    }

    /// Whether a member of this kind may list `short` in `also`, if the member is of full height.
    pub fn allows_also_short(self) -> bool {
        self.has_height() && self != Self::Window
    }
}
