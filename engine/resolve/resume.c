#include "engine/resolve/resume.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "formats/fingerprint.h"

static void add_text(struct digest *digest, const char *text)
{
    digest_add(digest, text, text ? strlen(text) : 0);
}

#define ADD_NUMBERS(digest, ...) digest_add(digest, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

/* Field by field, since padding is not stable. The literal makes the compiler warn of a field left out. */
#define ADD_STRUCT(digest, type, ...) ((void)(type){__VA_ARGS__}, ADD_NUMBERS(digest, __VA_ARGS__))

static void add_stages(struct digest *digest, const struct resolve_settings *settings, int content)
{
    const struct resolver_settings *r = &settings->resolver;
    ADD_STRUCT(digest, struct resolver_settings, r->mode, r->scale, r->window, r->dilation, r->history_filter,
               r->rectify, r->rectify_space, r->gamma, r->depth_rejection, r->depth_tolerance,
               r->normal_rejection, r->normal_tolerance, r->weights, r->blend, r->velocity_blend,
               r->luminance_blend, r->hdr_weights, r->reactive_scale);
    const struct blur_settings *b = &settings->blur;
    if (b->shutter > 0 || content != CONTENT_PICTURE)
        ADD_STRUCT(digest, struct blur_settings, b->shutter, b->tile_size, b->reach, b->samples);
    ADD_STRUCT(digest, struct sharpen_settings, settings->sharpen.amount);
}

static void add_output(struct digest *digest, const struct output_plan *plan)
{
    const struct output_settings o = output_effective_settings(plan);
    ADD_NUMBERS(digest, plan->format, plan->content);
    ADD_STRUCT(digest, struct output_settings, o.exposure, o.tone_map, o.alpha, o.effort, o.png_depth,
               o.exr_type, o.exr_compression, o.y4m_depth, o.y4m_chroma, o.y4m_range, o.y4m_matrix, o.fps);
}

/* How the files are read. The jitter and the matrices go in as they come out of their conventions. */
static void add_reading(struct digest *digest, const struct capture *capture)
{
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        ADD_NUMBERS(digest, capture->buffers[buffer].file);
        for (int plane = 0; plane < capture->buffers[buffer].plane_count; plane++)
            add_text(digest, capture->buffers[buffer].planes[plane].channel);
    }
    for (enum convention_field field = 0; field < CONVENTION_MATRIX_LAYOUT; field++)
        if (field < CONVENTION_JITTER || field > CONVENTION_JITTER_Y)
            add_text(digest, convention_get(&capture->convention, field).text);
}

static void add_log_entry(struct digest *digest, const struct capture *capture, int frame)
{
    const struct log_frame *entry = &capture->frames[frame];
    double jitter[2];
    convention_jitter(&capture->convention, entry->number, entry->jitter, capture->width, capture->height,
                      jitter);
    ADD_NUMBERS(digest, jitter[0], jitter[1], entry->exposure, entry->cut);
    digest_add(digest, &entry->view, entry->has_view ? sizeof entry->view : 0);
    digest_add(digest, &entry->projection, entry->has_projection ? sizeof entry->projection : 0);
}

static struct digest digest_sources(struct resume *resume, struct resolver_span sources)
{
    const struct capture *capture = resume->plan->capture;
    bool is_empty = !resume->chain.low && !resume->chain.high;
    if (is_empty || sources.first != resume->chained.first || sources.last < resume->chained.last) {
        resume->chain = (struct digest){0};
        resume->chained = (struct resolver_span){sources.first, sources.first - 1};
        if (!capture->frames[sources.first].cut) /* ingest looks at the entry before */
            add_log_entry(&resume->chain, capture, sources.first - 1);
    }
    while (resume->chained.last < sources.last) {
        int frame = ++resume->chained.last;
        add_log_entry(&resume->chain, capture, frame);
        digest_add(&resume->chain, &resume->files[frame], sizeof(struct digest));
    }
    return resume->chain;
}

struct fingerprint resume_fingerprint(struct resume *resume, int frame, const struct output_plan *output)
{
    const struct plan *plan = resume->plan;
    struct resolver_span sources = plan->frames[frame].sources;
    struct digest digest = digest_sources(resume, sources);
    ADD_NUMBERS(&digest, frame - sources.first);
    add_text(&digest, TAA_VERSION);
    add_reading(&digest, plan->capture);
    add_stages(&digest, plan->settings, output->content);
    add_output(&digest, output);

    struct fingerprint fingerprint;
    snprintf(fingerprint.text, sizeof fingerprint.text, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
    return fingerprint;
}

static void make_room(struct resume *resume)
{
    int count = resume->plan->capture->frame_count;
    if (count == resume->frame_count)
        return;
    resume->files = memory_resize(resume->files, count, sizeof *resume->files);
    while (resume->frame_count < count)
        resume->files[resume->frame_count++] = (struct digest){0};
}

void resume_note_files(struct resume *resume, int frame, struct digest digest)
{
    make_room(resume);
    resume->files[frame] = digest;
    if (frame >= resume->chained.first && frame <= resume->chained.last)
        resume->chain = (struct digest){0};
}

struct reading {
    struct resume *resume;
    int first;
};

static bool read_files(void *context, int index, struct error *error)
{
    const struct reading *reading = context;
    const struct capture *capture = reading->resume->plan->capture;
    int frame = reading->first + index;
    return interrupt_check(error) && capture_decode_and_digest(capture, capture->frames[frame].number, NULL,
                                                               NULL, &reading->resume->files[frame], error);
}

static bool read_sources(struct resume *resume, struct resolver_span sources, struct error *error)
{
    if (sources.last < resume->read_end)
        return true;
    make_room(resume);
    /* Some way ahead, to give every core a frame. */
    int first = MAX(sources.first, resume->read_end);
    resume->read_end = MAX(sources.last + 1, MIN(first + 4 * pool_threads(), resume->plan->end));
    return pool_for(resume->read_end - first, read_files, &(struct reading){resume, first}, error);
}

bool resume_can_keep(struct resume *resume, int frame, const struct destination *destination,
                     const struct output_plan *output, bool *can_keep, struct error *error)
{
    const struct plan *plan = resume->plan;
    char *path = pattern_path(&destination->pattern, plan->capture->frames[frame].number);
    bool exists = !destination->is_stream && access(path, F_OK) == 0;
    bool ok = !exists || read_sources(resume, plan->frames[frame].sources, error);
    *can_keep = exists && ok && fingerprint_matches(path, resume_fingerprint(resume, frame, output).text);
    free(path);
    return ok;
}

void resume_destroy(struct resume *resume)
{
    free(resume->files);
}
