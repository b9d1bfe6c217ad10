/* The engines' conventions. docs/engines.md says where each comes from. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "formats/convention.h"

#define UNITY_MOTION "motion-unit=uv motion-direction=from-previous"
#define UNITY_GUESSES "motion-y=up depth-kind=reversed matrix-layout=columns"
#define JITTER_MOVES_PICTURE "jitter-x=left jitter-y=up"

// clang-format off
#define PRESETS(PRESET)                                                                                      \
    PRESET("native", "taa's own", "", "")                                                                    \
    PRESET("blender", "Blender Cycles and Eevee", "motion-y=up", "")                                         \
    PRESET("unreal", "Unreal Engine's velocity buffer",                                                      \
           "motion-unit=ndc motion-direction=from-previous motion-y=up motion-unwritten=x-zero "             \
           "depth-kind=reversed",                                                                            \
           "motion-encoding=unreal matrix-layout=columns " JITTER_MOVES_PICTURE)                             \
    PRESET("unreal-mrq", "Unreal Engine's Movie Render Queue", "motion-bias=0.5",                            \
           "motion-unit=uv motion-direction=from-previous motion-y=up motion-jitter=excluded "               \
           "depth-kind=linear matrix-layout=columns " JITTER_MOVES_PICTURE)                                  \
    PRESET("unity-urp", "Unity's Universal Render Pipeline", UNITY_MOTION,                                   \
           UNITY_GUESSES " motion-jitter=excluded jitter-x=left")                                            \
    PRESET("unity-hdrp", "Unity's High Definition Render Pipeline",                                          \
           UNITY_MOTION " motion-unwritten=above-one", UNITY_GUESSES " jitter-y=up")                         \
    PRESET("godot", "Godot 4", "motion-unit=uv motion-unwritten=minus-one",                                  \
           "depth-kind=reversed jitter-unit=ndc matrix-layout=columns " JITTER_MOVES_PICTURE)                \
    PRESET("bevy", "Bevy", "motion-unit=uv motion-direction=from-previous depth-kind=reversed",              \
           "matrix-layout=columns")                                                                          \
    PRESET("falcor", "NVIDIA Falcor", "motion-unit=uv", "depth-kind=device jitter-unit=uv jitter-x=left")    \
    PRESET("fsr", "The inputs of AMD FSR 2 and 3", "",                                                       \
           "motion-jitter=excluded depth-kind=device " JITTER_MOVES_PICTURE)                                 \
    PRESET("xess", "The inputs of Intel XeSS", "",                                                           \
           "motion-unit=pixels motion-y=down depth-kind=device " JITTER_MOVES_PICTURE)                       \
    PRESET("arm", "Arm's neural graphics datasets", "motion-unit=uv motion-direction=from-previous",         \
           "depth-kind=device " JITTER_MOVES_PICTURE)
// clang-format on

#define PRESET_ROW(name, title, known, guessed) {name, title, known, guessed},
#define PRESET_NAME(name, title, known, guessed) name,

const struct engine_preset ENGINE_PRESETS[] = {PRESETS(PRESET_ROW)};
const char *const ENGINE_NAMES[] = {PRESETS(PRESET_NAME) NULL};

/* What an engine's own buffers fix. */
static const enum convention_field BUFFER_FIELDS[] = {
    CONVENTION_MOTION_UNIT,     CONVENTION_MOTION_DIRECTION, CONVENTION_MOTION_Y,
    CONVENTION_MOTION_JITTER,   CONVENTION_MOTION_SCALE,     CONVENTION_MOTION_BIAS,
    CONVENTION_MOTION_ENCODING, CONVENTION_MOTION_UNWRITTEN, CONVENTION_DEPTH_KIND,
};

/* Other engines write no log of ours: the user's code does, and may or may not convert what it is given. So
 * their presets only expect these. */
static const enum convention_field LOG_FIELDS[] = {
    CONVENTION_JITTER_UNIT,
    CONVENTION_JITTER_X,
    CONVENTION_JITTER_Y,
    CONVENTION_MATRIX_LAYOUT,
};

static void apply_settings(struct convention *convention, const char *settings, enum convention_origin origin)
{
    char name[32], value[32];
    for (int length; sscanf(settings, " %31[^=]=%31s%n", name, value, &length) == 2; settings += length) {
        int field = 0;
        while (field < CONVENTION_FIELD_COUNT - 1 && strcmp(name, CONVENTION_FIELDS[field].name) != 0)
            field++;
        struct error error;
        bool ok = convention_set(convention, field, value, origin, &error);
        assert(ok);
        (void)ok;
    }
}

void convention_apply_preset(struct convention *convention, const struct engine_preset *engine,
                             enum convention_origin origin)
{
    enum convention_origin known = MIN(origin, ORIGIN_PRESET);
    for (size_t i = 0; i < COUNT_OF(BUFFER_FIELDS); i++)
        convention_copy_field(convention, &CONVENTION_DEFAULTS, BUFFER_FIELDS[i], known);
    for (size_t i = 0; i < COUNT_OF(LOG_FIELDS); i++)
        convention_copy_field(convention, &CONVENTION_DEFAULTS, LOG_FIELDS[i],
                              engine == &ENGINE_PRESETS[0] ? known : ORIGIN_RECOGNISED);
    apply_settings(convention, engine->known, known);
    apply_settings(convention, engine->guessed, ORIGIN_RECOGNISED);
    convention->engine = engine;
    convention->engine_origin = origin;
}

bool convention_set_engine(struct convention *convention, const char *name, enum convention_origin origin,
                           struct error *error)
{
    int index;
    if (!convention_find_choice(ENGINE_NAMES, name, &index, error))
        return false;
    convention_apply_preset(convention, &ENGINE_PRESETS[index], origin);
    return true;
}
