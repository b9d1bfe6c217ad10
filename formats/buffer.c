#include "formats/buffer.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/numbers.h"

const char *const BUFFER_NAMES[BUFFER_COUNT] = {"color", "depth", "motion", "normal", "reactive", "overlay"};

static void replace_text(char **text, const char *with)
{
    free(*text);
    *text = with ? memory_printf("%s", with) : NULL;
}

void buffer_source_override(struct buffer_source *source, const struct buffer_source *above)
{
    if (above->pattern)
        replace_text(&source->pattern, above->pattern);
    if (above->pattern || above->layer)
        replace_text(&source->layer, above->layer);
    if (buffer_source_is_given(above))
        replace_text(&source->channels, above->channels);
}

void buffer_source_destroy(struct buffer_source *source)
{
    free(source->pattern);
    free(source->layer);
    free(source->channels);
    *source = (struct buffer_source){0};
}

/* ---- Telling names ---- */

/* Lower case and without separators. Between a buffer's names, the earlier is preferred. */
static const char *const *const TELLING_NAMES[] = {
    [BUFFER_COLOUR] = (const char *const[]){"color", "colour", "combined", "beauty", "finalimage",
                                            "scenecolor", "rgba", "rgb", "image", "composite", NULL},
    [BUFFER_DEPTH] = (const char *const[]){"depth", "worlddepth", "scenedepth", "lineardepth", "zdepth",
                                           "linearz", "z", NULL},
    [BUFFER_MOTION] =
        (const char *const[]){"motion", "motionvectors", "motionvector", "backward", "velocity", "vector",
                              "vectors", "mvec", "mvecs", "mv", "flow", "speed", "forward", NULL},
    [BUFFER_NORMAL] = (const char *const[]){"normal", "normals", "worldnormal", "normw", NULL},
    [BUFFER_REACTIVE] = (const char *const[]){"reactive", "reactivemask", "responsivemask", NULL},
    [BUFFER_OVERLAY] = (const char *const[]){"overlay", "ui", "hud", NULL},
    [BUFFER_UNNAMED] = (const char *const[]){NULL},
    [BUFFER_UNWANTED] =
        (const char *const[]){"truth", "gt", "albedo", "basecolor", "diffusecolor", "specularcolor",
                              "noisyimage", "denoisingnormal", "denoisingdepth", "viewnormal", "mvecw",
                              "position", "posw", "resolved", NULL},
};

/* Words part at anything but a letter, and where a capital follows a small letter. */
static bool starts_word(const char *name, size_t at)
{
    unsigned char letter = name[at], before = at ? name[at - 1] : ' ';
    return !isalpha(before) || (islower(before) && isupper(letter));
}

/* Whether the whole words of `name` that end at `end` spell `telling`, and where they start. */
static bool match_words(const char *name, size_t end, const char *telling, size_t *start)
{
    for (size_t left = strlen(telling); left > 0; left--) {
        end -= end > 0 && strchr("_- ", name[end - 1]);
        if (end == 0 || tolower((unsigned char)name[--end]) != telling[left - 1])
            return false;
    }
    *start = end;
    return starts_word(name, end);
}

struct telling {
    int buffer, rank;
    size_t start, end;
};

/* The last telling word decides, and of those that end there, the longest: "ColorGrade_depth" is depth and
 * "BaseColor" is unwanted. */
static struct telling find_telling_name(const char *name, size_t length)
{
    int weakness = 0;
    for (size_t end = length; end > 0; end--) {
        if (!isalpha((unsigned char)name[end - 1]) ||
            (end < length && isalpha((unsigned char)name[end]) && !starts_word(name, end)))
            continue;
        struct telling best = {BUFFER_UNNAMED, .start = end};
        for (int buffer = 0; buffer < (int)COUNT_OF(TELLING_NAMES); buffer++)
            for (int i = 0; TELLING_NAMES[buffer][i]; i++) {
                size_t start;
                if (match_words(name, end, TELLING_NAMES[buffer][i], &start) && start < best.start)
                    best = (struct telling){buffer, i + weakness, start, end};
            }
        if (best.buffer != BUFFER_UNNAMED)
            return best;
        weakness = BUFFER_WEAK_RANK;
    }
    return (struct telling){.buffer = BUFFER_UNNAMED};
}

