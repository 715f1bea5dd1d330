/*
 * housegen's runtime: rooms, portals, bodies and doors, for a baked town. docs/c.md is the manual.
 * This file is generated from engines/c/src. Do not edit it.
 *
 * Errors   Each function returns an HgStatus. If that is not HG_STATUS_OK, hg_last_error() says why, and the function's
 *          results are not to be used.
 * Pointers A pointer must be null, or valid for its type and its length. The library keeps none.
 * Ids      Ids are passed by value, and one that is all zeros is null. The id of a destroyed object is never reused.
 * Lists    A function that lists things takes a buffer, its capacity and a pointer to a count. If the buffer is too small,
 *          it returns HG_STATUS_BUFFER_TOO_SMALL and still sets the count. The buffer may be null if its capacity is 0.
 * Strings  An HgString is UTF-8 with no terminator. One that the library gives is valid until its cell or tile is
 *          unloaded or loaded again, or its world is destroyed.
 * Threads  Any function may be called from any thread. Queries and steps run side by side. A function that changes a
 *          world says so: it waits for the calls that are under way in that world, and holds up those that follow.
 * Units    Metres and seconds, in a right-handed world with +Y up.
 */

#ifndef HOUSEGEN_H
#define HOUSEGEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The version of this interface. It changes whenever a program must be compiled again.
 */
#define HG_VERSION 1

/**
 * The outcome of a call.
 */
enum HgStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    HG_STATUS_OK = 0,
    /**
     * A pointer that is needed is null.
     */
    HG_STATUS_NULL_POINTER = 1,
    /**
     * The id of a world, a body or a sight is null, or its object has been destroyed.
     */
    HG_STATUS_STALE_ID = 2,
    /**
     * An argument is out of its range.
     */
    HG_STATUS_BAD_ARGUMENT = 3,
    /**
     * The bytes are damaged, of another kind of file, or of a later format.
     */
    HG_STATUS_BAD_FILE = 4,
    /**
     * No loaded cell has that room, door or house.
     */
    HG_STATUS_NOT_LOADED = 5,
    /**
     * The door is locked.
     */
    HG_STATUS_LOCKED = 6,
    /**
     * There is no path between the two points.
     */
    HG_STATUS_NO_PATH = 7,
    /**
     * The buffer cannot hold the list. The count says how long that is.
     */
    HG_STATUS_BUFFER_TOO_SMALL = 8,
    /**
     * There are 65,536 objects of this kind already.
     */
    HG_STATUS_TOO_MANY = 9,
    /**
     * The library was built from another version of this header.
     */
    HG_STATUS_WRONG_VERSION = 10,
    /**
     * The library has a bug, which the message describes.
     */
    HG_STATUS_INTERNAL = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HgStatus HgStatus;
#else
typedef uint32_t HgStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * What a ray or a sphere hit.
 */
enum HgStruck
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    HG_STRUCK_NOTHING,
    /**
     * The terrain, or the surface of a ground tile.
     */
    HG_STRUCK_TERRAIN,
    /**
     * A part of a house, or its furniture. Windows are solid.
     */
    HG_STRUCK_HOUSE,
    /**
     * The leaf of a door that is not fully open.
     */
    HG_STRUCK_DOOR,
    /**
     * Something that stands on a ground tile.
     */
    HG_STRUCK_PROP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HgStruck HgStruck;
#else
typedef uint32_t HgStruck;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * The phase of a door's swing. Play a door's sounds when it changes.
 */
enum HgSwing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    HG_SWING_SHUT,
    HG_SWING_OPENING,
    HG_SWING_OPEN,
    HG_SWING_SHUTTING,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HgSwing HgSwing;
#else
typedef uint32_t HgSwing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * What a gameplay point is for.
 */
enum HgSpotKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    HG_SPOT_KIND_SPAWN,
    HG_SPOT_KIND_LOOT,
    HG_SPOT_KIND_BED,
    HG_SPOT_KIND_SEAT,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HgSpotKind HgSpotKind;
#else
typedef uint32_t HgSpotKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/**
 * A position or a direction.
 */
typedef struct HgVec3 {
    double x;
    double y;
    double z;
} HgVec3;

/**
 * A cell or a ground tile. The one in the folder `i_j` has its least corner at x = 64 i, z = 64 j. Each index is from -128 to 127.
 */
