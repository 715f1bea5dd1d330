use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use crate::bodies::*;
use crate::doors::*;
use crate::registry::Registry;
use crate::rooms::*;
use crate::status::*;
use crate::values::*;
use crate::world::*;

const YARD: &[u8] = include_bytes!("../../../tests/fixtures/yard.bin");

#[track_caller]
fn get<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> HgStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), HgStatus::Ok, "{}", message());
    unsafe { out.assume_init() }
}

fn list<T>(call: impl Fn(*mut T, usize, Option<&mut MaybeUninit<usize>>) -> HgStatus) -> Vec<T> {
    let mut count = MaybeUninit::uninit();
    assert_eq!(call(null_mut(), 0, Some(&mut count)), HgStatus::BufferTooSmall);
    let mut items = Vec::with_capacity(unsafe { count.assume_init() });
    let filled = get(|count| call(items.as_mut_ptr(), items.capacity(), count));
    unsafe { items.set_len(filled) };
    items
}

fn message() -> String {
    unsafe { CStr::from_ptr(hg_last_error()) }.to_str().unwrap().into()
}

fn yard() -> HgWorldId {
    let world = get(|world| hg_world_create(world));
    assert_eq!(unsafe { hg_world_load_cell(world, YARD.as_ptr(), YARD.len(), None) }, HgStatus::Ok);
    world
}

fn doors(world: HgWorldId) -> Vec<HgDoor> {
    list(|buffer, capacity, count| unsafe { hg_world_doors(world, buffer, capacity, count) })
}

fn body_at(position: HgVec3) -> HgBodyId {
    let def = HgBodyDef { position, ..get(|def| hg_body_default_def(def)) };
    get(|body| hg_body_create(Some(&def), body))
}

#[test]
fn the_header_is_what_the_source_generates() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let header = folder.join("include/housegen.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    assert!(std::fs::read(header).unwrap() == generated, "the header is stale: run `UPDATE_HEADER=1 cargo test`");
}

#[test]
fn a_destroyed_id_stays_stale_when_its_slot_is_used_again() {
    let registry = Registry::new("thing");
    let first = registry.insert(0).ok().unwrap();
    let mut last = first;
    for _ in 0..70_000 {
        assert!(registry.remove(last).is_ok() && registry.remove(last).is_err());
        last = registry.insert(1).ok().unwrap();
        assert!(last != 0 && registry.read(first, |_| Ok(())).is_err() && registry.write(0, |_| Ok(())).is_err());
    }
    assert_eq!((0..70_000).filter(|_| registry.insert(2).is_ok()).count(), 65_534);
}

#[test]
fn misuse_gives_a_status_and_a_message() {
    let world = yard();
    let fails = |status, expected, phrase: &str| {
        assert!(status == expected && message().contains(phrase), "{status:?} {}", message())
    };
    fails(hg_world_create(None), HgStatus::NullPointer, "`world` is null");
    fails(unsafe { hg_world_load_cell(world, null(), 9, None) }, HgStatus::NullPointer, "`bytes`");
    fails(unsafe { hg_world_load_cell(world, YARD.as_ptr(), 99, None) }, HgStatus::BadFile, "cut short");
    fails(unsafe { hg_world_load_cell(world, YARD.as_ptr(), usize::MAX, None) }, HgStatus::BadArgument, "`bytes`");
    fails(unsafe { hg_world_load_ground(world, YARD.as_ptr(), YARD.len(), None) }, HgStatus::BadFile, "another kind");
    fails(hg_world_unload_cell(world, HgCell { i: 500, j: 0 }), HgStatus::BadArgument, "500_0");
    fails(hg_door_open(world, HgDoorId::default()), HgStatus::NotLoaded, "null");
    fails(
        hg_room_get(world, HgRoomId { bits: u32::MAX }, Some(&mut MaybeUninit::uninit())),
        HgStatus::NotLoaded,
        "room",
    );
    fails(unsafe { hg_world_swing_doors(world, 0.1, &HgBodyId::default(), 1) }, HgStatus::StaleId, "body is null");
    let usual = get(|def| hg_body_default_def(def));
    let create = |def: HgBodyDef| hg_body_create(Some(&def), Some(&mut MaybeUninit::uninit()));
    fails(create(HgBodyDef { radius: -1.0, ..usual }), HgStatus::BadArgument, "radius");
    fails(create(HgBodyDef { gravity: f64::NAN, ..usual }), HgStatus::BadArgument, "`gravity`");
    let nowhere = HgVec3 { x: f64::NAN, y: 0.0, z: 0.0 };
    fails(hg_body_teleport(body_at(usual.position), nowhere), HgStatus::BadArgument, "`position`");
    fails(hg_world_set_flat_terrain(world, f64::NAN), HgStatus::BadArgument, "`height`");
    fails(hg_check_version(HG_VERSION + 1), HgStatus::WrongVersion, "version");
    assert_eq!(hg_world_destroy(world), HgStatus::Ok);
    fails(hg_world_set_flat_terrain(world, 0.0), HgStatus::StaleId, "destroyed");
}

