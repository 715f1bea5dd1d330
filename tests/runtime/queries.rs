//! The registry, spheres, casts, sight, routes, levels and lights.

use housegen::runtime::{Body, CellId, DVec3, Level, Overlap, Shape, Sight, Struck, View, World};

use super::yard::*;

fn seen<'w>(world: &'w World, view: &View) -> (Vec<&'w str>, bool) {
    let mut sight = Sight::default();
    world.look(view, &mut sight);
    (sight.rooms().iter().map(|&room| key(world, room)).collect(), sight.outdoors())
}

fn looking(eye: [f64; 3], forward: [f64; 3]) -> View {
    View::perspective(eye, forward, [0.0, 1.0, 0.0], 20.0, 1.0)
}

#[test]
fn the_registry_looks_both_ways() {
    let world = yard();
    assert_eq!(
        world.buildings().map(|house| (house.name(), house.rooms().count())).collect::<Vec<_>>(),
        [("inn", 20), ("shed", 2)]
    );
    assert!(world.rooms().all(|room| room.buildings().eq([room.house()])));
    let (room, door) = world.house("inn").unwrap().exits().find(|(_, exit)| !exit.is_window).unwrap();
    assert_eq!((room.key(), door.outward), (HALL, DVec3::Z));
    assert!(door.center.abs_diff_eq(DVec3::new(13.0, 1.275, 16.0), 1e-5));
}

#[test]
fn only_a_house_with_a_cellar_cuts_the_terrain() {
    let world = yard();
    let rings = |name| {
        world
            .house(name)
            .unwrap()
            .terrain_cut()
            .map(|ring| ring.iter().map(|corner| corner.to_array()).collect())
            .collect::<Vec<Vec<_>>>()
    };
    assert_eq!(rings("inn"), [[[10.0, 10.0], [10.0, 16.0], [18.0, 16.0], [18.0, 10.0]]]);
    assert!(rings("shed").is_empty());
}

#[test]
fn a_sphere_is_outside_crossing_or_inside_a_room() {
    let world = yard();
    let hall = world.room_at([13.0, 1.0, 15.0]).unwrap();
    let at = |x, z| hall.overlap([x, 1.5, z], 0.5);
    assert_eq!(
        [at(13.0, 15.4), at(13.0, 15.6), at(13.0, 16.4), at(13.0, 16.6)],
        [Overlap::Inside, Overlap::Crossing, Overlap::Crossing, Overlap::Outside]
    );
    assert_eq!([at(16.3, 16.3), at(16.4, 16.4)], [Overlap::Crossing, Overlap::Outside], "off a corner");
}

#[test]
fn a_ray_stops_at_walls_shut_doors_and_the_terrain_but_not_over_a_cellar() {
    let shut = yard();
    let open = open_yard();
    let at_the_door = [13.0, 1.0, 20.0];
    assert_eq!(shut.cast_ray(at_the_door, [0.0, 0.0, -7.0], 50.0).unwrap().struck, Struck::Door(street_door(&shut)));
    assert!(
        matches!(open.cast_ray(at_the_door, DVec3::NEG_Z, 50.0).unwrap().struck, Struck::Solid { house, .. } if house.name() == "inn")
    );
    assert_eq!(shut.cast_ray(at_the_door, DVec3::NEG_Z, 4.0), None);
    let ground = shut.cast_ray(at_the_door, [0.0, -1.0, 1.0], f64::INFINITY).unwrap();
    assert!(ground.struck == Struck::Terrain && ground.point.abs_diff_eq(DVec3::new(13.0, 0.0, 21.0), 1e-5));
    assert_near(shut.cast_sphere(at_the_door, DVec3::NEG_Y, 5.0, 0.25).unwrap().distance, 0.75);
    // This ray goes down the stairwell, past the terrain's height, onto the cellar's flight.
    assert_near(shut.cast_ray([13.0, 1.0, 13.0], DVec3::NEG_Y, 9.0).unwrap().point.y, -1.3);
    assert_eq!(
        [shut.cast_ray(at_the_door, DVec3::ZERO, 1.0), shut.cast_ray([f64::NAN; 3], DVec3::X, 1.0)],
        [None, None]
    );

    let mut hilly = yard();
    hilly.set_terrain(|x, _| (x - 30.0).max(0.0));
    let hill = hilly.cast_ray([20.0, 5.0, 40.0], DVec3::X, 100.0).unwrap();
    assert_near(hill.distance, 15.0);
    assert!(hill.normal.abs_diff_eq(DVec3::new(-1.0, 1.0, 0.0).normalize(), 1e-6));
}

#[test]
fn sight_stops_at_shut_doors_and_narrows_at_each_portal() {
    let shut = yard();
    let open = open_yard();
    let at_the_top_door = looking([13.0, 7.5, 15.0], [1.0, 0.0, 0.0]);
    assert_eq!(seen(&shut, &at_the_top_door), (vec!["inn/room/2/0,1"], false));
    assert_eq!(seen(&open, &at_the_top_door), (vec!["inn/room/2/0,1", "inn/room/2/3,2"], false));
    assert_eq!(seen(&open, &looking([13.0, 1.5, 30.0], [0.0, 0.0, 1.0])), (vec![], true));
}

#[test]
fn sight_passes_through_windows_both_ways_and_into_the_next_house() {
    let world = yard();
    let at_a_window = looking([15.0, 1.8, 18.0], [0.0, 0.0, -1.0]);
    assert!(seen(&world, &at_a_window).0.contains(&HALL));
    assert_eq!(seen(&world, &at_a_window.within(1.0)), (vec![], true));
    let (rooms, outdoors) = seen(&world, &looking([17.0, 1.8, 13.0], [1.0, 0.0, 0.0]));
    assert!(outdoors && rooms.contains(&"shed/room/0/0,0"), "{rooms:?}");
}