int buffer_named_by(const char *name, int *rank)
{
    struct telling telling = find_telling_name(name, strlen(name));
    if (rank)
        *rank = telling.rank;
    return strcasestr(name, "truth") ? BUFFER_UNWANTED : telling.buffer;
}

char *buffer_name_stem(const char *name)
{
    char *stem = memory_printf("%s", name), *out = stem;
    struct telling telling = find_telling_name(name, strlen(name));
    for (int buffer = telling.buffer; buffer != BUFFER_UNNAMED && telling.buffer == buffer;
         telling = find_telling_name(name, telling.start))
        memset(stem + telling.start, ' ', telling.end - telling.start);
    for (const char *in = stem; *in; in++)
        if (!strchr(" ._-/", *in))
            *out++ = *in;
    *out = '\0';
    return stem;
}

/* ---- Layers ---- */

/* The channels of one part whose names agree up to their last dot. */
struct layer {
    const struct exr_part *part;
    const char *prefix;
    size_t length; /* without the dot */
};

static struct layer layer_of(const struct exr_channel *channel)
{
    const char *dot = strrchr(channel->name, '.');
    return (struct layer){channel->part, channel->name, dot ? dot - channel->name : 0};
}

static bool is_in_layer(const struct exr_channel *channel, struct layer layer)
{
    return channel->part == layer.part && strncmp(channel->name, layer.prefix, layer.length) == 0 &&
           layer_of(channel).length == layer.length;
}

static const char *short_name(const struct exr_channel *channel)
{
    size_t length = layer_of(channel).length;
    return channel->name + length + (length > 0);
}

/* Where channels have no prefix, their part's name stands for it. */
static struct layer with_part_name(struct layer layer)
{
    return layer.length ? layer : (struct layer){layer.part, layer.part->name, strlen(layer.part->name)};
}

/* "ViewLayer.Vector" answers to that and to either half, and a part's channels to the part's name. */
static bool layer_answers_to(struct layer layer, const char *name)
{
    size_t length = strlen(name);
    if (!length)
        return !layer.length;
    if (strcasecmp(layer.part->name, name) == 0)
        return true;
    if (length > layer.length)
        return false;
    const char *tail = layer.prefix + layer.length - length;
    return (strncasecmp(layer.prefix, name, length) == 0 && layer.prefix[length] == '.') ||
           (tail > layer.prefix && tail[-1] == '.' && strncasecmp(tail, name, length) == 0);
}

/* Takes the layer's channels with these short names, which are parted by commas. */
static bool take_channels(struct buffer_channels *found, struct layer layer, const char *names)
{
    *found = (struct buffer_channels){0};
    for (const char *name = names; *name && found->count < BUFFER_MAX_CHANNELS;) {
        size_t length = strcspn(name, ",");
        const struct exr_channel *match = NULL;
        for (int i = 0; !match && i < layer.part->channel_count; i++) {
            const struct exr_channel *channel = &layer.part->channels[i];
            if (is_in_layer(channel, layer) && strlen(short_name(channel)) == length &&
                strncasecmp(short_name(channel), name, length) == 0)
                match = channel;
        }
        if (!match) {
            found->count = 0;
            return false;
        }
        found->channels[found->count++] = match;
        name += length + (name[length] == ',');
    }
    return true;
}

static int channels_in_layer(struct layer layer, const struct exr_channel **first)
{
    int count = 0;
    for (int i = layer.part->channel_count - 1; i >= 0; i--)
        if (is_in_layer(&layer.part->channels[i], layer)) {
            *first = &layer.part->channels[i];
            count++;
        }
    return count;
}

/* The usual channel names, best first. */
static const char *const USUAL_CHANNELS[BUFFER_COUNT][7] = {
    [BUFFER_COLOUR] = {"R,G,B,A", "R,G,B", "red,green,blue,alpha", "red,green,blue", NULL},
    [BUFFER_DEPTH] = {"Z", "depth", "R", "Y", "V", "red", NULL},
    [BUFFER_MOTION] = {"R,G", "X,Y", "U,V", "red,green", NULL},
    [BUFFER_NORMAL] = {"R,G,B", "X,Y,Z", "red,green,blue", NULL},
    [BUFFER_REACTIVE] = {"Y", "R", "X", "V", "red", NULL},
    [BUFFER_OVERLAY] = {"R,G,B,A", "red,green,blue,alpha", NULL},
};

