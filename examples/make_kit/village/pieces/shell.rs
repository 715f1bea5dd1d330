//! What outer walls, windows and street doorways share: two faces, and the frame round the bay.

use glam::{Vec3, Vec4, vec4};

use super::walls::FOOTING;
use super::{EDGE, timber};
use crate::village::framing::{BAY, Bay, Frame, HALF_POST, PLATE, SOLE, Wear};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::skin::{Material, Skin};

/// The depths of an outer wall's inner and outer faces.
pub const BODY: [f32; 2] = [-0.2, 0.0];
/// How far the beams stand out from the wall. They stand out farthest, so that they run unbroken round a house.
pub const BEAM_OUT: f32 = 0.06;
const POST_OUT: f32 = 0.045;
/// How far the whole face of a stone wall stands out, to bury the ends of partitions and slabs.
const STONE_OUT: f32 = 0.025;
/// How far the first timber inside a bay stands out.
const INFILL_OUT: f32 = 0.036;
/// How much deeper each further timber lies, so that no two are coplanar.
const INFILL_STEP: f32 = 0.0025;

/// The factor that dims a flat bay, to make up for the shade that its timbers and shutters would cast.
const FLATTENED: f32 = 0.95;

/// How one storey is built.
#[derive(Clone, Copy, PartialEq)]
pub enum Storey {
    Upper,
    TimberGround,
    StoneGround,
    /// The upper storey of a building that is all of stone, as a church is.
    StoneUpper,
}

impl Storey {
    /// The storeys of an ordinary house.
    pub const OF_HOUSES: [Self; 3] = [Self::Upper, Self::TimberGround, Self::StoneGround];

    pub fn name(self) -> &'static str {
        ["upper", "ground", "stone", "masonry"][self as usize]
    }

    pub fn is_upper(self) -> bool {
        matches!(self, Self::Upper | Self::StoneUpper)
    }

    /// Restricts a member to storeys built this way.
    pub fn restrict(self, member: Member) -> Member {
        match self {
            Self::Upper => member.bases(&["upper"]).style("upper", "timber"),
            Self::StoneUpper => member.bases(&["upper"]).style("upper", "masonry").style("ground", "stone"),
            Self::TimberGround => member.bases(&["ground"]).style("ground", "timber"),
            Self::StoneGround => member.bases(&["ground"]).style("ground", "stone"),
        }
    }
}

/// One bay of an outer wall.
#[derive(Clone, Copy)]
pub struct Shell<'a> {
    pub tiles: &'a Tiles,
    pub storey: Storey,
    pub frame: Frame,
    pub bay: Bay,
    pub wear: Wear,
    pub mirrored: bool,
}

impl<'a> Shell<'a> {
    pub fn new(tiles: &'a Tiles, storey: Storey, frame: Frame, bay: Bay) -> Self {
        Self { tiles, storey, frame, bay, wear: Wear::Sound, mirrored: false }
    }

    pub fn is_stone(self) -> bool {
        matches!(self.storey, Storey::StoneGround | Storey::StoneUpper)
    }

