//! A list of items with bounding boxes, which can be searched by position.

use crate::format::shapes::Aabb;

/// The number of consecutive items that share one group box, and of groups that share one section box.
const GROUP_SIZE: usize = 16;

/// Items with their bounds, in the order that they were added. A search skips a whole group or section of items at a
/// time. That is quick when consecutive items lie near each other, as the parts of a house do.
pub struct AabbList<T> {
    items: Vec<(Aabb, T)>,
    /// The bounds of each group of items.
    groups: Vec<Aabb>,
    /// The bounds of each section of groups.
    sections: Vec<Aabb>,
}

impl<T> Default for AabbList<T> {
    fn default() -> Self {
        Self { items: Vec::new(), groups: Vec::new(), sections: Vec::new() }
    }
}

impl<T> AabbList<T> {
    pub fn push(&mut self, bounds: Aabb, item: T) {
        for (boxes, items_in_each) in [(&mut self.groups, GROUP_SIZE), (&mut self.sections, GROUP_SIZE * GROUP_SIZE)] {
            match boxes.get_mut(self.items.len() / items_in_each) {
                Some(last) => *last = last.union(bounds),
                None => boxes.push(bounds),
            }
        }
        self.items.push((bounds, item));
    }

    /// The items that overlap `bounds`, in the order that they were added.
    pub fn within(&self, bounds: Aabb) -> impl Iterator<Item = &T> {
        let contents = self.groups.chunks(GROUP_SIZE).zip(self.items.chunks(GROUP_SIZE * GROUP_SIZE));
        let sections = self.sections.iter().zip(contents).filter(move |(section, _)| section.overlaps(bounds));
        let groups = sections.flat_map(|(_, (groups, items))| groups.iter().zip(items.chunks(GROUP_SIZE)));
        let near = groups.filter(move |(group, _)| group.overlaps(bounds)).flat_map(|(_, items)| items);
        near.filter(move |(item_bounds, _)| item_bounds.overlaps(bounds)).map(|(_, item)| item)
    }
}

impl<T> FromIterator<(Aabb, T)> for AabbList<T> {
    fn from_iter<I: IntoIterator<Item = (Aabb, T)>>(items: I) -> Self {
        let mut list = Self::default();
        for (bounds, item) in items {
            list.push(bounds, item);
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_search_finds_what_brute_force_does() {
        let cube = |index: usize| Vec3::new((index * 7 % 11) as f32, (index / 20) as f32, (index % 3) as f32);
        let cubes: Vec<Aabb> = (0..600).map(|index| Aabb::new(cube(index), cube(index) + 0.6)).collect();
        let list: AabbList<usize> = cubes.iter().copied().zip(0..).collect();
        for reach in cubes.iter().map(|bounds| bounds.grown(0.5)) {
            assert!(list.within(reach).copied().eq((0..600).filter(|&index| cubes[index].overlaps(reach))));
        }
    }
}
