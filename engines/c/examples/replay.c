/* Replays a walk that walk.rs recorded, which describes the files. Prints the nanoseconds that a step took.
 * Usage: replay WALK TRACE BIN_FILE... */
#include <string.h>
#include <time.h>

#include "support.h"

typedef struct Order {
    double x, z, jump, shuts_door;
} Order;

typedef struct Outcome {
    HgVec3 position;
    double room, openness;
} Outcome;

static double nanoseconds(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return ((double)now.tv_sec * 1e9) + (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc < 4) fail("usage", "replay WALK TRACE BIN_FILE...");
    HgWorldId world;
    check(hg_world_create(&world));
    size_t length = 0;
    for (int i = 3; i < argc; i++) {
        void *bytes = read_file(argv[i], &length);
        check((strstr(argv[i], "ground.bin") ? hg_world_load_ground : hg_world_load_cell)(world, bytes, length, NULL));
        free(bytes);
    }
    Order *walk = read_file(argv[1], &length);
    if (length < 2 * sizeof(Order)) fail(argv[1], "it has no steps");
    size_t count = (length / sizeof(Order)) - 1;
    Outcome *trace = calloc(count, sizeof(Outcome));
    if (!trace) fail(argv[2], "it does not fit in memory");

    HgBodyDef def;
    check(hg_body_default_def(&def));
    def.position = (HgVec3){walk[0].x, 0.0, walk[0].z};
    HgBodyId body;
    check(hg_body_create(&def, &body));
    HgDoorId last_door = {0};
    double started = nanoseconds();
    for (size_t i = 0; i < count; i++) {
        Order order = walk[i + 1];
        if (order.jump > 0) check(hg_body_jump(body, order.jump));
        if (order.shuts_door > 0 && last_door.cell != 0) check(hg_door_close(world, last_door));
        HgStep step;
        check(hg_body_step(body, world, (HgVec3){order.x, 0.0, order.z}, 1.0 / 60.0, &step));
        HgDoor door = {.openness = -1.0F};
        if (step.door.cell != 0) {
            last_door = step.door;
            check(hg_door_open(world, last_door));
            check(hg_door_get(world, last_door, &door));
        }
        check(hg_world_swing_doors(world, 1.0 / 60.0, &body, 1));
        trace[i] = (Outcome){step.position, step.room.bits, door.openness};
    }
    printf("%.0f\n", (nanoseconds() - started) / (double)count);

    FILE *file = fopen(argv[2], "wb");
    if (!file || fwrite(trace, sizeof(Outcome), count, file) != count || fclose(file) != 0) fail(argv[2], "it cannot be written");
    free(trace);
    free(walk);
    check(hg_body_destroy(body));
    check(hg_world_destroy(world));
    return EXIT_SUCCESS;
}
