//! The member sheet: a whole kit on one page.

use glam::UVec2;

use super::{MemberRenderer, Picture, PreviewError, Settings};
use crate::input::kit::{self, Member};
use crate::runtime::Level;
use crate::support::fault;
use crate::support::parallel;
use crate::support::raster::{Canvas, Srgb8, TextSize};
use crate::support::sorted::StableSort;

const BACKGROUND: Srgb8 = Srgb8([34, 36, 41]);
const NAME_COLOR: Srgb8 = Srgb8([255; 3]);
const DETAIL_COLOR: Srgb8 = Srgb8([176, 182, 194]);
/// The size of each member's tile, in pixels, unless the settings give the sheet a size.
const TILE: UVec2 = UVec2::new(264, 284);
/// The shortest side that a tile may have, in pixels.
const MIN_TILE_SIDE: u32 = 80;
/// The gap between two tiles, in pixels.
const GAP: u32 = 8;
/// The height of the strip that holds the sheet's title, in pixels.
const HEADING: u32 = 40;
/// The number of lines of text under each member.
const LABEL_LINES: u32 = 3;

impl MemberRenderer<'_> {
    /// Draws every member of the kit in a grid, sorted by kind, with a label under each.
    pub fn sheet(&self, settings: &Settings) -> Result<Picture, PreviewError> {
        let level = match settings.level {
            Level::Lod0 => kit::Level::Lod0,
            Level::Lod1 => kit::Level::Lod1,
            Level::Lod2 => kit::Level::Lod2,
            Level::Far => return Err(PreviewError::NoFarMembers),
        };
        let mut members: Vec<&Member> = self.kit.listed_members().collect();
        members.stable_sort_by_key(|member| member.spec.kind);
        let count = (members.len() as u32).max(1);
        let grid = |columns: u32| UVec2::new(columns, count.div_ceil(columns));
        let margins = UVec2::new(GAP, HEADING);
        let natural = grid((count * 3 / 2).isqrt().clamp(3, 30)) * TILE + margins;
        let size = settings.size_or(natural.min(UVec2::splat(Settings::SIDES[1])));
        let tile_for = |columns: u32| size.saturating_sub(margins) / grid(columns);
        // The best number of columns gives the tiles room for the largest copy of `TILE`'s shape.
        let columns = (1..=count).max_by_key(|&columns| (tile_for(columns) * UVec2::new(TILE.y, TILE.x)).min_element());
        let (columns, tile) = columns.map_or((1, TILE), |columns| (columns, tile_for(columns)));
        if tile.min_element() < MIN_TILE_SIDE {
            return Err(PreviewError::SheetTooSmall { members: members.len(), size: size.into() });
        }

        let view = tile - GAP - UVec2::Y * LABEL_LINES * TextSize::Small.glyph().y;
        let settings = Settings { size: Some(view.into()), ..*settings };
        let views: Vec<Canvas> = parallel::map(members.iter(), |member| self.member(member, level, &[], &settings));
        let mut sheet = Canvas::new(size, BACKGROUND);
        let about = format!("{}, at {level}; the floor is ruled in metres", fault::count(members.len(), "member"));
        sheet.text(&format!("{}: {about}", self.kit.name), UVec2::new(GAP, 10), TextSize::Large, NAME_COLOR);
        for (index, (member, picture)) in (0..).zip(members.into_iter().zip(views)) {
            let corner = margins + UVec2::new(index % columns, index / columns) * tile;
            sheet.paste(&picture, corner);
            let glyph = TextSize::Small.glyph();
            for (line, (text, color)) in (0..).zip(label(member, level, (view.x / glyph.x) as usize)) {
                sheet.text(&text, corner + UVec2::Y * (view.y + 2 + line * glyph.y), TextSize::Small, color);
            }
        }
        Ok(Picture(sheet))
    }
}

/// The lines of a member's label, each at most `width` characters long. A long name takes several lines, and pushes the
/// details out.
fn label(member: &Member, level: kit::Level, width: usize) -> impl Iterator<Item = (String, Srgb8)> {
    let triangles = member.model(level).triangles();
    let [x, y, z] = member.bounds.size().to_array();
    let details = [
        format!("{}, {}", member.spec.kind, fault::count(triangles, "triangle")),
        format!("{x:.2} x {y:.2} x {z:.2} m"),
    ];
    let name: Vec<char> = member.spec.name.chars().collect();
    let name: Vec<_> = name.chunks(width).map(|line| (line.iter().collect(), NAME_COLOR)).collect();
    name.into_iter()
        .chain(details.map(|line| (line.chars().take(width).collect(), DETAIL_COLOR)))
        .take(LABEL_LINES as usize)
}
