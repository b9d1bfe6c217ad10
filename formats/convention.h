/* What a capture's numbers mean, who said so, and the engines' presets.
 * CONVENTION_FIELDS spells each field and value once: for flags, for the log, and for advice. */
#pragma once

#include "base/error.h"

/* In every list of values, the first is the native one. */
enum {
    MOTION_FROM_FILE,
    MOTION_FROM_CAMERA /* from depth and the matrices alone; motion files are not opened */
};
enum {
    UNIT_PIXELS,
    UNIT_UV, /* the picture is 1 across */
    UNIT_NDC /* the picture is 2 across */
};
enum {
    MOTION_TO_PREVIOUS,  /* previous position minus present */
    MOTION_FROM_PREVIOUS /* present position minus previous */
};
enum {
    X_RIGHT,
    X_LEFT
};
enum {
    Y_DOWN,
    Y_UP
};
enum {
    MOTION_JITTER_EXCLUDED,
    MOTION_JITTER_INCLUDED /* in pixels: stored = motion + this frame's jitter - the previous frame's */
};
enum {
    MOTION_ZOOM_INCLUDED,
    MOTION_ZOOM_EXCLUDED /* the previous position is given as this frame's projection would show it */
};
enum {
    ENCODING_PLAIN,
    ENCODING_UNREAL,     /* stored = value * 0.2495 + 32767 / 65535 */
    ENCODING_UNREAL_SQRT /* the same, of sign(value) * sqrt(2 |value|) */
};
/* The stored values that mark a pixel whose motion must be rebuilt from the camera. */
enum {
    UNWRITTEN_NONE,
    UNWRITTEN_ZERO,      /* x and y are 0 */
    UNWRITTEN_X_ZERO,    /* x is 0 */
    UNWRITTEN_MINUS_ONE, /* x and y are -1 or less */
    UNWRITTEN_ABOVE_ONE  /* x is above 1 */
};
enum {
    JITTER_LOG,
    JITTER_NONE,
    JITTER_HALTON,     /* Halton(2,3) from index 1, less 0.5 */
    JITTER_ZERO_HALTON /* (0, 0), then the same */
};
enum {
    DEPTH_LINEAR,   /* distance along the view axis */
    DEPTH_DEVICE,   /* a depth buffer, 0 at the near plane and 1 at the far */
    DEPTH_REVERSED, /* a depth buffer, 1 at the near plane and 0 at the far */
    DEPTH_RADIAL,   /* distance from the camera */
    DEPTH_INVERSE   /* 1 / distance along the view axis */
};
enum {
    MATRIX_ROWS,   /* row by row for column vectors, which is also column by column for row vectors */
    MATRIX_COLUMNS /* the transpose */
};
enum {
    CLIP_Y_UP,
    CLIP_Y_DOWN
};

enum convention_field {
    CONVENTION_MOTION_SOURCE,
    CONVENTION_MOTION_UNIT,
    CONVENTION_MOTION_DIRECTION,
    CONVENTION_MOTION_Y,
    CONVENTION_MOTION_JITTER,
    CONVENTION_MOTION_ZOOM,
    CONVENTION_MOTION_SCALE,
    CONVENTION_MOTION_BIAS,
    CONVENTION_MOTION_ENCODING,
    CONVENTION_MOTION_UNWRITTEN,
    CONVENTION_JITTER,
    CONVENTION_JITTER_PHASES,
    CONVENTION_JITTER_START,
    CONVENTION_JITTER_UNIT,
    CONVENTION_JITTER_X,
    CONVENTION_JITTER_Y,
    CONVENTION_DEPTH_KIND,
    CONVENTION_DEPTH_NEAR,
    CONVENTION_DEPTH_FAR,
    CONVENTION_DEPTH_SCALE,
    CONVENTION_MATRIX_LAYOUT,
    CONVENTION_CLIP_Y,
    CONVENTION_FIELD_COUNT
};

/* Where a value came from. From ORIGIN_PRESET on, the user declared it. */
enum convention_origin {
    ORIGIN_UNDECLARED, /* the native value, for want of any other */
    ORIGIN_RECOGNISED, /* expected, but the data may overrule it: a preset's guess, or any value of an engine
                          known only by its channel names or its log's layout */
    ORIGIN_MEASURED,   /* found from the pixels or the matrices */
    ORIGIN_PRESET,
    ORIGIN_LOG,
    ORIGIN_FLAG
};

struct convention {
    int motion_source, motion_unit, motion_direction, motion_y, motion_jitter, motion_zoom;
    float motion_scale[2], motion_bias[2]; /* value = (stored - bias) * scale, before all else */
    int motion_encoding, motion_unwritten;