#[test]
fn a_panic_becomes_a_status_and_leaves_the_world_usable() {
    let world = yard();
    assert_eq!(guard(|| world.write(|_| panic!("at {}", 7))), HgStatus::Internal);
    assert!(message().contains("at 7") && !doors(world).is_empty());
}

#[test]
fn doors_are_saved_and_restored_into_another_world() {
    let [world, other] = [yard(), yard()];
    let door = doors(world)[0].id;
    assert_eq!([hg_door_lock(world, door, true), hg_door_open(world, door)], [HgStatus::Ok, HgStatus::Locked]);
    let saved = list(|buffer, capacity, count| unsafe { hg_world_save_doors(world, buffer, capacity, count) });
    assert!(!get(|found| hg_door_get(other, door, found)).is_locked);
    assert_eq!(unsafe { hg_world_restore_doors(other, saved.as_ptr(), saved.len()) }, HgStatus::Ok);
    assert!(get(|found| hg_door_get(other, door, found)).is_locked);
}

#[test]
fn a_frame_allocates_nothing() {
    let world = yard();
    let rooms = list(|buffer, capacity, count| unsafe { hg_world_rooms(world, buffer, capacity, count) });
    let body = body_at(rooms[0].stand);
    let frame = |step: usize| {
        assert_eq!(unsafe { hg_world_swing_doors(world, 0.02, &body, 1) }, HgStatus::Ok);
        let [x, z] = [[2.0, 0.3], [-0.3, 2.0], [-2.0, -0.3], [0.3, -2.0]][step / 150 % 4];
        get(|step| hg_body_step(body, world, HgVec3 { x, y: 0.0, z }, 0.02, step))
    };
    assert_eq!(frame(0).room, rooms[0].id);
    let counted = allocation_counter::measure(|| (0..2000).for_each(|step| _ = frame(step)));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn bodies_step_on_many_threads_while_another_loads_the_cell_again() {
    let world = yard();
    let stand = list(|buffer, capacity, count| unsafe { hg_world_rooms(world, buffer, capacity, count) })[0].stand;
    let walk = move || {
        let body = body_at(stand);
        for _ in 0..500 {
            get(|step| hg_body_step(body, world, HgVec3 { x: 1.0, y: 0.0, z: 0.3 }, 0.02, step));
        }
        get(|def| hg_body_get_def(body, def))
    };
    let alone = walk();
    let walkers = [(); 4].map(|()| std::thread::spawn(walk));
    for _ in 0..20 {
        assert_eq!(unsafe { hg_world_load_cell(world, YARD.as_ptr(), YARD.len(), None) }, HgStatus::Ok);
    }
    assert!(alone.position != stand && walkers.into_iter().all(|walker| walker.join().unwrap() == alone));
}
