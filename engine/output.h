/* The last stages: a finished picture on the device becomes a file, or a frame in a pipe. docs/output.md
 * describes the results.
 *
 *   output_create once, then for each frame
 *   output_record   on the recording thread: overlay, tone mapping and packing into host memory
 *   output_save     on any worker, once the commands have run; or, for a pipe,
 *   output_encode   on any worker, and output_send in frame order */
#pragma once

#include "base/bytes.h"
#include "engine/ring.h"
#include "formats/exr.h"
#include "shaders/output.h" /* TONE_MAP_ and CONTENT_ */

/* The raw formats are named as ffmpeg's -pixel_format names them. */
enum output_format {
    OUTPUT_PNG,
    OUTPUT_EXR,
    OUTPUT_Y4M,
    OUTPUT_RGB24,
    OUTPUT_RGBA,
    OUTPUT_RGB48,
    OUTPUT_PLANAR_FLOAT,
    OUTPUT_PLANAR_FLOAT_ALPHA,
    OUTPUT_FLOAT,
    OUTPUT_FORMAT_COUNT
};

/* Every int is an index into the list of names given beside it. */
struct output_settings {
    float exposure;      /* stops, -32 to 32; this and the tone map apply to PNG, Y4M and raw integers */
    int tone_map;        /* OUTPUT_TONE_MAP_NAMES */
    bool alpha;          /* keep the picture's alpha where it has one */
    int effort;          /* DEFLATE_EFFORT_NAMES: trades time for size in PNG and in ZIP or ZIPS EXR */
    int png_depth;       /* OUTPUT_PNG_DEPTH_NAMES */
    int exr_type;        /* OUTPUT_EXR_TYPE_NAMES */
    int exr_compression; /* EXR_COMPRESSION_NAMES */
    int y4m_depth;       /* OUTPUT_Y4M_DEPTH_NAMES */
    int y4m_chroma;      /* OUTPUT_Y4M_CHROMA_NAMES */
    int y4m_range;       /* OUTPUT_Y4M_RANGE_NAMES */
    int y4m_matrix;      /* OUTPUT_Y4M_MATRIX_NAMES */
    float fps;           /* Y4M, 0.001 to 10000; 23.976, 29.97 and 59.94 become the exact NTSC fractions */
};

extern const struct output_settings OUTPUT_DEFAULTS;

enum {
    OUTPUT_8_BIT,
    OUTPUT_DEEP /* 16 bits in PNG, 10 in Y4M */
};
enum {
    OUTPUT_EXR_HALF,
    OUTPUT_EXR_FLOAT
};
enum {
    OUTPUT_CHROMA_444,
    OUTPUT_CHROMA_420
};
enum {
    OUTPUT_RANGE_LIMITED,
    OUTPUT_RANGE_FULL
};
enum {
    OUTPUT_BT601,
    OUTPUT_BT709
};

/* Each ends with NULL. */
extern const char *const OUTPUT_FORMAT_NAMES[];     /* png exr y4m rgb24 rgba rgb48le gbrpf32le ... */
extern const char *const OUTPUT_CONTENT_NAMES[];    /* picture motion rejection weight tile-max ... */
extern const char *const OUTPUT_TONE_MAP_NAMES[];   /* clip reinhard aces agx */
extern const char *const OUTPUT_PNG_DEPTH_NAMES[];  /* 8 16 */
extern const char *const OUTPUT_EXR_TYPE_NAMES[];   /* half float */
extern const char *const OUTPUT_Y4M_DEPTH_NAMES[];  /* 8 10 */
extern const char *const OUTPUT_Y4M_CHROMA_NAMES[]; /* 444 420 */
extern const char *const OUTPUT_Y4M_RANGE_NAMES[];  /* limited full */
extern const char *const OUTPUT_Y4M_MATRIX_NAMES[]; /* bt601 bt709 */

/* Finds .png, .exr or .y4m, in either case. */
bool output_format_from_path(const char *path, enum output_format *format);

/* Y4M and the raw formats: their frames follow each other in one file or pipe. */
bool output_is_stream(enum output_format format);

/* ---- Planning, which needs no device ---- */

struct output_plan {
    enum output_format format;
    int content; /* CONTENT_PICTURE, which is 0, or a debug picture */
    ivec2 size;
    bool has_alpha;       /* the source has an alpha channel */
    bool has_false_alpha; /* which is not coverage, so the formats for display leave it out */
    struct output_settings settings;
};

/* The host memory that output_record fills; a multiple of 256. Except on a software device, output_create
 * takes as much device memory. */
size_t output_packed_size(const struct output_plan *plan);

/* A copy with the settings that cannot change this output's bytes at their defaults, for fingerprints. */
struct output_settings output_effective_settings(const struct output_plan *plan);

/* ---- Frames ---- */

struct output;

struct output *output_create(struct gpu_scope *scope, const struct output_plan *plan, struct error *error);
void output_destroy(struct output *output); /* accepts NULL */

/* Only what the plan's content needs must be set, so one source serves all of a frame's outputs. */
struct output_source {
    const struct gpu_image *colour; /* rgba32f at the plan's size: scene-linear, premultiplied */
    const struct ring *ring;        /* for the overlay, if it has one; may be NULL */
    int layer;
    const struct exr_metadata *metadata; /* for the colour's chromaticities; may be NULL */

    const struct gpu_image *diagnostics;              /* motion, rejection and weight: from resolver_emit */
    const struct gpu_image *tile_max, *neighbour_max; /* from blur_apply */
    int tile_size;
};

/* `target` is host memory, and `offset` a multiple of 16. */
void output_record(const struct output *output, struct gpu_commands *commands,
                   const struct output_source *source, const struct gpu_buffer *target, size_t offset);

struct output_frame {
    const void *packed;                  /* what output_record wrote */
    const struct exr_metadata *metadata; /* carried into an EXR picture; may be NULL */
    ivec2 origin;                        /* of an EXR's windows */
    const char *fingerprint;             /* stored in PNG and EXR (formats/fingerprint.h); may be NULL */
};

/* Replaces the contents of `encoded` with the PNG or EXR file. The other formats need no encoding. */
bool output_encode(const struct output *output, const struct output_frame *frame, struct bytes *encoded,
                   struct error *error);

/* Encodes the frame and writes it as a file of its own, in any format. Keep `scratch` for the next frame. */
bool output_save(const struct output *output, const struct output_frame *frame, struct bytes *scratch,
                 const char *path, struct error *error);

/* Writes an encoded frame to a descriptor, after the stream's header if it is the first. */
bool output_send(const struct output *output, const struct output_frame *frame, const struct bytes *encoded,
                 bool is_first, int descriptor, const char *name, struct error *error);