    int jitter;
    int jitter_phases;
    int jitter_start; /* the frame that takes the first phase; by default the capture's first */
    int jitter_unit;  /* of the log's numbers; a named sequence is in pixels */
    int jitter_x,
        jitter_y; /* which way a positive number moves the sample; the picture moves the other way */

    int depth_kind;
    float depth_near, depth_far; /* 0 where not given: take them from the projection. Far may be INFINITY */
    float depth_scale;           /* the matrices' units in one unit of linear, radial or inverted depth */

    int matrix_layout, clip_y;

    enum convention_origin origin[CONVENTION_FIELD_COUNT];
    const struct engine_preset *engine; /* NULL where none was named or recognised */
    enum convention_origin engine_origin;
};

/* The native values, all undeclared. */
extern const struct convention CONVENTION_DEFAULTS;

enum convention_type {
    CONVENTION_CHOICE,   /* int: an index into `choices` */
    CONVENTION_INTEGER,  /* int */
    CONVENTION_POSITIVE, /* float */
    CONVENTION_PAIR      /* float[2], written "X,Y", or one number for both */
};

struct convention_field_info {
    const char *name; /* "motion-unit": the flag without its dashes, and the key in the log's "conventions" */
    const char *const *choices; /* ends with NULL; only for CONVENTION_CHOICE */
    const char *argument;       /* for help, as in "X,Y"; only for the other types */
    const char *help;
    enum convention_type type;
    int offset; /* in struct convention */
};

extern const struct convention_field_info CONVENTION_FIELDS[CONVENTION_FIELD_COUNT];

/* Parses a value. The error names what is allowed but not the field, which callers spell their own way. */
bool convention_set(struct convention *convention, enum convention_field field, const char *text,
                    enum convention_origin origin, struct error *error);

/* A field's value as convention_set takes it. */
struct convention_text {
    char text[48];
};
struct convention_text convention_get(const struct convention *convention, enum convention_field field);

/* The int behind a CONVENTION_CHOICE or CONVENTION_INTEGER field, for code that walks over candidates. */
int *convention_choice(struct convention *convention, enum convention_field field);

static inline bool convention_is_declared(const struct convention *convention, enum convention_field field)
{
    return convention->origin[field] >= ORIGIN_PRESET;
}

bool convention_differs(const struct convention *a, const struct convention *b, enum convention_field field);
void convention_copy_field(struct convention *to, const struct convention *from, enum convention_field field,
                           enum convention_origin origin);

/* Finds a word, in any case, in a list that ends with NULL. The error gives the list. */
bool convention_find_choice(const char *const *choices, const char *text, int *index, struct error *error);

/* The flags that turn `base` into `wanted`, as "--motion-y up --depth-kind reversed". The caller frees it. */
char *convention_flags(const struct convention *wanted, const struct convention *base);

/* Lays the engine and the fields that `above` states over `convention`. An engine other than the one already
 * there replaces all that its preset covers; the same engine again changes nothing. */
void convention_override(struct convention *convention, const struct convention *above);

struct engine_preset {
    const char *name;
    const char *title;
    const char *known;   /* "field=value ..." where it differs from native */
    const char *guessed; /* the same, for what varies or is undocumented: these are ORIGIN_RECOGNISED */
};

extern const struct engine_preset ENGINE_PRESETS[];
extern const char *const ENGINE_NAMES[]; /* in the same order; ends with NULL */

/* Applies a preset. `origin` says who named it; the error lists the known names. */
bool convention_set_engine(struct convention *convention, const char *name, enum convention_origin origin,
                           struct error *error);
void convention_apply_preset(struct convention *convention, const struct engine_preset *engine,
                             enum convention_origin origin);

/* All of motion's units and encodings as arithmetic, for a shader:
 *     v = (stored - bias) * gain;   if (is_squared) v = v * abs(v) / 2;   pixels = v * to_pixels
 * Markers are tested on the stored values; included jitter is removed from the pixels afterwards. */
struct motion_decoding {
    float bias[2], gain[2], to_pixels[2];
    bool is_squared;
};

struct motion_decoding convention_motion_decoding(const struct convention *convention, int width, int height);

/* The same on the CPU, and its inverse. Both work in place. */
void motion_decode(const struct motion_decoding *decoding, float motion[2]);
void motion_encode(const struct motion_decoding *decoding, float motion[2]);

/* Phase `phase`, from 0, of Halton(2,3): index phase + 1, less 0.5. */
void jitter_halton(int phase, double jitter[2]);

/* A frame's jitter in native terms, from the named sequence or from `logged`, the log's numbers. */
void convention_jitter(const struct convention *convention, int frame_number, const double logged[2],
                       int width, int height, double jitter[2]);

/* The reverse, for writing a log: native jitter to the convention's unit and signs. */
void convention_log_jitter(const struct convention *convention, const double jitter[2], int width, int height,
                           double logged[2]);
