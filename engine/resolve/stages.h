/* The device's part of a resolve: ingest, resolver, blur, sharpening and packing, in that order. */
#pragma once

#include "engine/ingest.h"
#include "engine/resolve.h"

/* One output: how it is packed, and where in a frame's readback memory. */
struct packing {
    struct output_plan plan;
    size_t offset;
    struct output *output;
};

/* A frame in the ring. */
struct held_frame {
    struct ring_frame frame;
    struct exr_metadata metadata;
};

struct stages {
    const struct resolve_settings *settings;
    const struct capture *capture;
    struct ring_layout layout;
    ivec2 output_size;
    bool needs_diagnostics, needs_blur;
    struct packing packings[RESOLVE_MAX_TARGETS];
    int packing_count;
    size_t readback_size;

    struct gpu_scope *scope;
    struct ring ring;
    struct ingest *ingest;
    struct resolver *resolver;
    struct blur *blur;
    struct sharpen sharpen;
    struct held_frame *held; /* by layer */
    int last_admitted;       /* the frame's index in the capture, or -1 */
};

/* These two need no device. Outputs are numbered in the order they are added. */
void stages_plan(struct stages *stages, const struct resolve_settings *settings,
                 const struct capture *capture);
void stages_add_output(struct stages *stages, enum output_format format, int content);

/* After the check, and before any fingerprint is taken of the outputs' plans. */
void stages_adopt_findings(struct stages *stages);

uint64_t stages_device_bytes(const struct stages *stages, const struct gpu *gpu);

/* Fails, saying how much is needed, if the device has too little memory. */
bool stages_check_fit(const struct stages *stages, const struct gpu *gpu, struct error *error);

bool stages_create(struct stages *stages, struct gpu *gpu, struct error *error);
void stages_destroy(struct stages *stages); /* leaves it zeroed, and accepts it so */

/* Frames come in rising order; after a skip, history starts afresh. Takes over the metadata. */
void stages_admit(struct stages *stages, struct gpu_commands *commands, int frame,
                  const struct gpu_buffer *planes, struct exr_metadata *metadata);

/* Packs a frame for each output whose bit in `skipped` is clear, and hands over its metadata. */
void stages_emit(struct stages *stages, struct gpu_commands *commands, int frame, struct resolver_span window,
                 uint32_t skipped, const struct gpu_buffer *readback, struct exr_metadata *metadata);
