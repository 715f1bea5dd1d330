//! A list of things with bounds, to search by place.

use crate::format::shapes::Aabb;

/// Things in a group.
const GROUP: usize = 16;

/// It keeps the list's order, and skips a group at a time. That is quick where things that follow each other lie near
/// each other, as the pieces of a house do.
pub struct Boxed<T> {
    things: Vec<(Aabb, T)>,
    groups: Vec<Aabb>,
}

impl<T> Default for Boxed<T> {
    fn default() -> Self {
        Self { things: Vec::new(), groups: Vec::new() }
    }
}

impl<T> Boxed<T> {
    pub fn push(&mut self, bounds: Aabb, thing: T) {
        match self.groups.get_mut(self.things.len() / GROUP) {
            Some(group) => *group = group.union(bounds),
            None => self.groups.push(bounds),
        }
        self.things.push((bounds, thing));
    }

    /// Those that overlap `bounds`, in order.
    pub fn within(&self, bounds: Aabb) -> impl Iterator<Item = &T> {
        let groups = self.groups.iter().zip(self.things.chunks(GROUP));
        let near = groups.filter(move |(group, _)| group.overlaps(bounds)).flat_map(|(_, things)| things);
        near.filter(move |(own, _)| own.overlaps(bounds)).map(|(_, thing)| thing)
    }
}

impl<T> FromIterator<(Aabb, T)> for Boxed<T> {
    fn from_iter<I: IntoIterator<Item = (Aabb, T)>>(things: I) -> Self {
        let mut boxed = Self::default();
        things.into_iter().for_each(|(bounds, thing)| boxed.push(bounds, thing));
        boxed
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn it_finds_what_a_plain_search_does() {
        let cube = |index: usize| Vec3::new((index * 7 % 11) as f32, (index / 20) as f32, (index % 3) as f32);
        let cubes: Vec<Aabb> = (0..100).map(|index| Aabb::new(cube(index), cube(index) + 0.6)).collect();
        let boxed: Boxed<usize> = cubes.iter().copied().zip(0..).collect();
        for reach in cubes.iter().map(|own| own.grown(0.5)) {
            assert!(boxed.within(reach).copied().eq((0..100).filter(|&index| cubes[index].overlaps(reach))));
        }
    }
}
