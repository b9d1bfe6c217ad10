#include "formats/convention.h"

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/json.h"
#include "base/memory.h"
#include "formats/sequence.h"

const struct convention CONVENTION_DEFAULTS = {
    .motion_scale = {1, 1}, .jitter_phases = 8, .jitter_start = 1, .depth_scale = 1};

#define FIELD(member, flag, text, ...)                                                                       \
    {                                                                                                        \
        .name = (flag), .help = (text), .offset = offsetof(struct convention, member), __VA_ARGS__           \
    }
#define CHOICE(member, flag, text, ...)                                                                      \
    FIELD(member, flag, text, .type = CONVENTION_CHOICE, .choices = (const char *const[]){__VA_ARGS__, NULL})
#define NUMBER(member, flag, kind, shown, text) FIELD(member, flag, text, .type = (kind), .argument = (shown))

const struct convention_field_info CONVENTION_FIELDS[CONVENTION_FIELD_COUNT] = {
    [CONVENTION_MOTION_SOURCE] =
        CHOICE(motion_source, "motion-source",
               "Take motion from its files, or from depth and the camera alone", "file", "camera"),
    [CONVENTION_MOTION_UNIT] =
        CHOICE(motion_unit, "motion-unit", "The unit of motion; the picture is 1 across in uv and 2 in ndc",
               "pixels", "uv", "ndc"),
    [CONVENTION_MOTION_DIRECTION] = CHOICE(motion_direction, "motion-direction",
                                           "Whether motion points to the previous position or away from it",
                                           "to-previous", "from-previous"),
    [CONVENTION_MOTION_Y] = CHOICE(motion_y, "motion-y", "Which way motion's Y axis points", "down", "up"),
    [CONVENTION_MOTION_JITTER] =
        CHOICE(motion_jitter, "motion-jitter", "Whether motion has the two frames' jitter in it", "excluded",
               "included"),
    [CONVENTION_MOTION_ZOOM] =
        CHOICE(motion_zoom, "motion-zoom", "Whether motion has changes of focal length and lens shift in it",
               "included", "excluded"),
    [CONVENTION_MOTION_SCALE] = NUMBER(motion_scale, "motion-scale", CONVENTION_PAIR, "X,Y",
                                       "Multiplies stored motion, after the bias"),
    [CONVENTION_MOTION_BIAS] =
        NUMBER(motion_bias, "motion-bias", CONVENTION_PAIR, "X,Y", "The stored value that means no motion"),
    [CONVENTION_MOTION_ENCODING] =
        CHOICE(motion_encoding, "motion-encoding", "How motion is packed", "plain", "unreal", "unreal-sqrt"),
    [CONVENTION_MOTION_UNWRITTEN] =
        CHOICE(motion_unwritten, "motion-unwritten", "The stored value that marks a pixel with no vector",
               "none", "zero", "x-zero", "minus-one", "above-one"),
    [CONVENTION_JITTER] = CHOICE(jitter, "jitter", "Take jitter from the log or from a Halton(2,3) sequence",
                                 "log", "none", "halton", "zero-halton"),
    [CONVENTION_JITTER_PHASES] =
        NUMBER(jitter_phases, "jitter-phases", CONVENTION_INTEGER, "N", "The length of the Halton sequence"),
    [CONVENTION_JITTER_START] = NUMBER(jitter_start, "jitter-start", CONVENTION_INTEGER, "FRAME",
                                       "The frame with the first Halton phase, if not the capture's first"),
    [CONVENTION_JITTER_UNIT] =
        CHOICE(jitter_unit, "jitter-unit", "The unit of the log's jitter", "pixels", "uv", "ndc"),
    [CONVENTION_JITTER_X] =
        CHOICE(jitter_x, "jitter-x", "Which way positive X jitter moves the sample", "right", "left"),
    [CONVENTION_JITTER_Y] =
        CHOICE(jitter_y, "jitter-y", "Which way positive Y jitter moves the sample", "down", "up"),
    [CONVENTION_DEPTH_KIND] =
        CHOICE(depth_kind, "depth-kind", "What the depth files hold; device is 0..1 with 0 near", "linear",
               "device", "reversed", "radial", "inverse"),
    [CONVENTION_DEPTH_NEAR] = NUMBER(depth_near, "depth-near", CONVENTION_POSITIVE, "DISTANCE",
                                     "The near plane of 0..1 depth, if not the projection's"),
    [CONVENTION_DEPTH_FAR] = NUMBER(depth_far, "depth-far", CONVENTION_POSITIVE, "DISTANCE",
                                    "The far plane of 0..1 depth, or inf, if not the projection's"),
    [CONVENTION_DEPTH_SCALE] = NUMBER(depth_scale, "depth-scale", CONVENTION_POSITIVE, "FACTOR",
                                      "Turns distances in the depth files into the matrices' unit"),
    [CONVENTION_MATRIX_LAYOUT] =
        CHOICE(matrix_layout, "matrix-layout", "How the log lists a matrix that acts on column vectors",
               "rows", "columns"),
    [CONVENTION_CLIP_Y] =
        CHOICE(clip_y, "clip-y", "Which way the projection's Y axis points in the picture", "up", "down"),
};

