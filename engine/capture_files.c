/* Finds the files and channels of each buffer, and lays their planes out. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "engine/capture_parts.h"
#include "shaders/planes.h"

static const char *const EXTENSIONS[] = {".exr", NULL};

enum {
    /* How well a sequence's name suits a buffer; lower is better. Below these come the ranks of sure names.
     */
    SCORE_OTHER_STEM = BUFFER_WEAK_RANK,
    SCORE_UNTOLD,
    SCORE_LAST_RESORT,
    SCORE_NEVER,

    MOST_PROBED = 16,  /* sequences with untelling names that are opened to see what they hold */
    MOST_SHOTS = 1024, /* keeps a folder of stray files from taking quadratic time */
    MOST_LISTED = 8,
};

/* A sequence in the capture's folder, and what its name says. */
struct candidate {
    struct sequence *sequence;
    int buffer, rank;
    char *stem;
};

struct search {
    struct capture *capture;
    int number;
    struct sequence_list list;
    struct candidate *candidates;
    int candidate_count;
    char *colour_stem;
    struct exr_file *headers[BUFFER_COUNT]; /* of the capture's files */
};

/* ---- The folder ---- */

static struct candidate describe(struct sequence *sequence, const char *folder)
{
    const char *prefix = sequence->pattern.prefix;
    char *inside = capture_join(folder, "");
    prefix = strncmp(prefix, inside, strlen(inside)) == 0 ? prefix + strlen(inside) : basename(prefix);
    /* The file's name without its extension, then its subfolder's, last because there it counts most. */
    char *file = memory_printf("%s %s", basename(prefix), sequence->pattern.suffix),
         *extension = strrchr(file, '.');
    if (extension)
        *extension = '\0';
    char *name = memory_printf("%s %.*s", file, (int)(basename(prefix) - prefix), prefix);
    free(file);
    struct candidate candidate = {.sequence = sequence, .stem = buffer_name_stem(name)};
    candidate.buffer = buffer_named_by(name, &candidate.rank);
    free(name);
    free(inside);
    return candidate;
}

static int names_a_buffer(const struct dirent *entry)
{
    int rank;
    return entry->d_type != DT_REG && entry->d_name[0] != '.' &&
           buffer_named_by(entry->d_name, &rank) < BUFFER_COUNT && rank < BUFFER_WEAK_RANK;
}

