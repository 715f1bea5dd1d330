//! Recognises the posts that stand where walls turn, and those that carry a porch.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Search};
use super::fittings::MIN_PROUD;
use super::grid::Grid;
use super::part::{Part, near};
use super::scan::{Model, Wish};
use super::shapes::{TRIM_TOLERANCE, forced};
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::support::sorted::SortedSet;

/// The most that a corner post stands out from its walls, in metres.
const MAX_PROUD: f32 = 0.12;
/// How far inside its outline an L-shaped wall is looked for from above, as a share of its size.
const RIM: f32 = 0.03;
/// The greatest thickness of a porch's post, in metres.
const MAX_POST_THICKNESS: f32 = 0.26;

impl<'m> Drafter<'m> {
    /// Drafts the outer and the inner corner for each style of wall, from the plainest post that is named like it. Returns the
    /// plainest post of all.
    pub fn draft_corners(&mut self) -> Option<Part<'m>> {
        let is_named = |words: &Words| words.has_any(&[Keyword::Corner, Keyword::Post]) && !words.has(Keyword::Broken);
        let mut posts = self.recognise(is_named, Search::ByNameThenShape, Self::post);
        if posts.is_empty() {
            posts = self.recognise(|words| words.has(Keyword::Corner), Search::ByName, Self::angle_of_corner_wall);
        }
        self.prefer(&mut posts, "it is for indoors", |post| !post.model.words.has(Keyword::Inner));
        self.prefer(&mut posts, "the kit has posts that are meant for corners", |post| {
            post.model.words.has(Keyword::Corner)
        });
        let plainness =
            |post: &Part| (post.model.wish != Wish::Use, post.model.triangles.len(), post.size().x.to_bits());
        let plainest = posts.iter().copied().min_by_key(plainness)?;
        for post in &posts {
            self.reject_anew(post.model, "another post is plainer");
            self.runners_up.insert(post.model.label(), Some("post"));
        }

        let walls = self.entries.iter().filter(|entry| entry.kind == Kind::Wall);
        let styles: SortedSet<String> =
            walls.filter_map(|wall| Some(wall.fields.get("style")?["wall"].as_str()?.to_owned())).collect();
        let post_for = |style: &String| {
            let words = Words::of(style);
            let others =
                |post: &Part| styles.iter().filter(|other| post.model.words.shared_with(&Words::of(other)) > 0).count();
            posts.iter().copied().min_by_key(|post| {
                (std::cmp::Reverse(post.model.words.shared_with(&words)), others(post), plainness(post))
            })
        };
        let mut chosen = Vec::from_iter(styles.iter().filter_map(|style| Some((post_for(style)?, Some(style)))));
        if chosen.windows(2).all(|pair| std::ptr::eq(pair[0].0.model, pair[1].0.model)) {
            chosen = vec![(plainest, None)];
        }
        for (post, style) in chosen {
            let corners = self.corners_of(post).map(|entry| match style {
                Some(style) => entry.styled("wall", style),
                None => entry,
            });
            self.entries.extend(corners);
        }
        if !plainest.is_cropped() {
            let half = plainest.size().x.min(MAX_POST_THICKNESS) / 2.0;
            self.entries.push(Entry::new(
                Kind::Post,
                [plainest.fitted(Aabb::new([-half, 0.0, -half], [half, self.grid.storey, half]))],
            ));
        }
        Some(plainest)
    }

    fn corners_of(&self, post: Part<'m>) -> [Entry<'m>; 2] {
        let outside = (post.size().x / 2.0).clamp(MIN_PROUD, MAX_PROUD);
        let inside = (post.size().x - outside).clamp(MIN_PROUD, self.wall_depth.max(2.0 * MIN_PROUD) - MIN_PROUD / 2.0);
        [("outer", [-inside, outside]), ("inner", [-self.wall_depth - MIN_PROUD, MIN_PROUD])].map(
            |(bend, [low, high])| {
                let target = Aabb::new([low, 0.0, low], [high, self.grid.storey, high]);
                // An angle has two faces, so a second one, turned about, closes the post.
                let other_half = post.is_cropped().then(|| post.turned(2).fitted(target));
                Entry::new(Kind::Corner, [post.fitted(target)].into_iter().chain(other_half)).with("bend", bend)
            },
        )
    }

    fn post(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let Grid { square, storey, .. } = self.grid;
        let post = Part::of(model);
        let size = post.size();
        let is_slender =
            size.x.max(size.z) < square / 3.0 && near(size.x, size.z, 0.25) && post.front().coverage() > 0.5;
        (is_slender && near(size.y, storey, TRIM_TOLERANCE))
            .then_some(post)
            .or(forced(model, Vec3::new(MAX_POST_THICKNESS, storey, MAX_POST_THICKNESS), Vec3::ZERO)
                .filter(|_| model.words.has(Keyword::Post)))
            .ok_or("it is not a slender post a storey high; walls that meet need no corner piece")
    }

    /// The angle of an L-shaped wall, without its two arms, which the kit's straight walls take the place of.
    fn angle_of_corner_wall(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        // The cut stays clear of the arms' inner faces.
        let reach = self.wall_depth.max(MAX_PROUD) - MIN_PROUD / 2.0;
        let is_angle = |part: &Part| {
            let depth_map = part.top();
            let has = |across, up| depth_map.depth_near(across, up).is_some();
            has(1.0 - RIM, RIM) && has(1.0 - RIM, 0.5) && has(0.5, RIM) && !has(0.2, 0.8)
        };
        let is_high = near(model.bounds.size().y, self.grid.storey, TRIM_TOLERANCE);
        let wall =
            Part::each_way(model).find(is_angle).filter(|_| is_high).ok_or("it is not two walls at a right angle")?;
        Ok(wall.kept(Aabb::new((wall.bounds().max - reach).with_y(f32::MIN), Vec3::MAX)))
    }
}