typedef struct HgCell {
    int32_t i;
    int32_t j;
} HgCell;

/**
 * All that makes a body. Keep it in a saved game, and pass it to hg_body_create() to go on from there. Only a body
 * that is squeezing through an opening loses anything: it starts at its full size, and squeezes again.
 */
typedef struct HgBodyDef {
    /**
     * The position of the feet.
     */
    struct HgVec3 position;
    double radius;
    double height;
    /**
     * The height of the highest ledge that the body walks up.
     */
    double step_height;
    /**
     * The downward acceleration.
     */
    double gravity;
    /**
     * The upward speed.
     */
    double vertical_speed;
    /**
     * The height of the point that the body stands on, if `is_on_ground`.
     */
    double ground_height;
    /**
     * The cell of the house that the body is in or on, if `has_anchor`. The body waits while that cell is not loaded.
     */
    struct HgCell anchor;
    bool has_anchor;
    bool is_on_ground;
    /**
     * Whether the body ducks and squeezes through openings that it is too large for.
     */
    bool is_exempt_from_gates;
    /**
     * Whether the body backs out of the way of a door that opens toward it.
     */
    bool gives_way_to_doors;
} HgBodyDef;

/**
 * A body: an upright capsule that slides along walls, climbs steps, falls and jumps. Bodies do not collide with each other.
 */
typedef struct HgBodyId {
    uint32_t bits;
} HgBodyId;

/**
 * A world: the loaded cells and ground tiles, the state of every door, and the terrain.
 */
typedef struct HgWorldId {
    uint32_t bits;
} HgWorldId;

/**
 * UTF-8 text of `length` bytes, with no terminator. Print it with `"%.*s"`.
 */
typedef struct HgString {
    const char *data;
    size_t length;
} HgString;

/**
 * A room. It is null outdoors. It can change when the town is baked again, so save the room's key instead.
 */
typedef struct HgRoomId {
    uint32_t bits;
} HgRoomId;

/**
 * A door. It is null if `cell` is 0. It stays valid when the door's cell is unloaded, and when the town is baked again.
 */
typedef struct HgDoorId {
    uint32_t cell;
    uint32_t hash_low;
    uint32_t hash_high;
} HgDoorId;

/**
 * What happened in one step.
 */
typedef struct HgStep {
    /**
     * The position of the feet.
     */
    struct HgVec3 position;
    /**
     * The normal of what the body stands on. It is zero in the air.
     */
    struct HgVec3 ground_normal;
    /**
     * What the body stands on is made of. It is empty on the terrain and in the air.
     */
    struct HgString surface;
    /**
     * The room that the body is in.
     */
    struct HgRoomId room;
    /**
     * A door that the body bumped into or gave way to, or null.
     */
    struct HgDoorId door;
    bool is_on_ground;
    /**
     * Whether the body has entered or left a room.
     */
    bool has_changed_room;
    /**
     * Whether the body was stopped by an opening that it is too large for.
     */
    bool is_too_large;
    /**
     * Whether the body stayed still because its house is not loaded.
     */
    bool is_waiting;
} HgStep;

/**
 * The first thing that a ray or a sphere hit.
 */
typedef struct HgHit {
    /**
     * How far the ray, or the sphere's centre, travelled.
     */
    double distance;
    struct HgVec3 point;
    struct HgVec3 normal;
    /**
     * What a house or a prop is made of there.
     */
    struct HgString surface;
    /**
     * The name of the house, if it or one of its doors was hit.
     */
    struct HgString house;
    /**
     * The door, if one was hit.
     */
    struct HgDoorId door;
    HgStruck struck;
} HgHit;

/**
 * A rotation, as a unit quaternion.
 */
typedef struct HgQuat {
    double x;
    double y;
    double z;
    double w;
} HgQuat;

/**
 * A door as it is now. Its leaf is the part that swings.
 */
typedef struct HgDoor {
    /**
     * The bottom of the hinge.
     */
    struct HgVec3 hinge;
    /**
     * The leaf's rotation in the world. Give it to the door's node.
     */
    struct HgQuat rotation;
    /**
     * The name of the door, and of its node in `lod0.glb`.
     */
    struct HgString key;
    struct HgDoorId id;
    HgSwing swing;
    /**
     * From 0 for shut to 1 for fully open.
     */
    float openness;
    /**
     * Whether the door leads outdoors.
     */
    bool is_street;
    bool is_locked;
    /**
     * Whether a body is in the leaf's way.
     */
    bool is_blocked;
} HgDoor;