static bool take_usual_channels(struct buffer_channels *found, struct layer layer, enum buffer buffer)
{
    assert(buffer < BUFFER_COUNT);
    for (const char *const *names = USUAL_CHANNELS[buffer]; *names; names++)
        if (take_channels(found, layer, *names))
            return true;
    const struct exr_channel *only = NULL;
    int count = channels_in_layer(layer, &only);
    if (buffer == BUFFER_COLOUR || buffer == BUFFER_OVERLAY)
        return (count == 2 && take_channels(found, layer, "Y,Y,Y,A")) ||
               (count == 1 && buffer == BUFFER_COLOUR && take_channels(found, layer, "Y,Y,Y"));
    if (count != 1 || (buffer != BUFFER_DEPTH && buffer != BUFFER_REACTIVE))
        return false;
    *found = (struct buffer_channels){{only}, 1};
    return true;
}

/* ---- Choosing among layers ---- */

struct choice {
    const struct exr_file *file;
    enum buffer buffer;
    const char *layer_name, *channel_names; /* the user's, or NULL */
    bool must_hold;                         /* the file is known to hold the buffer */
};

enum {
    RANK_QUALIFIED = BUFFER_WEAK_RANK / 2, /* added for words before the telling one */
    RANK_PLAIN = 2 * BUFFER_WEAK_RANK,     /* channels with no layer */
    RANK_UNTOLD,                           /* a layer whose name says nothing */
    RANK_NEVER
};

/* How likely a layer is to be the buffer; lower is better. */
static int rank_layer(const struct choice *choice, struct layer layer)
{
    if (choice->layer_name && !layer_answers_to(layer, choice->layer_name))
        return RANK_NEVER;
    /* Only a layer's last name counts: a view layer may be called anything. */
    struct layer named = with_part_name(layer);
    const char *dot = memrchr(named.prefix, '.', named.length);
    const char *last = dot ? dot + 1 : named.prefix;
    struct telling telling = find_telling_name(last, named.prefix + named.length - last);
    /* "Glossy Color" is not the colour where there is a "Combined", nor is Blender's "Composite.Combined". */
    bool is_qualified = telling.start > 0 || strncmp(named.prefix, "Composite.", strlen("Composite.")) == 0;
    int told = telling.buffer, rank = telling.rank + (is_qualified ? RANK_QUALIFIED : 0);
    if (choice->buffer == BUFFER_COLOUR && !layer.length && told == BUFFER_UNNAMED)
        return named.length ? RANK_PLAIN : -1;
    if (told == (int)choice->buffer && (rank < BUFFER_WEAK_RANK || choice->must_hold))
        return rank;
    if (!choice->must_hold || (told != BUFFER_UNNAMED && !choice->layer_name))
        return RANK_NEVER;
    return named.length ? RANK_UNTOLD : RANK_PLAIN;
}

/* Beside colour, plain R, G and B are the colour, and only a plain Z is something else. */
static bool take_from_layer(struct buffer_channels *found, const struct choice *choice, struct layer layer,
                            int *rank)
{
    if (choice->channel_names)
        return *rank < RANK_NEVER && take_channels(found, layer, choice->channel_names);
    if (*rank < RANK_NEVER)
        return take_usual_channels(found, layer, choice->buffer);
    *rank = RANK_PLAIN;
    return choice->buffer == BUFFER_DEPTH && !choice->layer_name && !layer.length &&
           !take_channels(found, layer, "X,Y") && take_channels(found, layer, "Z");
}

static bool choose_layer(struct buffer_channels *found, const struct choice *choice, struct error *error)
{
    *found = (struct buffer_channels){0};
    int best = RANK_NEVER;
    const struct exr_channel *rival = NULL;
    for (int i = 0; i < choice->file->channel_count; i++) {
        const struct exr_channel *channel = &choice->file->channels[i];
        struct layer layer = layer_of(channel);
        if ((i > 0 && is_in_layer(channel - 1, layer)) ||
            (found->count && is_in_layer(found->channels[0], layer)))
            continue;
        int rank = rank_layer(choice, layer);
        struct buffer_channels candidate = {0};
        if (!take_from_layer(&candidate, choice, layer, &rank) || rank > best)
            continue;
        rival = rank == best ? candidate.channels[0] : NULL;
        if (rank < best)
            *found = candidate;
        best = rank;
    }
    if (!rival)
        return true;
    struct layer first = with_part_name(layer_of(found->channels[0])),
                 second = with_part_name(layer_of(rival));
    return FAIL(error, ERROR_INPUT, "%s: the layers \"%.*s\" and \"%.*s\" could both be %s",
                choice->file->path, (int)first.length, first.prefix, (int)second.length, second.prefix,
                BUFFER_NAMES[choice->buffer]);
}

