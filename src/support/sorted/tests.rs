//! Each type against the standard one that it stands in for.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(crate::seeded::config(100))]

    #[test]
    fn the_sort_gives_the_order_of_the_standard_stable_sort(keys in prop::collection::vec(0..12u8, 0..80)) {
        let mut items: Vec<(usize, u8)> = keys.into_iter().enumerate().collect();
        let mut expected = items.clone();
        expected.sort_by_key(|&(_, key)| key);
        items.stable_sort_by_key(|&(_, key)| key);
        prop_assert_eq!(items, expected);
    }

    #[test]
    fn the_map_agrees_with_a_b_tree_as_it_fills_and_empties(steps in prop::collection::vec((0..400u16, 0..4u8), 0..900)) {
        let mut map = SortedMap::new();
        let mut expected = BTreeMap::new();
        for (value, &(key, action)) in steps.iter().enumerate() {
            match action {
                0 => prop_assert_eq!(map.remove(&key), expected.remove(&key)),
                1 => prop_assert_eq!(map.entry(key).or_insert(value), expected.entry(key).or_insert(value)),
                _ => prop_assert_eq!(map.insert(key, value), expected.insert(key, value)),
            }
        }
        map.retain(|key, _| !(100..250).contains(key));
        expected.retain(|key, _| !(100..250).contains(key));
        prop_assert_eq!(format!("{map:?}"), format!("{expected:?}"));
        let json = serde_json::to_vec(&map).unwrap();
        prop_assert_eq!(&json, &serde_json::to_vec(&expected).unwrap());
        prop_assert_eq!(&serde_json::from_slice::<SortedMap<u16, usize>>(&json).unwrap(), &map);
        for key in 0..400 {
            prop_assert_eq!((map.get(&key), map.iter().len()), (expected.get(&key), expected.len()));
            prop_assert_eq!(map.remove(&key), expected.remove(&key));
        }
        prop_assert!(map.is_empty() && map.iter().next().is_none());
    }
}
