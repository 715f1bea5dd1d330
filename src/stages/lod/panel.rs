//! A panel is a flat mesh that stands in for part of a model. A chart is the set of textures that is painted for it.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::chart_image::ChartImage;
use crate::format::shapes::Aabb;
use crate::input::kit::Aspect;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::raster::Camera;
use crate::support::tolerance::{ON_PLANE, SLIVER_AREA};

/// The most texels along one side of a chart.
const MAX_CHART_SIDE: f32 = 2000.0;

/// The `depths` of a panel that is painted with all of a model, however far in front or behind.
pub const ALL_DEPTHS: Range<f32> = f32::NEG_INFINITY..f32::INFINITY;

/// What a panel shows where the model has nothing to paint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fill {
    /// The colours round each gap are spread over it.
    Solid,
    /// The gaps within this opening show a dark room, and any others are filled as for `Solid`.
    DarkRoom(Aabb),
    /// The gaps are cut out if they are a large share of the panel, and are filled as for `Solid` if not.
    CutOutIfSparse,
    /// The gaps are cut out, and so is the glass, which leaves only a window's bars.
    GlazingBars,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    pub mesh: Mesh,
    pub normal: Vec3,
    pub aspect: Aspect,
    /// The panel is painted with the triangles that lie within this range of distances behind its plane, in metres.
    pub depths: Range<f32>,
    pub fill: Fill,
}

/// The textures of one panel.
#[derive(Serialize, Deserialize)]
pub struct Chart {
    /// The orthographic camera that the textures were rendered with.
    pub(super) camera: Camera,
    /// The base colour. Its alpha is 0 in a gap. Elsewhere it is 1, less half the share that takes a house's hue.
    pub color: ChartImage,
    /// The light that the panes give off at night, if there are any. Its alpha is each pane's random draw.
    pub glow: Option<ChartImage>,
    pub normals: Option<ChartImage>,
    pub is_cut_out: bool,
    /// How the chart takes a house's tint, as a weighted sum to give to `Uptake::mean`.
    pub uptake: Vec4,
    /// The sums of metalness and of roughness over the painted texels, and then the number of those texels.
    pub metal_roughness_sum: Vec3,
}

impl Panel {
    /// Makes a panel from convex polygons in one plane, which may be wound either way. Returns `None` if they have no
    /// area.
    pub fn new(normal: Vec3, polygons: impl IntoIterator<Item = Vec<Vec3>>, depths: Range<f32>) -> Option<Self> {
        let mut mesh = Mesh::default();
        for corners in polygons {
            mesh.add_polygon(corners.into_iter().map(|corner| Vertex::new(corner, normal)));
        }
        let welded = mesh.position_remap();
        let front_facing = mesh.triangles.iter().filter_map(|&[a, b, c]| {
            let area = area_vector(mesh.corners([a, b, c])).dot(normal);
            let triangle = if area > 0.0 { [a, b, c] } else { [a, c, b] };
            (area.abs() > SLIVER_AREA).then(|| triangle.map(|index| welded[index as usize]))
        });
        let mesh = mesh.subset(front_facing);
        (!mesh.is_empty()).then_some(Self { mesh, normal, aspect: Aspect::Front, depths, fill: Fill::Solid })
    }

    /// The directions that are right and down for a viewer in front of the panel.
    pub fn axes(&self) -> [Vec3; 2] {
        let right = Vec3::Y.cross(self.normal).try_normalize().unwrap_or(Vec3::X);
        [right, right.cross(self.normal)]
    }

    /// The panel's bounds, measured along its two [`axes`](Self::axes) and its normal.
    pub fn extent(&self) -> Aabb {
        let [right, down] = self.axes();
        let to_panel = |point: Vec3| Vec3::new(point.dot(right), point.dot(down), point.dot(self.normal));
        Aabb::around(self.mesh.vertices.iter().map(|vertex| to_panel(vertex.position)))
    }

    /// An orthographic camera that faces the panel and just covers it, with `density` pixels a metre.
    pub fn camera(&self, density: f32) -> Camera {
        let [right, down] = self.axes();
        let extent = self.extent();
        let size = extent.size().truncate();
        let density = density.clamp(1.0 / size.max_element(), MAX_CHART_SIDE / size.max_element());
        let corner = right * extent.min.x + down * extent.min.y + self.normal * extent.min.z;
        let pixels = ((size - ON_PLANE) * density).ceil().as_uvec2().max(UVec2::ONE);
        Camera::orthographic(corner, [right, down], density, pixels)
    }
}

impl Chart {
    /// Where a point of the panel lies on the chart, in texels.
    pub fn texel_at(&self, point: Vec3) -> Vec2 {
        self.camera.pixel(point).unwrap_or_default()
    }
}
