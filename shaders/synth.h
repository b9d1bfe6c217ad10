/* A scene as the synth_ shaders see it. Lengths are metres, Y is up, and time is counted in frames. */
#ifndef SHADERS_SYNTH_H
#define SHADERS_SYNTH_H

#include "shaders/interface.h"

/* Three in a row make a triangle. Positions and directions are in the space of the vertex's joints. */
struct synth_vertex {
    vec4 position; /* w: texture u */
    vec4 normal;   /* w: texture v. A zero normal takes the triangle's */
    vec4 morph;    /* offset at full morph weight; w: the share of the second joint */
    vec4 tilt;     /* change of the normal at full morph weight */
    vec4 sway;     /* offset at the height of a gust; w: the phase at which gusts arrive */
    ivec4 links;   /* first joint, second joint, material */
};

struct synth_joint {
    mat4 to_world;
    vec4 morph; /* x: weight */
};

struct synth_joint_pair {
    STRUCT synth_joint now, before;
};

/* A vertex in this frame's pose, in world space. */
struct synth_posed {
    vec4 position; /* w: texture u */
    vec4 normal;   /* w: texture v */
};

#define PATTERN_PLAIN 0
#define PATTERN_BLOCKS 1 /* bricks, tiles, planks and stripes: `second` fills the joints */
#define PATTERN_CHECKS 2
#define PATTERN_DOTS 3
#define PATTERN_PRINT 4   /* the texture blends the two colours */
#define PATTERN_WINDOWS 5 /* blocks, of which some are lit */
#define PATTERN_SCREEN 6  /* blocks of changing hues under the texture */

/* The channels of the one texture, which is square, tiles, and has every mip level. */
#define TEXTURE_CLOUDS 0
#define TEXTURE_CELLS 1
#define TEXTURE_LEAVES 2
#define TEXTURE_TEXT 3
#define TEXTURE_LEVELS 9
#define TEXTURE_SIZE 256

struct synth_material {
    vec4 colour, second;
    vec2 cell;       /* size of one block, check or dot */
    vec2 joint;      /* the share of a block's width and height that its joints take */
    vec2 scroll;     /* metres a frame */
    vec2 repeats;    /* of the texture, a metre */
    float stagger;   /* shift of each row, in blocks */
    float variation; /* of brightness between blocks */
    float grain;     /* how strongly the texture shades the colour */
    float ripple;    /* how strongly it tilts the normal */
    float gloss;     /* 0 is matt, 1 a mirror */
    float metal;
    float emission; /* radiance over colour */
    float reactive;
    int pattern;
    int channel;
    int filtered; /* mipmaps and filtered patterns; else both are point-sampled */
    int unused;
};

#define VEIL_NONE 0 /* past the last veil */
#define VEIL_PUFF 1
#define VEIL_BUBBLE 2
#define VEIL_PANE 3

/* A translucent rectangle. It is blended over the lit picture and leaves no depth or motion. */
struct synth_veil {
    vec4 centre; /* w: VEIL_ kind */
    vec4 across,
        up;      /* dot(point - centre, axis) is 1 at the edge; across.w: reactive; up.w: texture offset */
    vec4 colour; /* premultiplied */
    vec4 bounds; /* on the screen, in fractions of it: left, top, right, bottom */
};

struct synth_lamp {
    vec4 position; /* w: 1 for a point, 0 for a direction */
    vec4 colour;   /* w: 1, or 0 past the last lamp */
};

#define SYNTH_MAX_LAMPS 6
#define SYNTH_MAX_VEILS 32

/* All that shading needs to know of one frame. The lists have end markers and no counts, because lavapipe
 * recompiles a shader at every dispatch, and leaks it, when a uniform bounds a loop. */
struct synth_frame {
    mat4 to_shadow;                   /* world to the clip space of the shadow map */
    mat4 to_clip_now, to_clip_before; /* unjittered, y down */
    vec4 eye;
    vec4 forward, right, down; /* the ray through clip position (x, y) is forward + x right + y down */
    vec4 zenith;               /* w: brightness of the stars */
    vec4 horizon;              /* w: fog a metre */
    vec4 cloud;                /* w: cover */
    vec4 ambient;
    vec4 disc;                                /* radiance of the sun or moon */
    vec4 disc_direction;                      /* w: cosine of its radius */
    STRUCT synth_lamp lamps[SYNTH_MAX_LAMPS]; /* the first casts shadows */
    STRUCT synth_veil veils[SYNTH_MAX_VEILS]; /* far to near */
    vec2 pixel;                               /* of the capture, in clip units: it selects mip levels */
    float shadow_texel;                       /* metres; for a point lamp, at one metre */
    float time;
    float exposure;
};

#endif
