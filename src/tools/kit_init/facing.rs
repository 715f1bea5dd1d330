//! Decides which side of a kit's walls is the street's.

use glam::Vec3;

use super::drafter::Drafter;
use super::part::Part;

impl<'m> Drafter<'m> {
    /// Turns walls that run along X so that their outsides face +Z.
    pub fn face_outward(&self, walls: &mut [Part<'m>]) {
        let flip = |wall: &mut Part| *wall = wall.turned(2);
        // First alike, however each was exported: on the -Z side of its pivot, or with its one face toward +Z.
        for wall in walls.iter_mut() {
            let (bounds, sheet) = (wall.bounds(), one_sidedness(*wall));
            if if sheet.abs() > 0.5 { sheet < 0.0 } else { bounds.center().z > 0.2 * bounds.size().z } {
                flip(wall);
            }
        }
        let is_backward = self.is_backward(walls);
        for wall in walls {
            let told = self.hints.outside.map(|outside| wall.direction(outside.vector()).z).filter(|&z| z != 0.0);
            if told.map_or(is_backward && one_sidedness(*wall) < 0.5, |z| z < 0.0) {
                flip(wall);
            }
        }
    }

    fn is_backward(&self, walls: &[Part<'m>]) -> bool {
        let Some(plainest) = walls.iter().min_by_key(|wall| wall.model.triangles.len()).map(|wall| wall.bounds())
        else {
            return false;
        };
        let is_masonry = |wall: Part| wall.front().material().is_some_and(|material| self.is_of_masonry(material));
        let masonry: i32 =
            walls.iter().map(|&wall| i32::from(is_masonry(wall)) - i32::from(is_masonry(wall.turned(2)))).sum();
        // Sills, shutters and hoods stand out into the street.
        let thickness = plainest.size().z;
        let alike = walls
            .iter()
            .map(|wall| wall.bounds())
            .filter(|bounds| (bounds.min.z..=bounds.max.z).contains(&plainest.center().z));
        let leans = alike.map(|bounds| bounds.center().z - plainest.center().z);
        let lean: f32 = leans.filter(|lean| lean.abs() > thickness / 8.0).sum();
        // With nothing else to go by, a wall on the edge of its cell has its back to the cell's middle.
        let is_on_edge = plainest.max.z < -thickness.max(self.grid.square / 8.0);
        if lean != 0.0 {
            lean < 0.0
        } else if masonry.unsigned_abs() as usize * 4 > walls.len() {
            masonry < 0
        } else {
            is_on_edge
        }
    }
}

/// 1 if all of it faces +Z, -1 if all of it faces -Z, and 0 for anything closed.
fn one_sidedness(wall: Part) -> f32 {
    let areas = wall.triangles().map(|triangle| triangle.area().dot(Vec3::Z));
    areas.clone().sum::<f32>() / areas.map(f32::abs).sum::<f32>().max(f32::MIN_POSITIVE)
}
