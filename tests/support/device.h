/* The device for tests of passes. It runs under the validation layer with synchronisation checks,
 * and any complaint aborts the program.
 *
 *   return cmocka_run_group_tests(tests, test_device_open, test_device_close);
 */
#pragma once

#include "engine/ring.h"
#include "tests/support/test.h"

struct test_device {
    struct gpu *gpu;
    struct gpu_scope *scope;
    struct gpu_commands *commands; /* always recording */
};

extern struct test_device test_device;

int test_device_open(void **state);
int test_device_close(void **state);

/* Submits what was recorded, waits for it and begins again. */
void test_device_run(void);

struct gpu_image *test_image(enum gpu_format format, int width, int height);
struct gpu_buffer *test_buffer(size_t size); /* host memory, zeroed */
struct ring test_ring(struct ring_layout layout);

/* Pixels are floats, as many for each as the format has channels; for integer formats, their bits.
 * Both run what was recorded. The caller frees what test_download returns. */
void test_upload(const struct gpu_image *image, int layer, const float *pixels);
float *test_download(const struct gpu_image *image, int layer);
