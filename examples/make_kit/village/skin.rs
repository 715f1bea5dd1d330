//! What a face is covered with: a material, a tile of the atlas, a colour, and how the tile is laid.

use glam::{Vec2, Vec3, Vec4, vec2, vec4};

use super::atlas::Tile;
use super::paint::noise::random;

/// The kit's glTF materials. Those that end in `Far` are for the lower levels of detail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Village,
    Plaster,
    Paint,
    /// The same as `Village` under another name, by which the manifest marks it as cloth.
    Curtain,
    Glass,
    GlassFar,
    /// A two-sided material, for roofs that are a single sheet at the farthest level.
    SheetFar,
    Glow,
    Furniture,
    FurnitureGlow,
    /// The one material of every outdoor prop. A separate emissive map lights the lamps.
    Outdoors,
    Grass,
    Paving,
    Earth,
    Asphalt,
    Water,
}

/// How a tile is mapped onto a face.
#[derive(Clone, Copy)]
enum Fit {
    /// The whole tile is stretched over the face. The face's first edge takes the tile's bottom.
    Whole,
    /// The tile is laid at true scale from its bottom left, and the face takes as much of it as it needs.
    Crop,
    /// A length of the tile runs along the face's longest edge, and the tile's whole height runs across the face.
    Grain,
    /// The tile is projected onto the face. The two plane equations give each point's metres across and up the tile.
    Project(Vec4, Vec4),
}

#[derive(Clone, Copy)]
pub struct Skin {
    pub material: Material,
    /// The sRGB colour that the tile is multiplied by.
    pub colour: Vec3,
    tile: Tile,
    fit: Fit,
}

impl Skin {
    pub fn whole(tile: Tile) -> Self {
        Self { material: Material::Village, colour: Vec3::ONE, tile, fit: Fit::Whole }
    }

    pub fn crop(tile: Tile) -> Self {
        Self { fit: Fit::Crop, ..Self::whole(tile) }
    }

    pub fn grain(tile: Tile) -> Self {
        Self { fit: Fit::Grain, ..Self::whole(tile) }
    }

    /// A skin that is projected onto an edge piece from the front, with the tile's corner at x = -1 and y = 0.
    pub fn elevation(tile: Tile) -> Self {
        Self::whole(tile).projected(vec4(1.0, 0.0, 0.0, 1.0), Vec4::Y)
    }

    pub fn projected(self, across: Vec4, up: Vec4) -> Self {
        Self { fit: Fit::Project(across, up), ..self }
    }

    pub fn of(self, material: Material) -> Self {
        Self { material, ..self }
    }

    pub fn coloured(self, colour: Vec3) -> Self {
        Self { colour: self.colour * colour, ..self }
    }

    pub fn dimmed(self, share: f32) -> Self {
        self.coloured(Vec3::splat(share))
    }

    /// The texture coordinates of a place given as shares of the tile's width and height.
    pub fn uv(self, share: Vec2) -> Vec2 {
        self.tile.uv(share * self.tile.size)
    }

    /// The texture coordinates of a flat polygon's corners.
    pub fn unwrap(self, corners: &[Vec3], normal: Vec3) -> Vec<Vec2> {
        let edge = |i: usize| corners[(i + 1) % corners.len()] - corners[i];
        let longer = |best: Vec3, next: Vec3| if next.length() > best.length() { next } else { best };
        let along = match self.fit {
            Fit::Grain => (0..corners.len()).map(edge).fold(Vec3::ZERO, longer),
            _ => edge(0),
        }
        .normalize();
        let flatten = |point: Vec3| vec2(point.dot(along), point.dot(normal.cross(along)));
        let low = corners.iter().map(|&point| flatten(point)).fold(Vec2::INFINITY, Vec2::min);
        let span = corners.iter().map(|&point| flatten(point) - low).fold(Vec2::ZERO, Vec2::max);

        let size = self.tile.size;
        let place = |point: Vec3| {
            let share = (flatten(point) - low) / span;
            match self.fit {
                Fit::Whole => share * size,
                Fit::Crop => share * span.min(size),
                Fit::Grain => {
                    // Each timber starts somewhere else in the grain.
                    let length = span.x.min(size.x);
                    let start = (size.x - length) * random((low.x * 50.0) as i32, (low.y * 50.0) as i32, 0);
                    vec2(start + share.x * length, share.y * size.y)
                }
                Fit::Project(across, up) => vec2(across.dot(point.extend(1.0)), up.dot(point.extend(1.0))),
            }
        };
        corners.iter().map(|&point| self.tile.uv(place(point))).collect()
    }
}
