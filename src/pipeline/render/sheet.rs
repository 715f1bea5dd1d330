//! The member sheet: a whole kit on one page.

use glam::UVec2;
use rayon::prelude::*;

use super::{Picture, PreviewError, Settings, Studio};
use crate::input::kit::{self, Member};
use crate::runtime::Level;
use crate::support::raster::{Canvas, Ink, TextSize};

const PAPER: Ink = Ink([34, 36, 41]);
const NAME: Ink = Ink([255; 3]);
const DETAIL: Ink = Ink([176, 182, 194]);
/// Pixels.
const TILE: UVec2 = UVec2::new(264, 284);
const SMALLEST_TILE: u32 = 80;
const GAP: u32 = 8;
const HEADING: u32 = 40;
/// Of text under each member.
const LINES: u32 = 3;

impl Studio<'_> {
    pub fn sheet(&self, settings: &Settings) -> Result<Picture, PreviewError> {
        let level = match settings.level {
            Level::Lod0 => kit::Level::Lod0,
            Level::Lod1 => kit::Level::Lod1,
            Level::Lod2 => kit::Level::Lod2,
            Level::Far => return Err(PreviewError::NoFarMembers),
        };
        let mut members: Vec<&Member> = self.kit.members().iter().collect();
        members.sort_by_key(|member| member.spec.kind);
        let count = (members.len() as u32).max(1);
        let grid = |columns: u32| UVec2::new(columns, count.div_ceil(columns));
        let margins = UVec2::new(GAP, HEADING);
        let natural = grid((count * 3 / 2).isqrt().clamp(3, 30)) * TILE + margins;
        let size = settings.size_or(natural.min(UVec2::splat(Settings::SIDES[1])));
        let tile_for = |columns: u32| size.saturating_sub(margins) / grid(columns);
        let columns = (1..=count).max_by_key(|&columns| (tile_for(columns) * UVec2::new(TILE.y, TILE.x)).min_element());
        let (columns, tile) = columns.map_or((1, TILE), |columns| (columns, tile_for(columns)));
        if tile.min_element() < SMALLEST_TILE {
            return Err(PreviewError::SheetTooSmall { members: members.len(), size: size.into() });
        }

        let view = tile - GAP - UVec2::Y * LINES * TextSize::Small.glyph().y;
        let settings = Settings { size: Some(view.into()), ..*settings };
        let views: Vec<Canvas> = members.par_iter().map(|member| self.member(member, level, &[], &settings)).collect();
        let mut sheet = Canvas::new(size, PAPER);
        let about = format!(
            "{}, at {level}; the floor is ruled in metres",
            crate::support::fault::count(members.len(), "member")
        );
        sheet.text(&format!("{}: {about}", self.kit.name), UVec2::new(GAP, 10), TextSize::Large, NAME);
        for (index, (member, picture)) in (0..).zip(members.into_iter().zip(views)) {
            let corner = margins + UVec2::new(index % columns, index / columns) * tile;
            sheet.paste(&picture, corner);
            let glyph = TextSize::Small.glyph();
            for (line, (text, ink)) in (0..).zip(label(member, level, (view.x / glyph.x) as usize)) {
                sheet.text(&text, corner + UVec2::Y * (view.y + 2 + line * glyph.y), TextSize::Small, ink);
            }
        }
        Ok(Picture(sheet))
    }
}

/// Lines of at most `width` characters. The name takes as many as it needs.
fn label(member: &Member, level: kit::Level, width: usize) -> impl Iterator<Item = (String, Ink)> {
    let triangles = member.model(level).triangles();
    let [x, y, z] = member.bounds.size().to_array();
    let details = [
        format!("{}, {}", member.spec.kind, crate::support::fault::count(triangles, "triangle")),
        format!("{x:.2} x {y:.2} x {z:.2} m"),
    ];
    let name: Vec<char> = member.spec.name.chars().collect();
    let name: Vec<_> = name.chunks(width).map(|line| (line.iter().collect(), NAME)).collect();
    name.into_iter().chain(details.map(|line| (line.chars().take(width).collect(), DETAIL))).take(LINES as usize)
}
