//! The rooms that the `dwelling` layout makes, and the ways between them.

use housegen::internal::testing::input::plan::RoomKind::*;
use housegen::internal::testing::input::plan::{Plan, RoomKind};
use housegen::internal::testing::stages::layout::MIN_ROOM_AREA;
use housegen::internal::testing::stages::layout::{Boundary, Layout, Room, RoomIndex, Scale, arrange};
use housegen::internal::testing::support::grid::{Edge, Square, StairSize};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::plans;

const SCALE: Scale =
    Scale { square: 2.0, stair_run: 3, turning_stair: StairSize::straight(2), spiral_stair: StairSize::straight(2) };

struct House {
    plan: Plan,
    layout: Layout,
}

impl House {
    fn on(mut plan: Value, scale: Scale) -> Option<Self> {
        plan["layout"] = "dwelling".into();
        let plan =
            housegen::internal::testing::input::plan::parse("test.json", plan.to_string().as_bytes(), &mut Vec::new())
                .houses
                .pop()?;
        Some(Self {
            layout: arrange(
                housegen::internal::testing::stages::layout::LayoutInput::new(&plan, &Default::default(), scale),
                &mut Vec::new(),
            )?,
            plan,
        })
    }

    fn of(plan: Value) -> Self {
        Self::on(plan, SCALE).unwrap()
    }

    fn rooms(&self, kind: RoomKind) -> impl Iterator<Item = &Room> {
        self.layout.rooms.iter().filter(move |room| room.kind == kind)
    }

    fn edges<'a>(&'a self, room: &'a Room) -> impl Iterator<Item = (Edge, Boundary)> {
        let edges = room.squares.iter().flat_map(|square| square.edges());
        edges.filter_map(|edge| Some((edge, self.layout.floors[&room.storey].boundary(edge)?)))
    }

    /// For each room, the fewest ways and flights that lead to it from the main entrance, without passing through a
    /// room that `is_barred`.
    fn depths(&self, is_barred: impl Fn(&Room) -> bool) -> Vec<Option<usize>> {
        let layout = &self.layout;
        let mut depths = vec![None; layout.rooms.len()];
        let mut queue =
            std::collections::VecDeque::from([(layout.room_at(0, layout.street_doors[0].square).unwrap(), 0)]);
        while let Some((RoomIndex(index), depth)) = queue.pop_front() {
            let room = &layout.rooms[index];
            if *depths[index].get_or_insert(depth) != depth || is_barred(room) {
                continue;
            }
            let ways = self
                .edges(room)
                .filter(|(_, boundary)| boundary.is_way())
                .map(|(edge, _)| (room.storey, edge.beyond()));
            let flights = layout.stairs.iter().filter(|stair| room.squares.contains(&stair.foot)).flat_map(|stair| {
                [room.storey - 1, room.storey + 1]
                    .into_iter()
                    .filter(|&storey| stair.serves(storey))
                    .map(|storey| (storey, stair.foot))
            });
            let next = ways.chain(flights).filter_map(|(storey, square)| layout.room_at(storey, square));
            queue.extend(next.filter(|index| depths[index.0].is_none()).map(|index| (index, depth + 1)));
        }
        depths
    }

    /// The number of ways beyond those of a spanning tree on each storey.
    fn loops(&self) -> usize {
        let is_inner = |room: &Room, edge: Edge| self.layout.room_at(room.storey, edge.beyond()).is_some();
        let ways =
            |room| self.edges(room).filter(|&(edge, boundary)| boundary.is_way() && is_inner(room, edge)).count();
        self.layout.rooms.iter().map(ways).sum::<usize>() / 2 + self.layout.floors.len() - self.layout.rooms.len()
    }
}

fn plain(seed: u32, size: [i32; 2], storeys: i32) -> Value {
    json!({ "seed": seed, "wings": [{ "size": size, "storeys": storeys }] })
}

#[test]
fn a_large_shop_of_one_storey_is_lived_in_too() {
    for seed in 0..8 {
        let mut plan = plain(seed, [6, 5], 1);
        plan["use"] = "shop".into();
        let house = House::of(plan);
        assert!(
            [Shop, Living, Kitchen, Bedroom].iter().all(|&kind| house.rooms(kind).next().is_some()),
            "\n{}",
            house.layout
        );
    }
}

