/* Numbered files: name patterns, the files that match them, and ranges of frame numbers. */
#pragma once

#include "base/error.h"

enum {
    FRAME_NUMBER_LIMIT = 999999999, /* either sign */
    SEQUENCE_MAX_FRAMES = 500000,
};

/* A path with a place for the frame number: a run of #, or %d or %04d. The last one in the file name counts;
 * failing that, the last in a folder's name, where a lone # is just a character. */
struct pattern {
    char *prefix, *suffix;
    int digits; /* the least, by padding with zeros; 0 where the path has no place and is all in `prefix` */
};

bool pattern_parse(struct pattern *pattern, const char *text, struct error *error);
void pattern_destroy(struct pattern *pattern);

/* The caller frees these two. pattern_text spells the place as ####. */
char *pattern_path(const struct pattern *pattern, int number);
char *pattern_text(const struct pattern *pattern);

/* Whether pattern_path gives `path` for some number, and for which. */
bool pattern_match(const struct pattern *pattern, const char *path, int *number);

/* The files of one pattern that exist, by rising number, whatever their padding. */
struct sequence {
    struct pattern pattern;
    int count;
    int *numbers;
    unsigned char *widths; /* the characters that each number takes in its name */
};

/* Finding no file, or no folder, is not an error: `count` is 0. A path with no place for a number gives that
 * one file as frame 1. */
bool sequence_scan(struct sequence *sequence, const char *pattern, struct error *error);
struct sequence sequence_copy(const struct sequence *sequence);
void sequence_destroy(struct sequence *sequence);

/* The index of a frame in `numbers`, or -1. */
int sequence_find(const struct sequence *sequence, int number);

/* The frame's file or, where there is none, the name it would have. The caller frees it. */
char *sequence_path(const struct sequence *sequence, int number);

struct sequence_list {
    struct sequence *sequences; /* sorted by pattern */
    int count;
};

/* Adds every sequence in a folder to the list. `extensions` ends with NULL and matches in any case:
 * {".exr", NULL}. The last number in a name is the frame; a name with none is a sequence of its own, as in
 * sequence_scan. Hidden files are passed over. */
bool sequence_list_folder(struct sequence_list *list, const char *folder, const char *const *extensions,
                          struct error *error);
void sequence_list_destroy(struct sequence_list *list);

/* Frame numbers, both ends included. */
struct frame_range {
    int first, last;
};

/* "A-B", "A", or "A-" for A to FRAME_NUMBER_LIMIT. Numbers may be negative: "-5--1". */
bool frame_range_parse(struct frame_range *range, const char *text, struct error *error);

/* Rising numbers as "1-10, 12, 15-20", cut short after a few runs, or "none". The caller frees it. */
char *frames_describe(const int *numbers, int count);
