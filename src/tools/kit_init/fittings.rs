//! Recognises rails, trim, plinths, parapets and chimneys.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Search};
use super::part::{Part, near};
use super::scan::Model;
use super::shapes::{TRIM_TOLERANCE, forced};
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::support::tolerance::SLIVER_LENGTH;

/// The least that a post or trim stands out from its wall, in metres.
pub const MIN_PROUD: f32 = 0.04;
/// The lowest and the highest model that can be a rail, in metres.
const RAIL_HEIGHTS: [f32; 2] = [0.7, 1.4];
/// The height, in metres, of a parapet that is made from a full wall. A kit's low walls may be half as high again.
const PARAPET_HEIGHT: f32 = 0.8;
/// How far trim hangs below a ceiling, in metres.
const TRIM_DROP: f32 = 0.08;

impl<'m> Drafter<'m> {
    pub fn draft_fittings(&mut self) {
        let post = self.draft_corners();
        self.draft_rails();
        self.sought = Some("parapet");
        self.draft_parapets(post);
        self.sought = None;
        self.draft_trim();
        self.draft_plinths();
        self.draft_chimneys();
    }

    /// The model centred on its base and stretched to a square's length, if it is a thin, straight piece of about that
    /// length. Its height must be between the two `heights`.
    fn straight_run(&self, model: &'m Model, heights: [f32; 2]) -> Result<Part<'m>, &'static str> {
        let square = self.grid.wall_width;
        let height = model.bounds.size().y.max(heights[0] + SLIVER_LENGTH).min(heights[1] - SLIVER_LENGTH);
        let part = forced(model, Vec3::new(square, height, square / 5.0), Vec3::Z).unwrap_or(Part::lengthwise(model));
        let size = part.size();
        if !near(size.x, square, TRIM_TOLERANCE)
            || size.z > square / 4.0
            || model.words.has_any(&[Keyword::Broken, Keyword::Corner])
        {
            Err("it is not a straight run of one square")
        } else if !(heights[0]..=heights[1]).contains(&size.y) {
            Err("it is too high or too low for what its name says")
        } else {
            Ok(part.standing().stretched(Vec3::new(self.grid.square / square, 1.0, 1.0)))
        }
    }

    fn draft_rails(&mut self) {
        let is_named = |words: &Words| {
            words.has_any(&[Keyword::Rail, Keyword::Balcony, Keyword::Fence]) && !words.has(Keyword::Stair)
        };
        let mut rails = self.recognise(is_named, Search::ByName, |this, model| this.straight_run(model, RAIL_HEIGHTS));
        self.prefer(&mut rails, "the kit has rails for indoors", |rail| !rail.model.words.has(Keyword::Fence));
        self.prefer_light(&mut rails);
        self.add_alternatives("rail", rails.into_iter().map(|rail| Entry::new(Kind::Rail, [rail])).collect());
    }

    /// Drafts a parapet, and the elbows that a flat roof needs at its corners. It uses the kit's parapet, or failing
    /// that a low wall, or failing that a full wall squashed down.
    fn draft_parapets(&mut self, post: Option<Part<'m>>) {
        let heights = [0.2, 0.6 * self.grid.storey];
        let is_named = |words: &Words| {
            words.has(Keyword::Parapet) || (words.has(Keyword::Wall) && words.is_only(&[Keyword::Wall]))
        };
        let mut runs = self.recognise(is_named, Search::ByName, |this, model| {
            let run = this.straight_run(model, heights)?;
            if run.front().coverage() > 0.5 { Ok(run) } else { Err("it is mostly holes") }
        });
        self.prefer(&mut runs, "the kit has parapets of its own", |run| run.model.words.has(Keyword::Parapet));
        let best = runs
            .iter()
            .copied()
            .max_by_key(|run| (run.size().y.to_bits(), std::cmp::Reverse(run.model.triangles.len())));
        self.prefer(&mut runs, "another parapet is higher or plainer", |run| {
            best.is_some_and(|best| std::ptr::eq(best.model, run.model))
        });
        let Some(run) = best.or(self.plain_wall) else { return };

        let half = self.grid.square / 2.0;
        let max_height = PARAPET_HEIGHT * if best.is_some() { 1.5 } else { 1.0 };
        let height = run.size().y.min(max_height);
        let thickness = run.size().z.max(2.0 * MIN_PROUD);
        let outside = (thickness - self.wall_depth).max(0.0) / 2.0;
        let parapet = run.fitted(Aabb::new([-half, 0.0, outside - thickness], [half, height, outside]));
        self.entries.push(Entry::new(Kind::Parapet, [parapet]));

        // An elbow is a block that stands a little proud of the parapet on every side.
        let low = outside - thickness - MIN_PROUD;
        let high = outside + MIN_PROUD;
        let block = post.unwrap_or(run).fitted(Aabb::new([low, 0.0, low], [high, height + 2.0 * MIN_PROUD, high]));
        self.entries.extend(["outer", "inner"].map(|bend| Entry::new(Kind::Elbow, [block]).with("bend", bend)));
    }

    /// Drafts the trim that lines stair wells, from the kit's plainest beam.
    fn draft_trim(&mut self) {
        let square = self.grid.square;
        let half = square / 2.0;
        let beams = self.recognise(
            |words| words.has(Keyword::Trim),
            Search::ByName,
            |this, model| this.straight_run(model, [0.0, square / 6.0]),
        );
        if let Some(beam) = beams.into_iter().min_by_key(|beam| beam.model.triangles.len()) {
            let target = Aabb::new([-half, -self.slab - TRIM_DROP, -MIN_PROUD], [half, MIN_PROUD / 2.0, MIN_PROUD]);
            self.entries.push(Entry::new(Kind::Trim, [beam.fitted(target)]));
        }
    }

    fn draft_plinths(&mut self) {
        let storey = self.grid.storey;
        let plinths = self.recognise(
            |words| words.has(Keyword::Plinth),
            Search::ByName,
            |this, model| this.straight_run(model, [0.1, storey / 2.0]),
        );
        // A plinth hangs below the ground floor, and stands a little proud of the wall.
        let hung = |plinth: Part<'m>| {
            let top_front_edge = plinth.bounds().max.with_x(0.0);
            Entry::new(Kind::Plinth, [plinth.moved(Vec3::new(0.0, 0.0, MIN_PROUD) - top_front_edge)])
        };
        self.add_alternatives("plinth", plinths.into_iter().map(hung).collect());
    }

    fn draft_chimneys(&mut self) {
        let square = self.grid.square;
        let mut stacks = self.recognise(
            |words| words.has(Keyword::Chimney),
            Search::ByName,
            |_, model| {
                let size = model.bounds.size();
                (size.x.max(size.z) < square).then(|| Part::of(model).standing()).ok_or("it is wider than a square")
            },
        );
        self.prefer(&mut stacks, "it is the lower part of a chimney", |stack| stack.model.words.has(Keyword::Top));
        self.prefer_light(&mut stacks);
        self.add_alternatives("chimney", stacks.into_iter().map(|stack| Entry::new(Kind::Chimney, [stack])).collect());
    }
}
