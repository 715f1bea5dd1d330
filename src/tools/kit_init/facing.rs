//! Decides which side of a kit's walls faces the street.

use glam::Vec3;

use super::drafter::Drafter;
use super::part::Part;
use crate::format::shapes::Aabb;

/// A wall whose [`one_sidedness`] is beyond this, either way, is a single sheet.
const SHEET_THRESHOLD: f32 = 0.5;

impl<'m> Drafter<'m> {
    /// Turns walls that run along X so that their outsides face +Z.
    pub fn face_outward(&mut self, walls: &mut [Part<'m>]) {
        let flip = |wall: &mut Part| *wall = wall.turned(2);
        // First make the walls agree, however each was exported. A sheet should face +Z, and a solid wall should lie on
        // the -Z side of its pivot.
        for wall in walls.iter_mut().filter(|wall| !wall.is_cropped()) {
            let bounds = wall.bounds();
            let sidedness = one_sidedness(*wall);
            let is_odd = if sidedness.abs() > SHEET_THRESHOLD {
                sidedness < 0.0
            } else {
                bounds.center().z > 0.2 * bounds.size().z
            };
            if is_odd {
                flip(wall);
            }
        }
        // Then turn them if they face the wrong way. The `--outside` flag overrides that guess.
        let panels = Vec::from_iter(walls.iter().copied().filter(|wall| !wall.is_cropped()));
        let evidence = self.are_backward(&panels);
        let are_backward = evidence.unwrap_or_else(|| self.have_backs_to_origin(&panels));
        self.is_outside_known =
            evidence.is_some() || walls.iter().any(|&wall| wall.is_cropped() || one_sidedness(wall) > SHEET_THRESHOLD);
        // The side of a block was cut with its outside toward +Z.
        for wall in walls.iter_mut().filter(|wall| !wall.is_cropped()) {
            let hinted_z = self.hints.outside.map(|outside| wall.direction(outside.vector()).z).filter(|&z| z != 0.0);
            let is_backward = match hinted_z {
                Some(z) => z < 0.0,
                None => are_backward && one_sidedness(*wall) < SHEET_THRESHOLD,
            };
            if is_backward {
                flip(wall);
            }
        }
    }

    /// Whether walls that all face one way have their outsides toward -Z, if their relief or their masonry shows it.
    fn are_backward(&self, walls: &[Part<'m>]) -> Option<bool> {
        let plainest = plainest(walls)?;
        // Masonry is usually on the outside. Each wall with masonry on just one side votes for that side.
        let is_masonry = |wall: Part| wall.front().material().is_some_and(|material| self.is_of_masonry(material));
        let masonry_votes: i32 =
            walls.iter().map(|&wall| i32::from(is_masonry(wall)) - i32::from(is_masonry(wall.turned(2)))).sum();
        // Sills, shutters and hoods stand out into the street, so they shift a wall's bounds toward the outside.
        let thickness = plainest.size().z;
        let aligned = walls
            .iter()
            .map(|wall| wall.bounds())
            .filter(|bounds| (bounds.min.z..=bounds.max.z).contains(&plainest.center().z));
        let shifts = aligned.map(|bounds| bounds.center().z - plainest.center().z);
        let shift: f32 = shifts.filter(|shift| shift.abs() > thickness / 8.0).sum();
        if shift != 0.0 {
            Some(shift < 0.0)
        } else {
            (masonry_votes.unsigned_abs() as usize * 4 > walls.len()).then_some(masonry_votes < 0)
        }
    }

    /// Whether the walls are modelled on a square's -Z edge, with the origin at its middle. That is the last clue to their
    /// facing: the side towards the middle is taken for the inside.
    fn have_backs_to_origin(&self, walls: &[Part<'m>]) -> bool {
        plainest(walls).is_some_and(|wall| wall.max.z < -wall.size().z.max(self.grid.square / 8.0))
    }
}

/// The bounds of the wall that has the fewest triangles.
fn plainest(walls: &[Part]) -> Option<Aabb> {
    walls.iter().min_by_key(|wall| wall.model.triangles.len()).map(|wall| wall.bounds())
}

/// Which way a wall's triangles face on balance: 1 if all face +Z, -1 if all face -Z, and 0 for a closed mesh.
fn one_sidedness(wall: Part) -> f32 {
    let areas = wall.triangles().map(|triangle| triangle.area_vector().dot(Vec3::Z));
    areas.clone().sum::<f32>() / areas.map(f32::abs).sum::<f32>().max(f32::MIN_POSITIVE)
}