/**
 * A house of a loaded cell.
 */
typedef struct HgHouse {
    /**
     * A point on the ground outside the first door.
     */
    struct HgVec3 entrance;
    /**
     * The name that the house has in its plan.
     */
    struct HgString name;
    struct HgCell cell;
} HgHouse;

/**
 * A box along the world's axes.
 */
typedef struct HgBounds {
    struct HgVec3 min;
    struct HgVec3 max;
} HgBounds;

/**
 * A room of a loaded cell.
 */
typedef struct HgRoom {
    /**
     * A clear point on the floor.
     */
    struct HgVec3 stand;
    struct HgBounds bounds;
    /**
     * The room's name, which stays the same when the town is baked again.
     */
    struct HgString key;
    /**
     * What the room is for, such as "kitchen".
     */
    struct HgString kind;
    /**
     * The name of its house.
     */
    struct HgString house;
    struct HgRoomId id;
    /**
     * The ground floor is 0, and the cellar is -1.
     */
    int32_t storey;
    /**
     * Whether the room is a porch, a balcony or a terrace.
     */
    bool is_open;
} HgRoom;

/**
 * A gameplay point, such as a seat or a place to spawn.
 */
typedef struct HgSpot {
    /**
     * A point on the seat, the mattress, the lid or the floor.
     */
    struct HgVec3 position;
    /**
     * The level direction that the furniture faces.
     */
    struct HgVec3 facing;
    /**
     * The nearest point that a body can walk to.
     */
    struct HgVec3 stand;
    /**
     * The point's name, which stays the same when the town is baked again.
     */
    struct HgString key;
    struct HgRoomId room;
    HgSpotKind kind;
} HgSpot;

/**
 * The baked light at a point, as a mean over all directions.
 */
typedef struct HgLight {
    /**
     * What to multiply the ambient light by: 0 in a cellar, and 1 on open ground.
     */
    float sky;
    /**
     * The light of the lamps while they are lit, in linear RGB.
     */
    float lamps[3];
} HgLight;

/**
 * A lamp that is lit.
 */
typedef struct HgLamp {
    struct HgVec3 position;
    /**
     * The lamp's name, which stays the same when the town is baked again.
     */
    struct HgString key;
    /**
     * The colour, in linear RGB.
     */
    float color[3];
    struct HgRoomId room;
} HgLamp;

/**
 * What an hour of the day is like.
 */
typedef struct HgDaylight {
    /**
     * How high the sun stands: 0 all night, and 1 at noon.
     */
    double sun_height;
    /**
     * Whether the lamps and the panes are lit, which they are from 18:00 to 6:00.
     */
    bool is_night;
} HgDaylight;

/**
 * An opening in a room: a doorway, a passage, a stair well, a window or an open side.
 */
typedef struct HgPortal {
    struct HgVec3 center;
    /**
     * The unit normal, which points out of the room.
     */
    struct HgVec3 outward;
    double width;
    double height;
    /**
     * The room on the other side.
     */
    struct HgRoomId to;
    /**
     * The door that closes the opening, or null.
     */
    struct HgDoorId door;
    bool is_window;
    /**
     * Whether the opening is meant to be walked through.
     */
    bool is_way;
} HgPortal;

/**
 * A sight: what one camera can see. Keep one for each camera, since it reuses its memory from frame to frame.
 */
typedef struct HgSightId {
    uint32_t bits;
} HgSightId;

/**
 * A perspective camera.
 */
typedef struct HgView {
    struct HgVec3 eye;
    struct HgVec3 forward;
    struct HgVec3 up;
    /**
     * The vertical angle, in degrees. If it is 0, the view sees in every direction.
     */
    double field_of_view;
    /**
     * The picture's width divided by its height.
     */
    double aspect;
} HgView;

/**
 * A range of triangles to draw, in the mesh of the node `rooms` in a cell's `lod0.glb`.
 */
typedef struct HgDraw {
    struct HgCell cell;
    /**
     * The index of the glTF primitive in that mesh.
     */
    uint32_t primitive;
    uint32_t first_index;
    uint32_t index_count;
} HgDraw;