#[test]
fn a_family_house_has_each_kind_of_room_in_a_fitting_size() {
    for (seed, size) in (0..24).zip([[4, 4], [5, 4], [4, 5], [6, 4]].into_iter().cycle()) {
        let house = House::of(plain(seed, size, 2));
        for (kind, storey) in [(Hall, 0), (Living, 0), (Kitchen, 0), (Store, 0), (Landing, 1), (Bedroom, 1)] {
            assert!(house.rooms(kind).any(|room| room.storey == storey), "no {kind}\n{}", house.layout);
        }
        let most = |kind| house.rooms(kind).map(|room| room.squares.len()).max().unwrap();
        assert!(most(Living) >= 4 && most(Bedroom) <= 6 && most(Store) <= most(Living), "\n{}", house.layout);
    }
}

#[test]
fn the_street_door_of_a_business_opens_on_it() {
    for (seed, (word, kind)) in (0..18).zip([("shop", Shop), ("workshop", Workshop), ("inn", Inn)].into_iter().cycle())
    {
        let mut plan = plain(seed, [4 + seed as i32 % 4, 4], 1 + seed as i32 % 2);
        plan["use"] = word.into();
        let House { layout, .. } = House::of(plan);
        let room = &layout.rooms[layout.room_at(0, layout.street_doors[0].square).unwrap().0];
        assert!(room.kind == kind && room.squares.len() >= 6, "\n{layout}");
    }
}

#[test]
fn large_houses_get_corridors_and_some_get_loops_and_small_ones_neither() {
    let count = |size| {
        let houses: Vec<House> = (0..20).map(|seed| House::of(plain(seed, size, 2))).collect();
        let having = |has: fn(&House) -> bool| houses.iter().filter(|house| has(house)).count();
        [having(|house| house.rooms(Corridor).next().is_some()), having(|house| house.loops() > 0)]
    };
    assert_eq!(count([4, 3]), [0, 0]);
    assert!(matches!(count([7, 5]), [20, 3..=17]), "{:?}", count([7, 5]));
}

#[test]
fn a_drawn_bedroom_is_kept_and_is_not_walked_through() {
    let mut plan = plain(1, [6, 2], 1);
    plan["floors"] = json!({ "rooms": ["..bb..", "......"], "kinds": { "b": "bedroom" } });
    let house = House::of(plan);
    assert!(house.rooms(Bedroom).any(|room| *room.squares == [Square::new(2, 0), Square::new(3, 0)]));
    assert!(house.depths(|room| room.kind == Bedroom).iter().all(Option::is_some), "\n{}", house.layout);
}

proptest! {
    #![proptest_config(crate::common::seeded::config(400))]

    #[test]
    fn the_rules_of_a_home_hold_on_any_grid(
        plan in plans::dwelling(),
        square in prop::sample::select(vec![1.5f32, 2.0, 2.0, 3.0]),
    ) {
        let house = House::on(plan, Scale { square, ..SCALE }).ok_or_else(|| TestCaseError::reject("no room"))?;
        let House { plan, layout } = &house;
        prop_assert_eq!(layout.validate(&plan.massing), Ok(()));
        let avoiding_bedrooms = house.depths(|room| room.kind == Bedroom);
        prop_assert!(avoiding_bedrooms.iter().all(Option::is_some), "through a bedroom\n{layout}");

        let depths = house.depths(|_| false);
        let least_depth = |kinds: &[RoomKind]| {
            let rooms = layout.rooms.iter().zip(&depths).filter(|(room, _)| kinds.contains(&room.kind));
            rooms.filter_map(|(_, depth)| *depth).min()
        };
        let public = least_depth(&[Living, Shop, Workshop, Inn]);
        let max_depth = least_depth(&[Bedroom]).or(public).map(|depth| depth + 1);
        prop_assert!(public.is_some(), "\n{layout}");
        prop_assert!(least_depth(&[Living, Kitchen, Shop, Workshop, Inn]) <= max_depth, "\n{layout}");
        for room in house.rooms(Bedroom) {
            prop_assert_eq!(room.storey > 0, plan.massing.tallest() > 1, "\n{}", layout);
            prop_assert!(room.squares.len() as f32 * square * square >= MIN_ROOM_AREA);
        }
        for room in house.rooms(Bedroom).chain(house.rooms(Living)) {
            let could_be_window = |(edge, boundary): (Edge, Boundary)| {
                boundary == Boundary::Wall
                    && !plan.massing.has(0, edge.beyond())
                    && layout.stair_at(room.storey, edge.square).is_none()
            };
            let has_window = house.edges(room).any(|(_, boundary)| boundary == Boundary::Window);
            let may_be_dark = room.kind == Living && !house.edges(room).any(could_be_window);
            prop_assert!(has_window || may_be_dark, "{}\n{layout}", room.anchor);
        }
    }
}