/* Lists the folder, and those inside it that are named after a buffer. */
static bool list_candidates(struct search *search, struct error *error)
{
    const char *folder = search->capture->folder;
    char *inside = capture_join(folder, "");
    bool ok = sequence_list_folder(&search->list, inside, EXTENSIONS, error);
    free(inside);
    struct dirent **entries = NULL;
    int count = ok ? scandir(folder, &entries, names_a_buffer, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *path = capture_join(folder, entries[i]->d_name);
        struct stat status;
        if (ok && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            ok = sequence_list_folder(&search->list, path, EXTENSIONS, error);
        free(path);
        free(entries[i]);
    }
    free(entries);

    /* Beside numbered files, one with no number is a texture or a still, and no part of the capture. */
    bool has_numbered = false;
    for (int i = 0; i < search->list.count; i++)
        has_numbered |= search->list.sequences[i].pattern.digits > 0;
    search->candidates = memory_zeroed(search->list.count, sizeof *search->candidates);
    for (int i = 0; i < search->list.count; i++)
        if (search->list.sequences[i].pattern.digits > 0 || !has_numbered)
            search->candidates[search->candidate_count++] = describe(&search->list.sequences[i], folder);
    return ok;
}

static void append_folder_contents(const struct search *search, struct error *error)
{
    error_append(error, "; %s has %s", search->capture->folder,
                 search->candidate_count ? "" : "no EXR files");
    for (int i = 0; i < MIN(search->candidate_count, MOST_LISTED); i++) {
        char *text = pattern_text(&search->candidates[i].sequence->pattern);
        error_append(error, "%s%s", i ? ", " : "", basename(text));
        free(text);
    }
    if (search->candidate_count > MOST_LISTED)
        error_append(error, " and %d more", search->candidate_count - MOST_LISTED);
}

/* ---- Files ---- */

static bool same_sequence(const struct sequence *a, const struct sequence *b)
{
    return strcmp(a->pattern.prefix, b->pattern.prefix) == 0 &&
           strcmp(a->pattern.suffix, b->pattern.suffix) == 0;
}

static int sample_number(const struct search *search, const struct sequence *sequence)
{
    return sequence_find(sequence, search->number) >= 0 ? search->number : sequence->numbers[0];
}

static struct exr_file *open_sample(const struct search *search, const struct sequence *sequence,
                                    struct error *error)
{
    int number = sample_number(search, sequence);
    char *path = sequence_path(sequence, number);
    struct exr_file *file = exr_open(path, error);
    if (!file)
        error_prefix(error, "frame %d", number);
    free(path);
    return file;
}

/* Makes a sequence one of the capture's files, unless it already is, and gives its index. */
static bool use_sequence(struct search *search, const struct sequence *sequence, int *file,
                         struct error *error)
{
    struct capture *capture = search->capture;
    for (*file = 0; *file < capture->file_count; ++*file)
        if (same_sequence(sequence, &capture->files[*file]))
            return true;
    capture->files[capture->file_count++] = sequence_copy(sequence);
    return (search->headers[*file] = open_sample(search, sequence, error));
}

static bool use_pattern(struct search *search, enum buffer buffer, const char *pattern, int *file,
                        struct error *error)
{
    struct sequence sequence;
    if (!sequence_scan(&sequence, pattern, error))
        return false;
    bool ok = sequence.count > 0 && use_sequence(search, &sequence, file, error);
    if (!sequence.count) {
        error_set(error, ERROR_INPUT, "no %s file matches %s", BUFFER_NAMES[buffer], pattern);
        append_folder_contents(search, error);
        error_append(error, "; name the files with --%s PATTERN, with #### for the frame number",
                     BUFFER_NAMES[buffer]);
    }
    sequence_destroy(&sequence);
    return ok;
}

static bool holds_layer(const struct search *search, const struct sequence *sequence, enum buffer buffer)
{
    struct error ignored;
    struct buffer_channels found = {0};
    struct exr_file *file = open_sample(search, sequence, &ignored);
    if (file)
        buffer_channels_search(&found, file, buffer, &ignored);
    exr_close(file);
    return found.count > 0;
}

static int score_colour(const struct candidate *candidate)
{
    if (candidate->buffer == BUFFER_COLOUR)
        return *candidate->stem ? SCORE_OTHER_STEM : candidate->rank % BUFFER_WEAK_RANK;
    if (candidate->buffer == BUFFER_UNWANTED)
        return SCORE_NEVER;
    /* A multilayer "speed_test.####.exr" is colour, whatever its name suggests. */
    return candidate->buffer == BUFFER_UNNAMED || *candidate->stem ? SCORE_UNTOLD : SCORE_NEVER;
}

/* A buffer's file shares its stem with the colour's, as "a_depth" does with "a_color". Depth and motion may
 * have another, unless that is the stem of another shot's colour. */
static int score_beside_colour(const struct search *search, const struct candidate *candidate,
                               enum buffer buffer)
{
    if (candidate->buffer != (int)buffer || same_sequence(candidate->sequence, &search->capture->files[0]))
        return SCORE_NEVER;
    if (strcmp(candidate->stem, search->colour_stem) == 0)
        return candidate->rank % BUFFER_WEAK_RANK;
    if (buffer > BUFFER_MOTION || candidate->rank >= BUFFER_WEAK_RANK)
        return SCORE_NEVER;
    for (int i = 0; i < MIN(search->candidate_count, MOST_SHOTS); i++)
        if (search->candidates[i].buffer == BUFFER_COLOUR &&
            strcmp(search->candidates[i].stem, candidate->stem) == 0)
            return SCORE_NEVER;
    return SCORE_OTHER_STEM;
}

/* An untelling name is judged by its layers. With depth and colour both, it is as likely as "shot_beauty";
 * with neither, it may be our own output. */
static int score_by_layers(const struct search *search, const struct candidate *candidate, enum buffer buffer)
{
    if (buffer != BUFFER_COLOUR)
        return holds_layer(search, candidate->sequence, buffer) ? SCORE_UNTOLD : SCORE_NEVER;
    if (holds_layer(search, candidate->sequence, BUFFER_DEPTH))
        return holds_layer(search, candidate->sequence, BUFFER_COLOUR) ? SCORE_OTHER_STEM : SCORE_LAST_RESORT;
    return candidate->buffer == BUFFER_UNNAMED ? SCORE_UNTOLD : SCORE_NEVER;
}

/* Chooses by name or, with `by_layers`, among the sequences with untelling names. `file` stays as it is where
 * nothing suits. */
static bool choose_sequence(struct search *search, enum buffer buffer, bool by_layers, int *file,
                            struct error *error)
{
    const struct sequence *best = NULL, *rival = NULL;
    int best_score = SCORE_NEVER, probed = 0;
    for (int i = 0; i < search->candidate_count; i++) {
        const struct candidate *candidate = &search->candidates[i];
        int score = buffer == BUFFER_COLOUR ? score_colour(candidate)
                                            : score_beside_colour(search, candidate, buffer);
        if (by_layers)
            score = candidate->buffer == BUFFER_UNNAMED ? SCORE_UNTOLD : SCORE_NEVER;
        if (score == SCORE_UNTOLD && probed++ < MOST_PROBED)
            score = score_by_layers(search, candidate, buffer);
        if (score < SCORE_NEVER && score <= best_score) {
            rival = score == best_score ? best : NULL;
            best = candidate->sequence;
            best_score = score;
        }
    }
    if (!rival)
        return !best || use_sequence(search, best, file, error);
    char *first = pattern_text(&rival->pattern), *second = pattern_text(&best->pattern);
    error_set(error, ERROR_INPUT, "%s and %s could both be %s; choose with --%s PATTERN", first, second,
              BUFFER_NAMES[buffer], BUFFER_NAMES[buffer]);
    free(first);
    free(second);
    return false;
}

/* ---- Channels ---- */

/* The name by which exr_find_channel finds it in every frame. */
static char *lasting_name(const struct exr_file *file, const struct exr_channel *channel)
{
    bool needs_part = file->part_count > 1 && *channel->part->name &&
                      (!strchr(channel->name, '.') || exr_find_channel(file, channel->name) != channel);
    return needs_part ? memory_printf("%s.%s", channel->part->name, channel->name)
                      : memory_printf("%s", channel->name);
}

static void add_planes(struct search *search, enum buffer buffer, int file,
                       const struct buffer_channels *found)
{
    struct capture *capture = search->capture;
    if (buffer == BUFFER_COLOUR) {
        capture->width = search->headers[file]->width;
        capture->height = search->headers[file]->height;
        capture->x = search->headers[file]->x;
        capture->y = search->headers[file]->y;
    }
    struct capture_buffer *target = &capture->buffers[buffer];
    *target = (struct capture_buffer){.file = file, .plane_count = found->count};
    for (int i = 0; i < found->count; i++) {
        struct capture_plane *plane = &target->planes[i];
        *plane = (struct capture_plane){(int)found->channels[i]->type, capture->frame_bytes,
                                        lasting_name(search->headers[file], found->channels[i])};
        if (i > 0 && found->channels[i] == found->channels[i - 1])
            plane->offset = plane[-1].offset;
        else
            capture->frame_bytes += plane_bytes(plane->type, capture->width, capture->height);
    }
}

static bool fail_with_channel_remedy(const struct search *search, enum buffer buffer, int file,
                                     struct error *error)
{
    error_append(error, "; choose with --%s-layer NAME or --%s-channels NAMES", BUFFER_NAMES[buffer],
                 BUFFER_NAMES[buffer]);
    return FAIL_WITHIN(error, "frame %d", sample_number(search, &search->capture->files[file]));
}

/* Looks among the layers of the files already in use. */
static bool search_used_files(struct search *search, enum buffer buffer, struct error *error)
{
    for (int file = 0; file < search->capture->file_count && !capture_has(search->capture, buffer); file++) {
        struct buffer_channels found;
        if (!buffer_channels_search(&found, search->headers[file], buffer, error))
            return fail_with_channel_remedy(search, buffer, file, error);
        if (found.count)
            add_planes(search, buffer, file, &found);
    }
    return true;
}

static bool find_buffer(struct search *search, enum buffer buffer, const struct buffer_source *source,
                        struct error *error)
{
    int file = -1;
    if (source->pattern && strcmp(source->pattern, CAPTURE_NONE) == 0)
        return true;
    if (!(source->pattern ? use_pattern(search, buffer, source->pattern, &file, error)
                          : choose_sequence(search, buffer, false, &file, error)))
        return false;
    if (file < 0 && buffer == BUFFER_COLOUR)
        return true;
    if (file < 0 && !buffer_source_is_given(source)) {
        if (!search_used_files(search, buffer, error))
            return false;
        if (capture_has(search->capture, buffer) || buffer > BUFFER_MOTION)
            return true;
        return choose_sequence(search, buffer, true, &file, error) &&
               search_used_files(search, buffer, error);
    }
    file = MAX(file, 0);
    struct buffer_channels found;
    if (!buffer_channels_require(&found, search->headers[file], buffer, source, error))
        return fail_with_channel_remedy(search, buffer, file, error);
    add_planes(search, buffer, file, &found);
    return true;
}

static bool require_buffer(const struct search *search, enum buffer buffer, struct error *error)
{
    if (capture_has(search->capture, buffer))
        return true;
    const char *name = BUFFER_NAMES[buffer];
    error_set(error, ERROR_INPUT, "no %s: found no %s.####.exr", name, name);
    if (search->headers[0]) {
        error_append(error, ", and no such layer in %s", search->headers[0]->path);
        buffer_append_channels(error, search->headers[0]);
    }
    append_folder_contents(search, error);
    if (buffer == BUFFER_COLOUR) {
        error_append(error, "; name the files with --%s PATTERN", name);
        return false;
    }
    error_append(error, "; name it with --%s PATTERN, --%s-layer NAME or --%s-channels NAMES", name, name,
                 name);
    return false;
}

bool capture_find_buffers(struct capture *capture, const struct buffer_source sources[BUFFER_COUNT],
                          int number, struct error *error)
{
    struct search search = {.capture = capture, .number = number};
    bool ok = list_candidates(&search, error);
    for (int buffer = 0; ok && buffer < BUFFER_COUNT; buffer++) {
        ok = find_buffer(&search, buffer, &sources[buffer], error) &&
             (buffer > BUFFER_DEPTH || require_buffer(&search, buffer, error));
        if (ok && buffer == BUFFER_COLOUR)
            search.colour_stem = describe(&capture->files[0], capture->folder).stem;
    }

    for (int file = 0; file < capture->file_count; file++)
        exr_close(search.headers[file]);
    for (int i = 0; i < search.candidate_count; i++)
        free(search.candidates[i].stem);
    free(search.candidates);
    free(search.colour_stem);
    sequence_list_destroy(&search.list);
    return ok;
}