#[test]
fn a_visible_set_has_every_neighbour_and_leaves_out_what_cannot_be_seen() {
    let world = yard();
    for room in world.rooms() {
        assert!(
            room.portals()
                .filter_map(|portal| world.room(portal.to))
                .all(|next| room.visible().any(|seen| seen == next))
        );
    }
    let far_cellar = world.room_at([11.0, -2.0, 11.0]).unwrap();
    assert!(!far_cellar.sees_outdoors() && far_cellar.visible().all(|room| room.storey() == -1));
}

#[test]
fn a_route_lists_the_rooms_and_doors_from_one_house_to_another() {
    let world = yard();
    let route = world.route([17.0, 0.2, 15.0], [60.0, 0.2, 13.5], Shape::default()).unwrap();
    let rooms: Vec<_> = route.legs.iter().map(|leg| key(&world, leg.portal.to)).collect();
    assert_eq!(rooms, [HALL, "outdoors", "shed/room/0/2,0", "shed/room/0/0,0"]);
    assert_eq!(
        route.doors().map(|door| world.door(door).unwrap().key()).collect::<Vec<_>>(),
        [STREET_DOOR, "shed/door/0/3,0,south"]
    );
    assert_eq!(world.route([0.0; 3], [1.0; 3], Shape::default()).unwrap().waypoints, [DVec3::ONE]);
}

#[test]
fn levels_and_doors_show_by_distance_and_a_cell_stays_near_beside_its_houses() {
    let world = yard();
    let level = |x| world.level(CellId { i: 0, j: 0 }, [32.0 + x, 2.0, 32.0]);
    assert_eq!(
        [64.0, 65.0, 180.0, 181.0, 321.0].map(level),
        [Level::Lod0, Level::Lod1, Level::Lod1, Level::Lod2, Level::Far]
    );
    assert_eq!(world.level(CellId { i: 3, j: 0 }, [0.0; 3]), Level::Lod2);
    let shown = |z| world.doors_shown([13.0, 2.0, z]).map(|door| door.is_street()).collect::<Vec<_>>();
    assert_eq!(
        [shown(20.0), shown(50.0), shown(70.0), shown(99.0)],
        [vec![true, false, false, false, true], vec![true, true], vec![true], vec![]]
    );
}

#[test]
fn the_hour_alone_decides_what_is_lit() {
    let world = yard();
    let lit = |hour| (world.lit_lamps(hour).count(), world.lit_panes(hour).count());
    let (lamps, panes) = lit(23.0);
    assert_eq!(lamps, 22 + 2, "a sconce a room and a lantern a door");
    assert!(panes > 5 && world.lit_panes(23.0).all(|pane| pane.draw < 0.6));
    assert_eq!([18.0, 5.9, -1.0, 47.0].map(lit), [(lamps, panes); 4]);
    assert_eq!([6.0, 12.0, 17.9, f64::NAN].map(lit), [(0, 0); 4]);
}

#[test]
fn a_route_leads_from_any_clear_spot_round_stairs_and_houses() {
    let mut world = open_yard();
    let spots = (0..4 * 23 * 17).step_by(3).map(|i| {
        DVec3::new(10.55 + f64::from(i / 4 % 23) * 0.31, f64::from(i % 4) * 3.0 - 2.8, 10.55 + f64::from(i / 92) * 0.3)
    });
    let settle = |spot: DVec3| {
        let mut larger = Body::new(spot).with_shape(Shape::new(0.34, 1.9, 0.35));
        larger.step(&world, [0.0; 3], 0.1);
        (larger.position().distance(spot) < 0.005 && !is_in_a_solid(&solids(&world), &larger)).then(|| Body::new(spot))
    };
    let on_flights = [-1.3, 1.7, 4.7].map(|y| standing(&world, [13.0, y + 0.15, 13.0]));
    let bodies: Vec<Body> = spots.filter_map(settle).chain(on_flights).collect();
    assert!(bodies.len() > 200, "{}", bodies.len());
    let behind_the_inn = DVec3::new(13.0, 0.0, 5.0);
    for body in bodies {
        bump_along(&mut world, body, behind_the_inn);
        bump_along(&mut world, Body::new(behind_the_inn), body.position());
    }
    bump_along(&mut world, Body::new([0.0, 0.0, 13.0]), DVec3::new(80.0, 0.0, 15.0));
    assert!(world.route([f64::NAN; 3], behind_the_inn, Shape::default()).is_none());
}

#[test]
fn a_cast_asks_the_terrain_nothing_indoors_and_little_in_the_sky() {
    static ASKED: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    let mut world = yard();
    let order = std::sync::atomic::Ordering::Relaxed;
    world.set_terrain(move |_, _| ASKED.fetch_add(1, order) as f64 * 0.0);
    let hit = world.cast_ray([12.0, 4.0, 11.0], [-1.0, -0.1, 0.0], 50.0).unwrap();
    assert_eq!(ASKED.load(order), 0);
    assert!(world.cast_ray(hit.point, hit.normal, 50.0).is_some_and(|next| next.distance > 1.0));
    assert!(world.cast_ray([0.0, 1.0, 0.0], [0.0, 1.0, 0.1], f64::INFINITY).is_none() && ASKED.load(order) < 2000);
}
