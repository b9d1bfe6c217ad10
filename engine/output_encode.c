/* From packed pixels to the bytes of a file or a pipe. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "engine/output_layout.h"
#include "formats/exr_write.h"
#include "formats/png_write.h"
#include "formats/y4m.h"

static const uint8_t *plane_of(const struct output *output, const struct output_frame *frame, int plane)
{
    return (const uint8_t *)frame->packed + output->layout.planes[plane].offset;
}

static bool encode_png(const struct output *output, const struct output_frame *frame, struct bytes *encoded,
                       struct error *error)
{
    struct png_picture picture = {
        .width = output->plan.size.x,
        .height = output->plan.size.y,
        .bits = output->layout.sample == SAMPLE_8 ? 8 : 16,
        .has_alpha = output->layout.keeps_alpha,
        .pixels = frame->packed,
        .effort = output->plan.settings.effort,
        .fingerprint = frame->fingerprint,
    };
    return png_encode(&picture, encoded, error);
}

static bool encode_exr(const struct output *output, const struct output_frame *frame, struct bytes *encoded,
                       struct error *error)
{
    static const char *const NAMES[OUTPUT_MAX_PLANES] = {"R", "G", "B", "A"};
    const struct output_layout *layout = &output->layout;
    struct exr_picture_channel channels[OUTPUT_MAX_PLANES];
    for (int i = 0; i < layout->channels; i++) {
        channels[i] = (struct exr_picture_channel){
            .name = layout->channels == 1 ? "Y" : NAMES[i],
            .type = layout->sample == SAMPLE_HALF ? EXR_HALF : EXR_FLOAT,
            .samples = plane_of(output, frame, i),
        };
    }
    struct exr_picture picture = {
        .width = output->plan.size.x,
        .height = output->plan.size.y,
        .x = frame->origin.x,
        .y = frame->origin.y,
        .channels = channels,
        .channel_count = layout->channels,
        .compression = output->plan.settings.exr_compression,
        .effort = output->plan.settings.effort,
        .metadata = output->plan.content == CONTENT_PICTURE ? frame->metadata : NULL,
        .fingerprint = frame->fingerprint,
    };
    return exr_encode(&picture, encoded, error);
}

bool output_encode(const struct output *output, const struct output_frame *frame, struct bytes *encoded,
                   struct error *error)
{
    if (output_is_stream(output->plan.format))
        return true;
    return (output->plan.format == OUTPUT_PNG ? encode_png : encode_exr)(output, frame, encoded, error);
}

static bool send_y4m_headers(const struct output *output, bool is_first, int descriptor, const char *name,
                             struct error *error)
{
    const struct output_settings *settings = &output->plan.settings;
    char *header = y4m_header(&(struct y4m_stream){
        .width = output->plan.size.x,
        .height = output->plan.size.y,
        .bits = settings->y4m_depth == OUTPUT_DEEP ? 10 : 8,
        .is_subsampled = output->layout.is_subsampled,
        .is_full_range = settings->y4m_range == OUTPUT_RANGE_FULL,
        .fps = settings->fps,
    });
    bool ok = (!is_first || file_send(descriptor, name, header, strlen(header), error)) &&
              file_send(descriptor, name, Y4M_FRAME_MARKER, strlen(Y4M_FRAME_MARKER), error);
    free(header);
    return ok;
}

bool output_send(const struct output *output, const struct output_frame *frame, const struct bytes *encoded,
                 bool is_first, int descriptor, const char *name, struct error *error)
{
    enum output_format format = output->plan.format;
    if (!output_is_stream(format))
        return file_send(descriptor, name, encoded->data, encoded->size, error);

    bool ok = format != OUTPUT_Y4M || send_y4m_headers(output, is_first, descriptor, name, error);
    bool is_green_first = format == OUTPUT_PLANAR_FLOAT || format == OUTPUT_PLANAR_FLOAT_ALPHA;
    for (int i = 0; ok && i < output->layout.plane_count; i++) {
        int plane = is_green_first && i < 3 ? (i + 1) % 3 : i;
        ok = file_send(descriptor, name, plane_of(output, frame, plane), output->layout.planes[plane].size,
                       error);
    }
    return ok;
}

bool output_save(const struct output *output, const struct output_frame *frame, struct bytes *scratch,
                 const char *path, struct error *error)
{
    if (!output_encode(output, frame, scratch, error))
        return FAIL_WITHIN(error, "%s", path);
    struct file_draft draft;
    bool ok = file_begin(&draft, path, error) &&
              output_send(output, frame, scratch, true, fileno(draft.stream), path, error) &&
              file_commit(&draft, error);
    file_abandon(&draft);
    return ok;
}