/**
 * The draw distances, as `world.json` has them.
 */
typedef struct HgDistances {
    /**
     * Where `lod0`, `lod1` and `lod2` end.
     */
    float levels[3];
    float street_doors;
    float inner_doors;
    float rooms;
    float shadows;
} HgDistances;

/**
 * A cell or a tile, and what a loader has of it now.
 *
 * The levels are 0 for `lod0.glb`, 1 for `lod1.glb`, 2 for `lod2.glb` and 3 for `far.glb`. A tile shows `lod1.glb` at level 2.
 */
typedef struct HgStreamState {
    /**
     * Its `bounds` in `world.json`.
     */
    struct HgBounds bounds;
    struct HgCell cell;
    /**
     * The level that is shown, or -1 for none.
     */
    int32_t shown_level;
    /**
     * Has the bit `1 << level` for each level that is in memory.
     */
    uint32_t loaded_levels;
    bool is_casting_shadows;
} HgStreamState;

/**
 * What a loader should do with a cell or a tile. No answer flickers while the eye sways on a boundary.
 */
typedef struct HgStreamAdvice {
    /**
     * The horizontal distance to its bounds. Load the nearest first.
     */
    double distance;
    /**
     * The level to show.
     */
    int32_t level;
    /**
     * Has the bit `1 << level` for each level that should be in memory.
     */
    uint32_t wanted_levels;
    /**
     * Whether its `rooms.bin` or its `ground.bin` should be loaded.
     */
    bool wants_rooms;
    bool casts_shadows;
    /**
     * Whether a body at the point must not step until the cell's `rooms.bin` is loaded.
     */
    bool holds_body;
} HgStreamAdvice;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Gives the definition of the usual body, at the origin: 0.3 m in radius and 1.8 m high.
 */
HgStatus hg_body_default_def(struct HgBodyDef *def);

/**
 * Makes a body. Its first step finds its room, and moves it out of anything that it overlaps.
 *
 * The radius may be from 0.01 to 100, the height from twice the radius to 200, and the step height from 0 to 100.
 */
HgStatus hg_body_create(const struct HgBodyDef *def, struct HgBodyId *body);

/**
 * Destroys a body.
 */
HgStatus hg_body_destroy(struct HgBodyId body);

/**
 * Gives a body as it is now.
 */
HgStatus hg_body_get_def(struct HgBodyId body, struct HgBodyDef *def);

/**
 * Puts a body's feet at a point, and brings it to rest.
 */
HgStatus hg_body_teleport(struct HgBodyId body, struct HgVec3 position);

/**
 * Makes a body leave the ground at an upward speed. Nothing happens if it is in the air.
 */
HgStatus hg_body_jump(struct HgBodyId body, double speed);

/**
 * Moves a body at the horizontal part of `velocity` for `seconds`, under gravity.
 *
 * A step allocates no memory, and gives the same bits on every machine. Many bodies may step at once.
 */
HgStatus hg_body_step(struct HgBodyId body,
                      struct HgWorldId world,
                      struct HgVec3 velocity,
                      double seconds,
                      struct HgStep *step);

/**
 * Finds the first thing along a ray, within `reach`. The direction need not be of unit length.
 */
HgStatus hg_world_cast_ray(struct HgWorldId world,
                           struct HgVec3 from,
                           struct HgVec3 direction,
                           double reach,
                           struct HgHit *hit);

/**
 * Finds the first thing that a moving sphere touches, within `reach`. Use it to keep a camera out of the walls.
 */
HgStatus hg_world_cast_sphere(struct HgWorldId world,
                              struct HgVec3 from,
                              struct HgVec3 direction,
                              double reach,
                              double radius,
                              struct HgHit *hit);

/**
 * Gives a door as it is now.
 */
HgStatus hg_door_get(struct HgWorldId world, struct HgDoorId door, struct HgDoor *found);

/**
 * Finds a loaded door by its key.
 */
HgStatus hg_door_find(struct HgWorldId world, struct HgString key, struct HgDoor *found);

/**
 * Gives the door that a player faces within `reach` of the eye, or a null id. It is never one behind a wall.
 */
