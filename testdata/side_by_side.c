/* The picture of `make demo`: three EXR frames in a row, each above an enlarged crop.
 *
 *   side_by_side INPUT RESULT TRUTH CROP_X CROP_Y OUTPUT.png */
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/synth/paint.h"
#include "formats/buffer.h"
#include "formats/png_write.h"

enum {
    COLUMNS = 3,
    ZOOM = 4,
    GAP = 4,
    HEADING = 28
};

static const char *const TITLES[COLUMNS] = {"Input", "taa resolve", "Truth"};

static uint8_t srgb_byte(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double value = half >> 15 ? 0 : MIN(ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25), 1);
    return (uint8_t)lround(255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

static bool draw_column(struct canvas canvas, int column, const struct exr_file *file, ivec2 crop,
                        struct error *error)
{
    int width = file->width, height = file->height, left = column * (width + GAP);
    struct buffer_channels colour;
    if (!buffer_channels_require(&colour, file, BUFFER_COLOUR, NULL, error))
        return false;
    uint16_t *samples = memory_zeroed((size_t)width * height, sizeof *samples);
    bool ok = true;
    for (int c = 0; ok && c < 3; c++) {
        ok = colour.channels[c]->type == EXR_HALF
                 ? exr_decode(file, &(struct exr_plane){colour.channels[c], samples}, 1, 0, 1, error)
                 : FAIL(error, ERROR_INPUT, "%s does not hold half floats", file->path);
        for (int i = 0; ok && i < width * height; i++) {
            int x = i % width, y = i / width, at = (HEADING + y) * canvas.width + left + x;
            int enlarged =
                CLAMP(crop.y + y / ZOOM, 0, height - 1) * width + CLAMP(crop.x + x / ZOOM, 0, width - 1);
            canvas.pixels[at][c] = srgb_byte(samples[i]);
            canvas.pixels[at + (height + GAP) * canvas.width][c] = srgb_byte(samples[enlarged]);
        }
    }
    free(samples);
    paint_text(canvas, TITLES[column], XYZ(left + width / 2.0, 0.75 * HEADING, 0), -0.5 * HEADING, 0);
    return ok;
}

static bool compose(struct exr_file *const files[COLUMNS], ivec2 crop, const char *path, struct error *error)
{
    struct canvas canvas = {.width = COLUMNS * (files[0]->width + GAP) - GAP,
                            .height = HEADING + 2 * files[0]->height + GAP};
    canvas.pixels = memory_zeroed((size_t)canvas.width * canvas.height, sizeof *canvas.pixels);
    for (int i = 0; i < canvas.width * canvas.height; i++)
        canvas.pixels[i][3] = 255;
    bool ok = true;
    for (int i = 0; ok && i < COLUMNS; i++)
        ok = files[i]->width == files[0]->width && files[i]->height == files[0]->height
                 ? draw_column(canvas, i, files[i], crop, error)
                 : FAIL(error, ERROR_INPUT, "%s differs in size from %s", files[i]->path, files[0]->path);

    const struct png_picture picture = {.width = canvas.width,
                                        .height = canvas.height,
                                        .bits = 8,
                                        .has_alpha = true,
                                        .pixels = canvas.pixels,
                                        .effort = DEFLATE_SMALLEST};
    struct bytes png = {0};
    ok = ok && png_encode(&picture, &png, error) && file_write(path, png.data, png.size, error);
    bytes_free(&png);
    free(canvas.pixels);
    return ok;
}

int main(int argc, char **argv)
{
    struct error error;
    struct exr_file *files[COLUMNS] = {0};
    bool ok = argc == 7 || FAIL(&error, ERROR_INPUT, "give INPUT RESULT TRUTH CROP_X CROP_Y OUTPUT.png");
    for (int i = 0; ok && i < COLUMNS; i++) {
        files[i] = exr_open(argv[1 + i], &error);
        ok = files[i] != NULL;
    }
    ok = ok && compose(files, (ivec2){(int)strtol(argv[4], NULL, 10), (int)strtol(argv[5], NULL, 10)},
                       argv[6], &error);
    for (int i = 0; i < COLUMNS; i++)
        exr_close(files[i]);
    if (!ok)
        fprintf(stderr, "side_by_side: %s\n", error.message);
    return ok ? 0 : 2;
}
