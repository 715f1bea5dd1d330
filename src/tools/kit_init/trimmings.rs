//! Corner posts, rails, trim, plinths, parapets and chimneys.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Nameless};
use super::grid::TRIM;
use super::part::{Part, near};
use super::scan::Model;
use super::words::{Word, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;

// Metres.
/// How far a post stands out of the walls that it joins: at the least, and at the most.
const PROUD: [f32; 2] = [0.04, 0.12];
const RAIL_HEIGHTS: [f32; 2] = [0.7, 1.4];
const PARAPET_HEIGHT: f32 = 0.8;
/// How far trim hangs below a ceiling.
const TRIM_DROP: f32 = 0.08;

impl<'m> Drafter<'m> {
    pub fn trimmings(&mut self) {
        let post = self.posts();
        self.rails();
        self.parapets(post);
        self.skirting();
        self.chimneys();
    }

    /// A square long, thin, and as high as `heights` allows; centred, and stretched to the square.
    fn run(&self, model: &'m Model, heights: [f32; 2]) -> Result<Part<'m>, &'static str> {
        let (part, square) = (Part::lengthwise(model), self.grid.wall_width);
        let size = part.size();
        if !near(size.x, square, TRIM) || size.z > square / 4.0 || model.words.has_any(&[Word::Broken, Word::Corner]) {
            Err("it is not a straight run of one square")
        } else if !(heights[0]..=heights[1]).contains(&size.y) {
            Err("it is too high or too low for what its name says")
        } else {
            Ok(part.standing().stretched(Vec3::new(self.grid.square / square, 1.0, 1.0)))
        }
    }

    /// Returns the plainest.
    fn posts(&mut self) -> Option<Part<'m>> {
        let (square, storey) = (self.grid.square, self.grid.storey);
        let mut posts = self.recognise(
            |words| words.has_any(&[Word::Corner, Word::Post]),
            Nameless::Tried,
            |_, model| {
                let (post, size) = (Part::of(model), model.bounds.size());
                let is_slender =
                    size.x.max(size.z) < square / 3.0 && near(size.x, size.z, 0.25) && post.front().coverage() > 0.5;
                (is_slender && near(size.y, storey, TRIM))
                    .then_some(post)
                    .ok_or("it is not a slender post a storey high; walls that meet need no corner piece")
            },
        );
        self.prefer(&mut posts, "it is for indoors", |post| !post.model.words.has(Word::Inner));
        self.prefer(&mut posts, "the kit has posts that are meant for corners", |post| {
            post.model.words.has(Word::Corner)
        });
        let post = posts.iter().copied().min_by_key(|post| (post.model.triangles.len(), post.size().x.to_bits()))?;
        self.prefer(&mut posts, "another post is plainer", |other| std::ptr::eq(other.model, post.model));

        let out = (post.size().x / 2.0).clamp(PROUD[0], PROUD[1]);
        let back = (post.size().x - out).clamp(PROUD[0], self.wall_depth.max(2.0 * PROUD[0]) - PROUD[0] / 2.0);
        for (bend, [low, high]) in [("outer", [-back, out]), ("inner", [-self.wall_depth - PROUD[0], PROUD[0]])] {
            let fitted = post.fitted(Aabb::new([low, 0.0, low], [high, storey, high]));
            self.entries.push(Entry::new(Kind::Corner, [fitted]).with("bend", bend));
        }
        Some(post)
    }

    fn rails(&mut self) {
        let is_named =
            |words: &Words| words.has_any(&[Word::Rail, Word::Balcony, Word::Fence]) && !words.has(Word::Stair);
        let mut rails = self.recognise(is_named, Nameless::Left, |this, model| this.run(model, RAIL_HEIGHTS));
        self.prefer(&mut rails, "the kit has rails for indoors", |rail| !rail.model.words.has(Word::Fence));
        self.prefer_light(&mut rails);
        self.add_alternatives("rail", rails.into_iter().map(|rail| Entry::new(Kind::Rail, [rail])).collect());
    }

    /// The kit's own; else a low wall; else the foot of a full one. A flat roof cannot do without elbows either.
    fn parapets(&mut self, post: Option<Part<'m>>) {
        let low = [0.2, 0.6 * self.grid.storey];
        let is_named =
            |words: &Words| words.has(Word::Parapet) || (words.has(Word::Wall) && words.is_only(&[Word::Wall]));
        let mut runs = self.recognise(is_named, Nameless::Left, |this, model| {
            this.run(model, low)
                .and_then(|run| (run.front().coverage() > 0.5).then_some(run).ok_or("it is mostly holes"))
        });
        self.prefer(&mut runs, "the kit has parapets of its own", |run| run.model.words.has(Word::Parapet));
        let own = runs
            .iter()
            .copied()
            .max_by_key(|run| (run.size().y.to_bits(), std::cmp::Reverse(run.model.triangles.len())));
        self.prefer(&mut runs, "another parapet is higher or plainer", |run| {
            own.is_some_and(|own| std::ptr::eq(own.model, run.model))
        });
        let Some(run) = own.or(self.wall) else { return };

        let (half, height) =
            (self.grid.square / 2.0, run.size().y.min(PARAPET_HEIGHT * if own.is_some() { 1.5 } else { 1.0 }));
        let thickness = run.size().z.max(2.0 * PROUD[0]);
        let out = (thickness - self.wall_depth).max(0.0) / 2.0;
        self.entries.push(Entry::new(
            Kind::Parapet,
            [run.fitted(Aabb::new([-half, 0.0, out - thickness], [half, height, out]))],
        ));
        let [low, high] = [out - thickness - PROUD[0], out + PROUD[0]];
        let block = post.unwrap_or(run).fitted(Aabb::new([low, 0.0, low], [high, height + 2.0 * PROUD[0], high]));
        self.entries.extend(["outer", "inner"].map(|bend| Entry::new(Kind::Elbow, [block]).with("bend", bend)));
    }

    /// Trim for stair wells, and plinths.
    fn skirting(&mut self) {
        let (square, half) = (self.grid.square, self.grid.square / 2.0);
        let beams = self.recognise(
            |words| words.has(Word::Trim),
            Nameless::Left,
            |this, model| this.run(model, [0.0, square / 6.0]),
        );
        if let Some(beam) = beams.into_iter().min_by_key(|beam| beam.model.triangles.len()) {
            let room = Aabb::new([-half, -self.slab - TRIM_DROP, -PROUD[0]], [half, PROUD[0] / 2.0, PROUD[0]]);
            self.entries.push(Entry::new(Kind::Trim, [beam.fitted(room)]));
        }
        let storey = self.grid.storey;
        let plinths = self.recognise(
            |words| words.has(Word::Plinth),
            Nameless::Left,
            |this, model| this.run(model, [0.1, storey / 2.0]),
        );
        let hung = |plinth: Part<'m>| {
            Entry::new(Kind::Plinth, [plinth.moved(Vec3::new(0.0, 0.0, PROUD[0]) - plinth.bounds().max.with_x(0.0))])
        };
        self.add_alternatives("plinth", plinths.into_iter().map(hung).collect());
    }

    fn chimneys(&mut self) {
        let square = self.grid.square;
        let mut stacks = self.recognise(
            |words| words.has(Word::Chimney),
            Nameless::Left,
            |_, model| {
                let size = model.bounds.size();
                (size.x.max(size.z) < square).then(|| Part::of(model).standing()).ok_or("it is wider than a square")
            },
        );
        self.prefer(&mut stacks, "it is the lower part of a chimney", |stack| stack.model.words.has(Word::Top));
        self.prefer_light(&mut stacks);
        self.add_alternatives("chimney", stacks.into_iter().map(|stack| Entry::new(Kind::Chimney, [stack])).collect());
    }
}
