/* What the examples share. They stop at the first error. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

#include <housegen.h>

static void fail(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static void check(HgStatus status) {
    if (status != HG_STATUS_OK) fail("housegen", hg_last_error());
}

/* Reads a whole file. The caller frees the bytes. */
static void *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0) fail(path, "it cannot be opened");
    void *bytes = malloc((size_t)size + 1);
    if (!bytes) fail(path, "it does not fit in memory");
    *length = fread(bytes, 1, (size_t)size, file);
    (void)fclose(file);
    return bytes;
}

#endif