/* ---- The public searches ---- */

void buffer_append_channels(struct error *error, const struct exr_file *file)
{
    /* Leaves the message room for its remedy. */
    size_t room = strlen(error->message) + sizeof error->message / 2;
    int listed = 0;
    for (; listed < file->channel_count && strlen(error->message) < room; listed++) {
        const struct exr_channel *channel = &file->channels[listed];
        struct layer layer = layer_of(channel), named = file->part_count > 1 ? with_part_name(layer) : layer;
        if (named.length && listed > 0 && is_in_layer(channel - 1, layer))
            error_append(error, "/%s", short_name(channel));
        else
            error_append(error, "%s%.*s%s%s", listed ? ", " : " (has ", (int)named.length, named.prefix,
                         named.length ? "." : "", short_name(channel));
    }
    if (listed < file->channel_count)
        error_append(error, " and %d more", file->channel_count - listed);
    error_append(error, listed ? ")" : " (has none)");
}

static bool take_whole_names(struct buffer_channels *found, const struct exr_file *file, const char *names)
{
    *found = (struct buffer_channels){0};
    char *copy = memory_printf("%s", names), *rest = copy;
    bool ok = true;
    for (const char *name; ok && found->count < BUFFER_MAX_CHANNELS && (name = strsep(&rest, ","));)
        ok = (found->channels[found->count++] = exr_find_channel(file, name));
    free(copy);
    found->count = ok ? found->count : 0;
    return ok;
}

/* The list without the spaces that people type after commas, or NULL if it is the wrong length. */
static char *tidy_channel_names(const char *names, enum buffer buffer, struct error *error)
{
    static const int LEAST[BUFFER_COUNT] = {3, 1, 2, 3, 1, 4}, MOST[BUFFER_COUNT] = {4, 1, 2, 3, 1, 4};
    char *tidy = memory_zeroed(strlen(names) + 1, 1), *out = tidy;
    int count = 1;
    for (const char *in = names; *in; in += *in == ',' ? 1 + strspn(in + 1, " ") : 1) {
        count += *in == ',';
        *out++ = *in;
    }
    if (out > tidy && out[-1] != ',' && count >= LEAST[buffer] && count <= MOST[buffer])
        return tidy;
    error_set(error, ERROR_INPUT, "\"%s\" is not %s%d channel name%s, as %s needs (such as %s)", names,
              LEAST[buffer] < MOST[buffer] ? "3 or " : "", MOST[buffer],
              MOST[buffer] > 1 ? "s parted by commas" : "", BUFFER_NAMES[buffer], USUAL_CHANNELS[buffer][0]);
    free(tidy);
    return NULL;
}

bool buffer_channels_require(struct buffer_channels *found, const struct exr_file *file, enum buffer buffer,
                             const struct buffer_source *source, struct error *error)
{
    char *names = NULL;
    if (source && source->channels && !(names = tidy_channel_names(source->channels, buffer, error)))
        return false;
    struct choice choice = {file, buffer, source ? source->layer : NULL, names, .must_hold = true};
    bool ok = (names && !choice.layer_name && take_whole_names(found, file, names)) ||
              choose_layer(found, &choice, error);
    if (ok && !found->count) {
        ok = FAIL(error, ERROR_INPUT, "%s: no channel%s %s for %s", file->path,
                  strchr(names ? names : USUAL_CHANNELS[buffer][0], ',') ? "s" : "",
                  names ? names : USUAL_CHANNELS[buffer][buffer == BUFFER_COLOUR], BUFFER_NAMES[buffer]);
        if (choice.layer_name)
            error_append(error, " in a layer \"%s\"", choice.layer_name);
        buffer_append_channels(error, file);
    }
    free(names);
    return ok;
}

bool buffer_channels_search(struct buffer_channels *found, const struct exr_file *file, enum buffer buffer,
                            struct error *error)
{
    return choose_layer(found, &(struct choice){.file = file, .buffer = buffer}, error);
}
