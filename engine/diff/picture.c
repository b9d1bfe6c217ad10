#include "engine/diff/picture.h"

#include <string.h>

#include "base/numbers.h"
#include "base/pool.h"
#include "engine/output.h"
#include "formats/png_read.h"
#include "shaders/planes.h"

enum {
    BAND_PIXELS = 128 * 1024 /* the share of an EXR that one worker decodes at a time */
};

struct picture {
    struct picture_format format;
    struct png_file *png;
    struct exr_file *exr;
    struct buffer_channels channels;
    char *memory;
    int band_count;
};

bool picture_is_named_exr(const char *path)
{
    enum output_format format;
    return output_format_from_path(path, &format) && format == OUTPUT_EXR;
}

bool picture_is_named(const char *path)
{
    enum output_format format;
    return output_format_from_path(path, &format) && !output_is_stream(format);
}

bool picture_formats_equal(const struct picture_format *a, const struct picture_format *b)
{
    for (int plane = 0; plane < 4; plane++)
        if (a->planes.types[plane] != b->planes.types[plane] ||
            a->planes.offsets[plane] != b->planes.offsets[plane])
            return false;
    return a->size.x == b->size.x && a->size.y == b->size.y;
}

static void add_plane(struct picture_format *format, int plane, int type)
{
    format->planes.types[plane] = type;
    format->planes.offsets[plane] = format->bytes;
    format->bytes += plane_bytes(type, format->size.x, format->size.y);
}

static bool open_png(struct picture *picture, const char *path, struct error *error)
{
    const struct png_file *png = picture->png = png_file_open(path, error);
    if (!png)
        return false;
    picture->format.size = (ivec2){png->width, png->height};
    for (int plane = 0; plane < (png->has_alpha ? 4 : 3); plane++)
        add_plane(&picture->format, plane, png->bits == 8 ? PLANE_UNORM8 : PLANE_UNORM16);
    return true;
}

static bool repeats_first(const struct buffer_channels *channels, int plane)
{
    return plane > 0 && channels->channels[plane] == channels->channels[0];
}

/* A small file with no R, G and B is depth, motion or the like. All of its channels count: taking the Y of
 * X, Y and Z for grey would let the other two change unseen. */
static bool choose_channels(struct buffer_channels *found, const struct exr_file *file,
                            const struct buffer_source *choice, struct error *error)
{
    bool has_colour = buffer_channels_require(found, file, BUFFER_COLOUR, choice, error);
    bool is_grey_among_others =
        has_colour && repeats_first(found, 1) && file->channel_count > found->count - 2;
    if (buffer_source_is_given(choice) || file->channel_count < 1 ||
        file->channel_count > BUFFER_MAX_CHANNELS || (has_colour && !is_grey_among_others)) {
        if (!has_colour)
            error_append(error, "; choose what to compare with --layer or --channels");
        return has_colour;
    }
    found->count = file->channel_count == 1 ? 3 : file->channel_count;
    for (int plane = 0; plane < found->count; plane++)
        found->channels[plane] = &file->channels[plane % file->channel_count];
    return true;
}

static bool open_exr(struct picture *picture, const char *path, const struct buffer_source *choice,
                     struct error *error)
{
    picture->exr = exr_open(path, error);
    if (!picture->exr || !choose_channels(&picture->channels, picture->exr, choice, error))
        return false;
    struct picture_format *format = &picture->format;
    format->size = (ivec2){picture->exr->width, picture->exr->height};
    format->is_hdr = true;
    for (int plane = 0; plane < picture->channels.count; plane++) {
        if (repeats_first(&picture->channels, plane))
            format->planes.types[plane] = format->planes.types[0];
        else
            add_plane(format, plane, (int)picture->channels.channels[plane]->type);
    }
    return true;
}

static bool picture_open(struct picture *picture, const char *path, const struct buffer_source *choice,
                         struct error *error)
{
    if (!picture_is_named(path))
        return FAIL(error, ERROR_INPUT, "%s: the name ends in neither .png nor .exr", path);
    if (picture_is_named_exr(path))
        return open_exr(picture, path, choice, error);
    if (buffer_source_is_given(choice))
        return FAIL(error, ERROR_INPUT, "%s: a PNG has no layers or channels to choose", path);
    return open_png(picture, path, error);
}

static void picture_close(struct picture *picture)
{
    png_file_close(picture->png);
    exr_close(picture->exr);
}

bool picture_probe(const char *path, const struct buffer_source *choice, struct picture_format *format,
                   struct error *error)
{
    struct picture picture = {0};
    bool ok = picture_open(&picture, path, choice, error);
    *format = picture.format;
    picture_close(&picture);
    return ok;
}

static bool decode_band(void *context, int band, struct error *error)
{
    const struct picture *picture = context;
    struct exr_plane planes[BUFFER_MAX_CHANNELS];
    int count = 0;
    for (int plane = 0; plane < picture->channels.count; plane++)
        if (!repeats_first(&picture->channels, plane))
            planes[count++] = (struct exr_plane){picture->channels.channels[plane],
                                                 picture->memory + picture->format.planes.offsets[plane]};
    return exr_decode(picture->exr, planes, count, band, picture->band_count, error);
}

static bool decode(struct picture *picture, struct error *error)
{
    const struct picture_format *format = &picture->format;
    void *planes[4];
    for (int plane = 0; plane < 4; plane++) {
        char *start = planes[plane] = picture->memory + format->planes.offsets[plane];
        size_t bytes = plane_bytes(format->planes.types[plane], format->size.x, format->size.y);
        if (bytes)
            memset(start + bytes - PLANE_ALIGNMENT, 0, PLANE_ALIGNMENT);
    }
    if (picture->png)
        return png_file_decode(picture->png, planes, error);
    picture->band_count = divide_up(format->size.x * format->size.y, BAND_PIXELS);
    return pool_for(picture->band_count, decode_band, picture, error);
}

bool picture_decode(const char *path, const struct buffer_source *choice, const struct picture_format *format,
                    void *memory, struct error *error)
{
    struct picture picture = {.memory = memory};
    bool ok = picture_open(&picture, path, choice, error);
    if (ok && !picture_formats_equal(&picture.format, format))
        ok = FAIL(error, ERROR_INPUT, "%s changed during the comparison", path);
    ok = ok && decode(&picture, error);
    picture_close(&picture);
    return ok;
}
