/* Walks a body from the street to the highest room of a cell.
 * Usage: top_floor out/cells/0_0/rooms.bin */
#include <math.h>

#include "support.h"

enum { MAX_WAYPOINTS = 256, MAX_STEPS = 10000 };
static const double SECONDS = 1.0 / 60.0;
static const double SPEED = 1.5;

static HgRoom highest_room(HgWorldId world) {
    size_t count = 0;
    /* With no buffer, this call only counts. */
    if (hg_world_rooms(world, NULL, 0, &count) != HG_STATUS_BUFFER_TOO_SMALL) fail("the cell", "it has no rooms");
    HgRoom *rooms = calloc(count, sizeof(HgRoom));
    check(hg_world_rooms(world, rooms, count, &count));
    HgRoom highest = rooms[0];
    for (size_t i = 1; i < count; i++) {
        if (rooms[i].storey > highest.storey) highest = rooms[i];
    }
    free(rooms);
    return highest;
}

int main(int argc, char **argv) {
    if (argc != 2) fail("usage", "top_floor ROOMS_BIN");
    check(hg_check_version(HG_VERSION));

    HgWorldId world;
    check(hg_world_create(&world));
    size_t length = 0;
    void *bytes = read_file(argv[1], &length);
    check(hg_world_load_cell(world, bytes, length, NULL));
    free(bytes);

    HgRoom goal = highest_room(world);
    HgHouse house;
    check(hg_house_find(world, goal.house, &house));
    check(hg_world_set_flat_terrain(world, house.entrance.y));
    HgVec3 path[MAX_WAYPOINTS];
    size_t waypoints = 0;
    check(hg_world_find_path(world, house.entrance, goal.stand, path, MAX_WAYPOINTS, &waypoints));

    HgBodyDef def;
    check(hg_body_default_def(&def));
    def.position = house.entrance;
    HgBodyId body;
    check(hg_body_create(&def, &body));

    HgStep step = {.position = def.position};
    size_t next = 0;
    for (int steps = 0; next < waypoints && steps < MAX_STEPS; steps++) {
        double x = path[next].x - step.position.x;
        double z = path[next].z - step.position.z;
        double distance = hypot(x, z);
        if (distance < 0.05) {
            next++;
            continue;
        }
        HgVec3 velocity = {SPEED * x / distance, 0.0, SPEED * z / distance};
        check(hg_body_step(body, world, velocity, SECONDS, &step));
        if (step.door.cell != 0) check(hg_door_open(world, step.door));
        check(hg_world_swing_doors(world, SECONDS, &body, 1));
    }
    if (step.room.bits != goal.id.bits) fail("the body", "it did not arrive");
    printf("The body is on storey %d, in %.*s\n", goal.storey, (int)goal.key.length, goal.key.data);

    check(hg_body_destroy(body));
    check(hg_world_destroy(world));
    return EXIT_SUCCESS;
}
