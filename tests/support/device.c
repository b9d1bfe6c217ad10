#include "tests/support/device.h"

#include <string.h>

#include "base/half.h"

struct test_device test_device;

int test_device_open(void **state)
{
    (void)state;
    setenv("TAA_VALIDATE", "1", 0);
    struct error error;
    test_device.gpu = gpu_open(NULL, &error);
    assert_ok(test_device.gpu, error);
    test_device.scope = gpu_scope_create(test_device.gpu);
    test_device.commands = gpu_commands_create(test_device.scope, &error);
    assert_ok(test_device.commands, error);
    gpu_begin(test_device.commands);
    return 0;
}

int test_device_close(void **state)
{
    (void)state;
    gpu_scope_destroy(test_device.scope);
    gpu_close(test_device.gpu);
    return 0;
}

void test_device_run(void)
{
    struct error error;
    assert_ok(gpu_submit(test_device.commands, &error) && gpu_wait(test_device.commands, &error), error);
    gpu_begin(test_device.commands);
}

struct gpu_image *test_image(enum gpu_format format, int width, int height)
{
    struct error error;
    struct gpu_image_shape shape = {.format = format, .width = width, .height = height};
    struct gpu_image *image = gpu_image_create(test_device.scope, shape, &error);
    assert_ok(image, error);
    return image;
}

static struct gpu_buffer *host_buffer(struct gpu_scope *scope, size_t size)
{
    struct error error;
    struct gpu_buffer *buffer = gpu_buffer_create(scope, size, GPU_MEMORY_HOST, &error);
    assert_ok(buffer, error);
    memset(buffer->mapped, 0, size);
    return buffer;
}

struct gpu_buffer *test_buffer(size_t size)
{
    return host_buffer(test_device.scope, size);
}

struct ring test_ring(struct ring_layout layout)
{
    struct error error;
    struct ring ring;
    assert_ok(ring_create(&ring, test_device.scope, layout, &error), error);
    return ring;
}

static size_t value_size(enum gpu_format format)
{
    return format == GPU_RGBA8 ? 1 : format == GPU_RGBA16F ? 2 : 4;
}

static size_t layer_bytes(const struct gpu_image *image)
{
    return gpu_format_size(image->shape.format) * image->shape.width * image->shape.height;
}

void test_upload(const struct gpu_image *image, int layer, const float *pixels)
{
    struct gpu_scope *scope = gpu_scope_create(test_device.gpu);
    struct gpu_buffer *staging = host_buffer(scope, layer_bytes(image));
    size_t size = value_size(image->shape.format);
    for (size_t i = 0; i < staging->size / size; i++) {
        if (size == 1)
            ((uint8_t *)staging->mapped)[i] = (uint8_t)lrintf(pixels[i] * 255);
        else if (size == 2)
            ((uint16_t *)staging->mapped)[i] = half_from_float(pixels[i]);
        else
            memcpy((float *)staging->mapped + i, &pixels[i], size);
    }
    gpu_copy_to_image(test_device.commands, staging, 0, image, layer);
    test_device_run();
    gpu_scope_destroy(scope);
}

float *test_download(const struct gpu_image *image, int layer)
{
    struct gpu_scope *scope = gpu_scope_create(test_device.gpu);
    struct gpu_buffer *staging = host_buffer(scope, layer_bytes(image));
    gpu_copy_from_image(test_device.commands, image, layer, staging, 0);
    test_device_run();
    size_t size = value_size(image->shape.format);
    float *pixels = memory_zeroed(staging->size / size, sizeof(float));
    for (size_t i = 0; i < staging->size / size; i++) {
        if (size == 1)
            pixels[i] = (float)((uint8_t *)staging->mapped)[i] / 255;
        else if (size == 2)
            pixels[i] = float_from_half(((uint16_t *)staging->mapped)[i]);
        else
            memcpy(&pixels[i], (float *)staging->mapped + i, size);
    }
    gpu_scope_destroy(scope);
    return pixels;
}
