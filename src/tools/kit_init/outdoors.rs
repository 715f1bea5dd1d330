//! Recognises the surfaces of the ground, and the props that stand on it.

use glam::Vec3;
use serde_json::json;

use super::drafter::{Drafter, Entry};
use super::furniture::LAMPLIGHT;
use super::numbers::{box_json, metres};
use super::part::Part;
use super::scan::{Model, Wish};
use super::words::Keyword;
use crate::format::shapes::Aabb;
use crate::input::kit::{EARTH, GRASS, Kind};
use crate::input::plan::PAVING;

/// Each surface, with the words that name it. A name with several gives the first.
const SURFACES: [(&str, &str); 3] =
    [(GRASS, "grass lawn"), (EARTH, "dirt mud earth soil"), (PAVING, "road street asphalt pavement paving")];
/// The share of a tile that must look alike. A tile with a kerb or a bend in it is no sample of a surface.
const MIN_UNIFORMITY: f32 = 0.95;
/// Each sort of prop, with the words that name it, and its least and greatest height in metres.
const PROPS: [(&str, &str, [f32; 2]); 7] = [
    ("tree", "tree pine oak palm", [3.0, 16.0]),
    ("bush", "bush shrub", [0.4, 3.0]),
    ("hedge", "hedge", [0.5, 2.4]),
    ("fence", "fence", [0.6, 2.2]),
    ("lamp", "lightpost lamppost streetlight streetlamp lamp lantern light", [2.2, 7.0]),
    ("cart", "cart", [0.6, 3.0]),
    ("stall", "stall", [1.8, 4.5]),
];
/// The sort of a prop that the user names, and that is of no known sort. Such props stand by businesses and in yards.
const ANY_PROP: &str = "crate";
/// The words for a piece that is not a plain one of its sort.
const SPECIAL: &str = "curved corner gate end traffic decorated";
/// Half the width of the collision box round a tree's trunk or a lamp's post, in metres.
const TRUNK: f32 = 0.2;

impl<'m> Drafter<'m> {
    pub fn draft_outdoors(&mut self) {
        for (fits, _) in SURFACES {
            let is_named = |model: &&Model| {
                SURFACES.iter().find(|(_, words)| model.words.has_token(words)).is_some_and(|(named, _)| *named == fits)
            };
            let named = Vec::from_iter(
                self.models
                    .iter()
                    .filter(is_named)
                    .filter(|model| model.words.is_only(&[Keyword::Floor, Keyword::Corner])),
            );
            let samples = named
                .iter()
                .filter_map(|model| self.tile(model).ok())
                .filter(|tile| tile.top().uniformity() > MIN_UNIFORMITY);
            let plainest =
                samples.min_by_key(|tile| (tile.model.words.has_token("pavement"), tile.model.triangles.len()));
            for model in named {
                self.reject_anew(
                    model,
                    "streets and lawns are shaped by the bake, from one plain sample of each surface",
                );
            }
            self.entries.extend(plainest.map(|tile| Entry::new(Kind::Ground, [tile]).with("fits", fits)));
        }
        for model in self.models {
            let is_plain = !model.words.has_token(SPECIAL)
                && model.words.is_only(&[Keyword::Fence, Keyword::Lamp, Keyword::Post, Keyword::Wall])
                && !model.words.has(Keyword::Broken);
            let part = Part::lengthwise(model).standing();
            let suits = |(_, words, [low, high]): &(&str, &str, [f32; 2])| {
                model.words.has_token(words) && (*low..=*high).contains(&part.size().y)
            };
            // A fence may also be a rail, but nothing else has a second use.
            let is_free = !self.is_placed(model) || model.words.has(Keyword::Fence);
            let sort = PROPS.into_iter().find(suits).map(|(fits, ..)| fits);
            let entry =
                sort.filter(|_| (is_plain && is_free) || model.wish == Wish::Prop).and_then(|fits| prop(part, fits));
            self.entries.extend(entry.or_else(|| prop(part, ANY_PROP).filter(|_| model.wish == Wish::Prop)));
        }
    }
}

/// The entry for a prop. A fence or a hedge must be a straight run.
fn prop<'m>(part: Part<'m>, fits: &str) -> Option<Entry<'m>> {
    let size = part.size();
    if !["tree", "lamp"].contains(&fits) {
        let is_crooked = ["fence", "hedge"].contains(&fits) && size.z > size.x / 3.0;
        return (!is_crooked).then(|| Entry::new(Kind::Outdoor, [part]).with("fits", fits));
    }
    // A lamp may lean far out from its post, so the origin goes under what touches the ground.
    let corners = part.triangles().flat_map(|triangle| triangle.corners);
    let foot = Aabb::around(corners.filter(|corner| corner.y < part.bounds().min.y + size.y / 20.0));
    let part = part.pivoted(foot.center().with_y(0.0), TRUNK / 4.0);
    let trunk = Aabb::new([-TRUNK, 0.0, -TRUNK], [TRUNK, size.y.min(2.4), TRUNK]);
    let flame = part.bounds().center().with_y(0.0) + Vec3::Y * 0.88 * size.y;
    let light = json!([{ "kind": "light", "at": metres(flame.to_array()), "color": metres(LAMPLIGHT) }]);
    Some(
        Entry::new(Kind::Outdoor, [part])
            .with("fits", fits)
            .with("collision", [box_json(trunk)])
            .maybe("sockets", (fits == "lamp").then_some(light)),
    )
}