    pub fn surface(self) -> &'static str {
        if self.is_stone() { "stone" } else { "plaster" }
    }

    /// The depth of the outer face.
    pub fn out(self) -> f32 {
        if self.is_stone() { STONE_OUT } else { BODY[1] }
    }

    pub fn wood(self) -> Skin {
        timber(self.tiles, self.frame.stain())
    }

    /// The skin of the frames round openings, and of the corner posts.
    pub fn dressing(self) -> Skin {
        if self.is_stone() { Skin::grain(self.tiles.dressed) } else { self.wood() }
    }

    pub fn outer(self) -> Skin {
        if self.is_stone() {
            return Skin::elevation(
                self.tiles.rubble[usize::from(self.wear == Wear::Stripped)].mirrored(self.mirrored),
            );
        }
        Skin::elevation(self.tiles.facade(self.frame, self.bay, self.wear).mirrored(self.mirrored))
            .of(Material::Plaster)
    }

    /// The skin of the inner face. It takes no tint, since light that bounces round a room turns a pale hue lurid.
    pub fn inner(self) -> Skin {
        let faces = if self.storey.is_upper() { &self.tiles.skirted } else { &self.tiles.panelled };
        let tile = match (self.bay, self.wear) {
            (Bay::Window, _) => faces.window,
            (_, Wear::Stripped) => faces.worn,
            _ => faces.plain,
        };
        Skin::elevation(tile.mirrored(self.mirrored))
    }

    /// The bay as one painted quad.
    pub fn flat(self) -> Mesh {
        Mesh::build(|mesh| mesh.front(self.outer().dimmed(FLATTENED), BAY, BODY[1]))
    }

    /// The bay as one painted quad for `lod2`. That level has no plinth, so a ground storey reaches into the ground.
    pub fn farthest(self) -> Mesh {
        let bottom = if self.storey.is_upper() { 0.0 } else { FOOTING };
        Mesh::build(|mesh| mesh.front(self.outer().dimmed(FLATTENED), Rect::centred(2.0, bottom, BAY.max.y), BODY[1]))
    }

    /// The bay's outer face alone, for a gable. It is seen only from afar, so the painted posts serve as the sides of
    /// the modelled posts.
    pub fn gable(self) -> Mesh {
        let mut mesh = self.relief(false);
        mesh.front(self.outer(), BAY, self.out());
        mesh
    }

    pub fn whole(self) -> Mesh {
        let mut mesh = self.relief(true);
        mesh.front(self.outer(), BAY, self.out());
        mesh.back(self.inner(), BAY, BODY[0]);
        mesh
    }

    /// Both faces of the bay, on the given sides of an opening. The caller adds the opening's lining.
    pub fn pierced(self, opening: Rect, sides: &[Side]) -> Mesh {
        // Shutters and door jambs hide the posts' sides.
        let mut mesh = self.relief(false);
        mesh.loft(self.outer(), BAY.at(self.out()), opening.at(self.out()), sides);
        mesh.loft(self.inner(), opening.at(BODY[0]), BAY.at(BODY[0]), sides);
        mesh
    }

    /// Both faces of a wall that is `span` bays wide, round an opening of any size. The timbers that would cross the opening
    /// are left out. The caller adds the opening's lining.
    pub fn opened(self, span: u8, opening: Rect) -> Mesh {
        self.across(span, |middle| {
            let hole = opening.moved(-middle).within(BAY);
            let mut bay = self.relief(false);
            bay.faces.retain(|face| !face.overlaps(hole));
            bay.loft(self.outer(), BAY.at(self.out()), hole.at(self.out()), &hole.sides_inside(BAY));
            bay.loft(self.inner(), hole.at(BODY[0]), BAY.at(BODY[0]), &hole.sides_inside(BAY));
            bay
        })
    }

    /// Stands `span` bays side by side. `bay` makes each from the x of its middle.
    pub fn across(self, span: u8, bay: impl Fn(f32) -> Mesh) -> Mesh {
        let mut mesh = Mesh::default();
        for middle in (0..span).map(|index| f32::from(2 * index + 1) - f32::from(span)) {
            mesh.add(&bay(middle).moved(Vec3::X * middle));
        }
        mesh
    }

    /// One bay in each way of building these storeys: a timber storey in each frame, and a stone one once.
    pub fn each(tiles: &'a Tiles, storeys: &[Storey], bay: Bay) -> Vec<Self> {
        let all = storeys.iter().flat_map(|&storey| Frame::ALL.map(|frame| Self::new(tiles, storey, frame, bay)));
        all.filter(|shell| !shell.is_stone() || matches!(shell.frame, Frame::Oak)).collect()
    }

    /// Makes a member for the houses that are built as this bay is.
    pub fn member(self, kind: &'static str, variant: &str, model: Mesh) -> Member {
        let storey = self.storey.name();
        if self.is_stone() {
            return self.storey.restrict(Member::new(kind, &format!("{storey}_{variant}"), model));
        }
        let frame = self.frame.name();
        self.storey.restrict(Member::new(kind, &format!("{frame}_{storey}_{variant}"), model)).style("frame", frame)
    }

    /// The beam or the course of dressed stone that an upper storey stands on, between two distances along X.
    pub fn sole(self, [left, right]: [f32; 2]) -> Mesh {
        let rect = Rect::new(left, 0.0, right, SOLE);
        Mesh::build(|mesh| mesh.block(self.dressing(), rect, [self.out(), BEAM_OUT], &[Side::Front, Side::Top]))
    }

    /// Everything that stands out from the outer face.
    fn relief(self, with_post_sides: bool) -> Mesh {
        let mut mesh = Mesh::default();
        let beam = [self.out(), BEAM_OUT];
        mesh.block(self.dressing(), Rect::centred(2.0, PLATE, BAY.max.y), beam, &[Side::Front, Side::Bottom]);
        // On the ground floor the plinth covers the sole beam.
        if self.storey.is_upper() {
            mesh.add(&self.sole(EDGE));
        }
        if self.is_stone() {
            return mesh;
        }
        for (left, side, sign) in [(-1.0, Side::Right, -1.0), (1.0 - HALF_POST, Side::Left, 1.0)] {
            // Each half post takes half of the grain, so that two neighbouring bays make one post.
            let half = self.wood().projected(Vec4::Y, vec4(sign, 0.0, 0.0, HALF_POST - 1.0));
            let post = Rect::new(left, 0.0, left + HALF_POST, PLATE);
            mesh.front(half, post, POST_OUT);
            if with_post_sides {
                mesh.block(self.wood().dimmed(0.85), post, [0.0, POST_OUT], &[side]);
            }
        }
        for (index, timber) in self.frame.timbers(self.bay).into_iter().enumerate() {
            let timber = if self.mirrored { timber.mirrored() } else { timber };
            let depth = INFILL_OUT - INFILL_STEP * index as f32;
            mesh.face(self.wood(), &timber.corners().map(|corner| corner.extend(depth)));
        }
        mesh
    }
}

/// The two jambs and the lintel round a door's opening in `wall`.
pub fn around(wall: Rect, opening: Rect) -> [Rect; 3] {
    [
        Rect::new(wall.min.x, wall.min.y, opening.min.x, wall.max.y),
        Rect::new(opening.max.x, wall.min.y, wall.max.x, wall.max.y),
        Rect::new(opening.min.x, opening.max.y, opening.max.x, wall.max.y),
    ]
}