HgStatus hg_door_in_reach(struct HgWorldId world,
                          struct HgVec3 eye,
                          struct HgVec3 forward,
                          double reach,
                          struct HgDoorId *door);

/**
 * Orders a door to open. It fails if the door is locked. This changes the world.
 */
HgStatus hg_door_open(struct HgWorldId world, struct HgDoorId door);

/**
 * Orders a door to shut. This changes the world.
 */
HgStatus hg_door_close(struct HgWorldId world, struct HgDoorId door);

/**
 * Locks or unlocks a door. Locking an open door does not shut it. This changes the world.
 */
HgStatus hg_door_lock(struct HgWorldId world, struct HgDoorId door, bool is_locked);

/**
 * Lists every loaded door.
 */
HgStatus hg_world_doors(struct HgWorldId world, struct HgDoor *buffer, size_t capacity, size_t *count);

/**
 * Lists the doors whose leaves should be drawn for an eye.
 */
HgStatus hg_world_doors_shown(struct HgWorldId world,
                              struct HgVec3 eye,
                              struct HgDoor *buffer,
                              size_t capacity,
                              size_t *count);

/**
 * Advances every moving door by `seconds`. Call it once a frame. A leaf waits for any of the `bodies` that is in its way.
 * This changes the world.
 */
HgStatus hg_world_swing_doors(struct HgWorldId world,
                              double seconds,
                              const struct HgBodyId *bodies,
                              size_t count);

/**
 * Lists the bytes of the doors' state, for a saved game. They cover the cells that are no longer loaded too.
 */
HgStatus hg_world_save_doors(struct HgWorldId world, uint8_t *buffer, size_t capacity, size_t *count);

/**
 * Puts every door back as it was saved. Cells may be loaded before or after, and may have been baked again. This changes the world.
 */
HgStatus hg_world_restore_doors(struct HgWorldId world,
                                const uint8_t *bytes,
                                size_t length);

/**
 * Lists every loaded house.
 */
HgStatus hg_world_houses(struct HgWorldId world, struct HgHouse *buffer, size_t capacity, size_t *count);

/**
 * Finds a loaded house by its name.
 */
HgStatus hg_house_find(struct HgWorldId world, struct HgString name, struct HgHouse *found);

/**
 * Lists the rooms of the house that has this name.
 */
HgStatus hg_house_rooms(struct HgWorldId world,
                        struct HgString name,
                        struct HgRoom *buffer,
                        size_t capacity,
                        size_t *count);

/**
 * Lists the gameplay points of the loaded cells and tiles.
 */
HgStatus hg_world_spots(struct HgWorldId world, struct HgSpot *buffer, size_t capacity, size_t *count);

/**
 * Gives the baked light at a point. For a character, ask at the height of the chest.
 */
HgStatus hg_world_light_at(struct HgWorldId world, struct HgVec3 point, struct HgLight *light);

/**
 * Lists the loaded lamps that are lit at an hour of the day.
 */
HgStatus hg_world_lit_lamps(struct HgWorldId world, double hour, struct HgLamp *buffer, size_t capacity, size_t *count);

/**
 * Says what an hour of the day is like. Hours over 24 and under 0 wrap round.
 */
HgStatus hg_daylight(double hour, struct HgDaylight *found);

/**
 * Lists the waypoints of a path between two points, on the navigation meshes that are loaded. It leads through the doors
 * that are not locked, so open any that a step bumps into.
 */
HgStatus hg_world_find_path(struct HgWorldId world,
                            struct HgVec3 from,
                            struct HgVec3 to,
                            struct HgVec3 *buffer,
                            size_t capacity,
                            size_t *count);

/**
 * Gives the room that a point is in, or a null id outdoors.
 */
HgStatus hg_room_at(struct HgWorldId world, struct HgVec3 point, struct HgRoomId *room);

/**
 * Gives a room by its id.
 */
HgStatus hg_room_get(struct HgWorldId world, struct HgRoomId room, struct HgRoom *found);

/**
 * Lists a room's portals.
 */
HgStatus hg_room_portals(struct HgWorldId world,
                         struct HgRoomId room,
                         struct HgPortal *buffer,
                         size_t capacity,
                         size_t *count);

/**
 * Lists every loaded room.
 */
HgStatus hg_world_rooms(struct HgWorldId world, struct HgRoom *buffer, size_t capacity, size_t *count);