/* ---- Fields as text ---- */

static const void *field_value(const struct convention *convention, enum convention_field field)
{
    return (const char *)convention + CONVENTION_FIELDS[field].offset;
}

int *convention_choice(struct convention *convention, enum convention_field field)
{
    return (int *)field_value(convention, field);
}

void convention_copy_field(struct convention *to, const struct convention *from, enum convention_field field,
                           enum convention_origin origin)
{
    size_t size = CONVENTION_FIELDS[field].type == CONVENTION_PAIR ? sizeof(float[2]) : sizeof(float);
    memmove(convention_choice(to, field), field_value(from, field), size);
    to->origin[field] = origin;
}

bool convention_find_choice(const char *const *choices, const char *text, int *index, struct error *error)
{
    for (*index = 0; choices[*index]; ++*index)
        if (strcasecmp(text, choices[*index]) == 0)
            return true;
    error_set(error, ERROR_INPUT, "\"%s\" is not one of %s", text, choices[0]);
    for (int i = 1; choices[i]; i++)
        error_append(error, ", %s", choices[i]);
    return false;
}

static bool parse_integer(int *value, const char *text, int least, struct error *error)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > FRAME_NUMBER_LIMIT)
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a whole number from %d to %d", text, least,
                    FRAME_NUMBER_LIMIT);
    *value = (int)number;
    return true;
}

static bool parse_positive(float *value, const char *text, bool may_be_infinite, struct error *error)
{
    char *end;
    *value = strtof(text, &end);
    return (!*end && *value >= FLT_MIN && (may_be_infinite || isfinite(*value))) ||
           FAIL(error, ERROR_INPUT, "\"%s\" is not a number above 0%s", text,
                may_be_infinite ? ", or inf" : "");
}

static bool parse_pair(float pair[2], const char *text, bool may_be_zero, struct error *error)
{
    char *end;
    pair[0] = pair[1] = strtof(text, &end);
    if (end > text && *end == ',') {
        const char *second = end + 1;
        pair[1] = strtof(second, &end);
        end -= end == second;
    }
    if (end == text || *end || !isfinite(pair[0]) || !isfinite(pair[1]))
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a number, or two as X,Y", text);
    return may_be_zero || (isnormal(pair[0]) && isnormal(pair[1])) ||
           FAIL(error, ERROR_INPUT, "\"%s\" has a factor of 0; write X,Y with a point for decimals", text);
}

bool convention_set(struct convention *convention, enum convention_field field, const char *text,
                    enum convention_origin origin, struct error *error)
{
    struct convention parsed = *convention;
    void *value = convention_choice(&parsed, field);
    bool ok = false;
    switch (CONVENTION_FIELDS[field].type) {
    case CONVENTION_CHOICE:
        ok = convention_find_choice(CONVENTION_FIELDS[field].choices, text, value, error);
        break;
    case CONVENTION_INTEGER:
        ok = parse_integer(value, text, field == CONVENTION_JITTER_PHASES ? 1 : -FRAME_NUMBER_LIMIT, error);
        break;
    case CONVENTION_POSITIVE:
        ok = parse_positive(value, text, field == CONVENTION_DEPTH_FAR, error);
        break;
    case CONVENTION_PAIR:
        ok = parse_pair(value, text, field == CONVENTION_MOTION_BIAS, error);
        break;
    }
    if (ok)
        convention_copy_field(convention, &parsed, field, origin);
    return ok;
}

struct convention_text convention_get(const struct convention *convention, enum convention_field field)
{
    const int *integer = field_value(convention, field);
    const float *real = field_value(convention, field);
    struct convention_text value = {""};
    switch (CONVENTION_FIELDS[field].type) {
    case CONVENTION_CHOICE:
        snprintf(value.text, sizeof value.text, "%s", CONVENTION_FIELDS[field].choices[*integer]);
        break;
    case CONVENTION_INTEGER:
        snprintf(value.text, sizeof value.text, "%d", *integer);
        break;
    case CONVENTION_POSITIVE:
        snprintf(value.text, sizeof value.text, "%.9g", json_shortest(real[0]));
        break;
    case CONVENTION_PAIR:
        snprintf(value.text, sizeof value.text, "%.9g,%.9g", json_shortest(real[0]), json_shortest(real[1]));
        break;
    }
    return value;
}

bool convention_differs(const struct convention *a, const struct convention *b, enum convention_field field)
{
    return strcmp(convention_get(a, field).text, convention_get(b, field).text) != 0;
}

char *convention_flags(const struct convention *wanted, const struct convention *base)
{
    char flags[CONVENTION_FIELD_COUNT * 80] = "";
    int used = 0;
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (convention_differs(wanted, base, field))
            used += snprintf(flags + used, sizeof flags - used, "%s--%s %s", used ? " " : "",
                             CONVENTION_FIELDS[field].name, convention_get(wanted, field).text);
    return memory_printf("%s", flags);
}

