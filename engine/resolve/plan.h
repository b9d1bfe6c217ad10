/* Which frames a run writes, and which it must read so that they come out as in a run of the whole capture.
 * Frames are named by their index in the capture, which may still be growing. */
#pragma once

#include "engine/resolve.h"

struct planned_frame {
    bool is_read;
    bool is_written;
    uint32_t kept;                /* of a selected frame: a bit for each target whose file stays as it is */
    struct resolver_span window;  /* of a selected frame: what must be in the ring */
    struct resolver_span sources; /* of a selected frame: all that its pixels depend on */
};

struct plan {
    const struct resolve_settings *settings;
    const struct capture *capture;
    struct frame_range numbers;   /* what --frames asks for */
    bool is_shared;               /* other chunks write the rest of several frames */
    struct planned_frame *frames; /* as many as the capture has */
    int frame_count;

    int first, end; /* the selected frames that are known so far, `end` excluded */
    int decided;    /* the selected frames before this one have been through plan_decide */
    bool is_whole;  /* no more frames will be selected or read */
    int read_count, read_end;
    struct resolver_span shot; /* that of frame `decided`, as far as it has been followed */
};

/* `is_growing` says that the capture's frames have yet to arrive. */
bool plan_create(struct plan *plan, const struct resolve_settings *settings, const struct capture *capture,
                 bool is_growing, struct error *error);
void plan_destroy(struct plan *plan);

/* Selects among the frames that the capture has gained. */
void plan_take_arrivals(struct plan *plan);

/* Whether the frames so far settle what frame `decided` depends on; if so, its spans are filled in.
 * `has_ended` says that the capture will grow no more. */
bool plan_next(struct plan *plan, bool has_ended);

/* Settles the frame of plan_next. Unless all targets are kept, its sources are to be read. */
void plan_decide(struct plan *plan, uint32_t kept);

/* All that the selected frames of a whole capture depend on. There must be some. */
struct resolver_span plan_reach(const struct plan *plan);