/**
 * Makes a sight that has seen nothing.
 */
HgStatus hg_sight_create(struct HgSightId *sight);

/**
 * Destroys a sight.
 */
HgStatus hg_sight_destroy(struct HgSightId sight);

/**
 * Finds what a view can see of the rooms that are near enough to be drawn, and keeps that in the sight. `sees_outdoors` may
 * be null.
 */
HgStatus hg_sight_look(struct HgSightId sight,
                       struct HgWorldId world,
                       const struct HgView *view,
                       bool *sees_outdoors);

/**
 * Lists the ranges of the rooms' triangles to draw, sorted by cell, primitive and index. An instanced bake has none.
 */
HgStatus hg_sight_draws(struct HgSightId sight, struct HgDraw *buffer, size_t capacity, size_t *count);

/**
 * Lists the rooms that the eye sees into. Draw the game's own objects that are in them.
 */
HgStatus hg_sight_rooms(struct HgSightId sight, struct HgRoomId *buffer, size_t capacity, size_t *count);

/**
 * Lists the rooms whose triangles may show, for an engine that can only hide whole rooms.
 */
HgStatus hg_sight_rooms_to_draw(struct HgSightId sight, struct HgRoomId *buffer, size_t capacity, size_t *count);

/**
 * Why the last call on this thread that failed did so, as UTF-8 with a terminator. It is never null, and is valid until the
 * next call on this thread fails.
 */
const char *hg_last_error(void);

/**
 * Checks that the library matches this header. Call `hg_check_version(HG_VERSION)` before anything else.
 */
HgStatus hg_check_version(uint32_t version);

/**
 * Sets the draw distances, so that levels are right before any cell is loaded. This changes the world.
 */
HgStatus hg_world_set_distances(struct HgWorldId world, const struct HgDistances *distances);

/**
 * Says what to load and show of a cell or a tile, for an eye or a body at `point`.
 */
HgStatus hg_world_stream(struct HgWorldId world,
                         const struct HgStreamState *state,
                         struct HgVec3 point,
                         struct HgStreamAdvice *advice);

/**
 * Makes a world with no cells, and with flat terrain at height 0.
 */
HgStatus hg_world_create(struct HgWorldId *world);

/**
 * Destroys a world. Bodies and sights belong to no world, and remain.
 */
HgStatus hg_world_destroy(struct HgWorldId world);

/**
 * Loads a cell from the bytes of its `rooms.bin`, which need not be trusted and are not kept. It replaces that cell if it is
 * loaded. `cell` may be null.
 *
 * This changes the world, but only for a moment after it has read the bytes. So a loading thread may call it.
 */
HgStatus hg_world_load_cell(struct HgWorldId world,
                            const uint8_t *bytes,
                            size_t length,
                            struct HgCell *cell);

/**
 * Unloads a cell, if it is loaded. The state of its doors is kept, and a body in its houses waits. This changes the world.
 */
HgStatus hg_world_unload_cell(struct HgWorldId world,
                              struct HgCell cell);

/**
 * Lists the loaded cells.
 */
HgStatus hg_world_cells(struct HgWorldId world, struct HgCell *buffer, size_t capacity, size_t *count);

/**
 * Loads a ground tile from the bytes of its `ground.bin`, as hg_world_load_cell() loads a cell. This changes the world.
 */
HgStatus hg_world_load_ground(struct HgWorldId world, const uint8_t *bytes, size_t length, struct HgCell *tile);

/**
 * Unloads a ground tile, if it is loaded. This changes the world.
 */
HgStatus hg_world_unload_ground(struct HgWorldId world, struct HgCell tile);

/**
 * Sets the terrain from the bytes of a `terrain.bin`. Bodies walk on it where no ground tile is loaded. This changes the world.
 */
HgStatus hg_world_load_terrain(struct HgWorldId world,
                               const uint8_t *bytes,
                               size_t length);

/**
 * Sets the terrain to a level plane. This changes the world.
 */
HgStatus hg_world_set_flat_terrain(struct HgWorldId world, double height);

/**
 * Gives the height of the ground outdoors, under or over a point: that of the loaded tile, or else the terrain's.
 */
HgStatus hg_world_ground_height(struct HgWorldId world, struct HgVec3 point, double *height);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOUSEGEN_H */