void convention_override(struct convention *convention, const struct convention *above)
{
    if (above->engine && (above->engine != convention->engine || convention->engine_origin < ORIGIN_PRESET)) {
        struct convention below = *convention;
        convention_apply_preset(convention, above->engine, above->engine_origin);
        for (int field = 0; below.engine == above->engine && field < CONVENTION_FIELD_COUNT; field++)
            if (below.origin[field] >= ORIGIN_LOG)
                convention_copy_field(convention, &below, field, below.origin[field]);
    }
    for (int field = 0; field < CONVENTION_FIELD_COUNT; field++)
        if (above->origin[field] >= ORIGIN_LOG)
            convention_copy_field(convention, above, field, above->origin[field]);
}

/* ---- Arithmetic ---- */

static double pixels_per_unit(int unit, int size)
{
    return unit == UNIT_UV ? size : unit == UNIT_NDC ? size / 2.0 : 1;
}

struct motion_decoding convention_motion_decoding(const struct convention *convention, int width, int height)
{
    bool is_packed = convention->motion_encoding != ENCODING_PLAIN;
    double packed_zero = is_packed ? 32767.0 / 65535 : 0, packed_unit = is_packed ? 0.2495 : 1;
    double direction = convention->motion_direction == MOTION_FROM_PREVIOUS ? -1 : 1;
    const double sign[2] = {direction, convention->motion_y == Y_UP ? -direction : direction};
    const int size[2] = {width, height};
    struct motion_decoding decoding = {.is_squared = convention->motion_encoding == ENCODING_UNREAL_SQRT};
    for (int axis = 0; axis < 2; axis++) {
        double scale = convention->motion_scale[axis];
        decoding.bias[axis] = (float)(convention->motion_bias[axis] + packed_zero);
        decoding.gain[axis] = (float)(scale / packed_unit);
        decoding.to_pixels[axis] = (float)(sign[axis] * pixels_per_unit(convention->motion_unit, size[axis]));
    }
    return decoding;
}

void motion_decode(const struct motion_decoding *decoding, float motion[2])
{
    for (int axis = 0; axis < 2; axis++) {
        float value = (motion[axis] - decoding->bias[axis]) * decoding->gain[axis];
        motion[axis] = (decoding->is_squared ? value * fabsf(value) / 2 : value) * decoding->to_pixels[axis];
    }
}

void motion_encode(const struct motion_decoding *decoding, float motion[2])
{
    for (int axis = 0; axis < 2; axis++) {
        float value = motion[axis] / decoding->to_pixels[axis];
        if (decoding->is_squared)
            value = copysignf(sqrtf(2 * fabsf(value)), value);
        motion[axis] = value / decoding->gain[axis] + decoding->bias[axis];
    }
}

static double radical_inverse(int index, int base)
{
    double sum = 0, place = 1;
    for (; index > 0; index /= base) {
        place /= base;
        sum += place * (index % base);
    }
    return sum;
}

void jitter_halton(int phase, double jitter[2])
{
    jitter[0] = radical_inverse(phase + 1, 2) - 0.5;
    jitter[1] = radical_inverse(phase + 1, 3) - 0.5;
}

/* Native pixels in one unit of the convention's jitter. */
static void jitter_factors(const struct convention *convention, int unit, int width, int height,
                           double factors[2])
{
    factors[0] = pixels_per_unit(unit, width) * (convention->jitter_x == X_LEFT ? -1 : 1);
    factors[1] = pixels_per_unit(unit, height) * (convention->jitter_y == Y_UP ? -1 : 1);
}

void convention_jitter(const struct convention *convention, int frame_number, const double logged[2],
                       int width, int height, double jitter[2])
{
    bool is_logged = convention->jitter == JITTER_LOG;
    double given[2] = {is_logged ? logged[0] : 0, is_logged ? logged[1] : 0};
    int phase = (frame_number - convention->jitter_start) % convention->jitter_phases;
    phase += phase < 0 ? convention->jitter_phases : 0;
    if (convention->jitter == JITTER_HALTON)
        jitter_halton(phase, given);
    else if (convention->jitter == JITTER_ZERO_HALTON && phase > 0)
        jitter_halton(phase - 1, given);

    double factors[2];
    jitter_factors(convention, is_logged ? convention->jitter_unit : UNIT_PIXELS, width, height, factors);
    jitter[0] = given[0] * factors[0];
    jitter[1] = given[1] * factors[1];
}

void convention_log_jitter(const struct convention *convention, const double jitter[2], int width, int height,
                           double logged[2])
{
    double factors[2];
    jitter_factors(convention, convention->jitter_unit, width, height, factors);
    logged[0] = jitter[0] / factors[0];
    logged[1] = jitter[1] / factors[1];
}
