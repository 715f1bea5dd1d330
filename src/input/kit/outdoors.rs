//! The part of a kit that the ground is made from: surfaces, props, and the rules that place the props.

use super::{Kind, Member};
use crate::format::sidecar::SpotKind;
use crate::input::json::suggest;
use crate::input::plan::Use;
use crate::support::fault::{Code, Fault, Source};
use crate::support::sorted::SortedSet;

/// The `fits` of the ground member for unpaved paths.
pub const EARTH: &str = "earth";
/// The `fits` of the ground member for ponds and streams. No prop stands on it.
pub const WATER: &str = "water";
/// The `fits` of the ground member that edges paved streets, and that street steps are made of.
pub const KERB: &str = "kerb";

/// A kit's members of the kinds `ground` and `outdoor`, with those that it borrows from the built-in kit.
#[derive(Debug, Default)]
pub struct Outdoors {
    /// The members, sorted by name.
    pub members: Vec<Member>,
    /// The rules, in the order that they run: the built-in kit's rules, with the manifest's laid over them.
    pub rules: Vec<OutdoorRule>,
}

impl Outdoors {
    /// The ground member for a surface such as `grass`. Of several, the first by name is taken.
    pub fn surface(&self, fits: &str) -> Option<&Member> {
        self.of_kind(Kind::Ground, fits).next().map(|(_, member)| member)
    }

    /// The words that a street may give as its `surface`.
    pub fn surface_words(&self) -> impl Iterator<Item = &str> {
        let surfaces = self.members.iter().filter(|member| member.spec.kind == Kind::Ground);
        surfaces.filter_map(|member| member.spec.fits.as_deref())
    }

    /// A warning for each sort that a rule names and no member fits. `listed` holds the sorts that the manifests have had,
    /// since a rule may outlive its members when `without` drops them.
    pub(super) fn unknown_props(&self, listed: &SortedSet<String>) -> Vec<Fault> {
        let props = self.members.iter().filter(|member| member.spec.kind == Kind::Outdoor);
        let mut known: SortedSet<&str> = props.filter_map(|member| member.spec.fits.as_deref()).collect();
        known.extend(listed.iter().map(String::as_str));
        let mut faults = Vec::new();
        for rule in &self.rules {
            for sort in [&rule.put].into_iter().chain(&rule.gate).filter(|sort| !known.contains(sort.as_str())) {
                let message = format!("the kit has no outdoor member that fits {sort:?}, so the rule places none");
                faults.push(
                    Fault::new(Code::UnknownProp, message, suggest(sort, known.iter().copied())).at(&rule.source),
                );
            }
        }
        faults
    }

    /// The members of a kind that fit a word, each with its index.
    pub fn of_kind(&self, kind: Kind, fits: &str) -> impl Iterator<Item = (usize, &Member)> + Clone {
        let is_wanted = move |member: &Member| member.spec.kind == kind && member.spec.fits.as_deref() == Some(fits);
        self.members.iter().enumerate().filter(move |(_, member)| is_wanted(member))
    }
}

/// One entry of a manifest's `outdoors`: it puts one sort of prop on the ground.
#[derive(Clone, Debug)]
pub struct OutdoorRule {
    /// The sort of prop to place, as the word in its members' `fits`.
    pub put: String,
    pub place: OutdoorPlace,
    /// The uses of the houses that the rule applies to. An empty list means every use.
    pub uses: Vec<Use>,
    /// The range of house states, from 0 (decayed) to 1 (peak), in which the rule applies.
    pub condition: [f32; 2],
    /// The probability that each prop, or each whole fence, is placed.
    pub chance: f32,
    /// The most props at one house.
    pub count: u32,
    /// The distance between props along a street, round a square or over open ground, in metres.
    pub every: f64,
    /// The sort of prop that stands in a fence's opening.
    pub gate: Option<String>,
    /// The gameplay point to give a prop that has no socket of that kind.
    pub point: Option<SpotKind>,
    pub source: Source,
}

/// Where on the ground a rule puts a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutdoorPlace {
    /// One prop stands in the middle of each square.
    Middle,
    /// The props stand in a ring inside each square, and face its middle.
    Square,
    /// The props stand beside each street, and face it.
    Street,
    /// The prop stands against the side of a house that has the street door.
    Front,
    /// The prop stands against one of a house's other sides.
    Wall,
    /// The props make a fence round a yard behind or beside a house.
    Fence,
    /// The prop stands in a house's fenced yard.
    Yard,
    /// The props are scattered over open ground.
    Open,
}

words!(OutdoorPlace {
    Middle = "middle", Square = "square", Street = "street", Front = "front", Wall = "wall", Fence = "fence",
    Yard = "yard", Open = "open",
});

impl OutdoorRule {
    /// The default for `every`, in metres.
    pub const DEFAULT_SPACING: f64 = 16.0;
}
