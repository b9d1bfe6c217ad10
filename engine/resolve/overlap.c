#include "engine/resolve/overlap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/numbers.h"

/* A path with no place for a number is one file. A growing capture is judged by its frames so far. */
static int file_count(struct written written)
{
    int frames = written.plan->end - written.plan->first;
    return written.destination->pattern.digits > 0 ? frames : MIN(frames, 1);
}

static int file_number(struct written written, int file)
{
    return written.plan->capture->frames[written.plan->first + file].number;
}

bool overlap_is_in_sequence(const struct pattern *sequence, const char *path)
{
    size_t length = strlen(sequence->prefix);
    if (strncmp(path, sequence->prefix, length) != 0)
        return false;
    if (sequence->digits == 0)
        return path[length] == '\0';
    const char *number = path + length + (path[length] == '-');
    for (size_t digits = strspn(number, "0123456789"); digits > 0; digits--)
        if (strcmp(number + digits, sequence->suffix) == 0)
            return true;
    return false;
}

/* The first of the written files that is in the sequence, or NULL. The caller frees it. */
static char *first_in_sequence(struct written written, const struct pattern *sequence)
{
    const struct pattern *own = &written.destination->resolved;
    if (strncmp(own->prefix, sequence->prefix, MIN(strlen(own->prefix), strlen(sequence->prefix))) != 0)
        return NULL;
    for (int file = 0; file < file_count(written); file++) {
        char *path = pattern_path(own, file_number(written, file));
        if (overlap_is_in_sequence(sequence, path))
            return path;
        free(path);
    }
    return NULL;
}

static bool refuse_overwriting(struct written written, const char *path, struct error *error)
{
    return FAIL(error, ERROR_INPUT,
                "%s: this would overwrite the capture's own %s; choose another name or folder",
                written.destination->target->pattern, path);
}

static void add_input(struct input_names *inputs, const struct pattern *pattern)
{
    inputs->sequences[inputs->count++] = destination_resolve(pattern);
}

void overlap_list_inputs(struct input_names *inputs, const struct capture *capture)
{
    overlap_free_inputs(inputs);
    if (capture->log_path)
        add_input(inputs, &(struct pattern){.prefix = capture->log_path});
    for (int i = 0; i < capture->file_count; i++)
        add_input(inputs, &capture->files[i].pattern);

    /* The native names are the capture's even where this run does not read them. */
    for (int i = 0; i <= BUFFER_COUNT; i++) {
        char *prefix = memory_printf("%s/%s.", capture->folder, i < BUFFER_COUNT ? BUFFER_NAMES[i] : "truth");
        add_input(inputs, &(struct pattern){prefix, (char[]){".exr"}, 1});
        free(prefix);
    }
}

void overlap_free_inputs(struct input_names *inputs)
{
    while (inputs->count > 0)
        pattern_destroy(&inputs->sequences[--inputs->count]);
}

bool overlap_is_input(const struct input_names *inputs, const char *path)
{
    for (int i = 0; i < inputs->count; i++)
        if (overlap_is_in_sequence(&inputs->sequences[i], path))
            return true;
    return false;
}

bool overlap_check_inputs(struct written written, const struct input_names *inputs, struct error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < inputs->count; i++) {
        char *path = first_in_sequence(written, &inputs->sequences[i]);
        ok = !path || refuse_overwriting(written, path, error);
        free(path);
    }
    return ok;
}

struct file_identity {
    uint64_t device, inode;
};

static int compare_identities(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(struct file_identity));
}

static bool identify(const char *path, struct file_identity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *identity = (struct file_identity){status.st_dev, status.st_ino};
    return true;
}

bool overlap_check_links(struct written written, struct error *error)
{
    struct file_identity *replaced = memory_zeroed(file_count(written) + 1, sizeof *replaced);
    size_t count = 0;
    for (int file = 0; file < file_count(written); file++) {
        char *path = pattern_path(&written.destination->pattern, file_number(written, file));
        count += identify(path, &replaced[count]);
        free(path);
    }
    qsort(replaced, count, sizeof *replaced, compare_identities);

    const struct capture *capture = written.plan->capture;
    bool ok = true;
    for (int i = 0; count > 0 && ok && i < capture->file_count * capture->frame_count; i++) {
        char *path = sequence_path(&capture->files[i % capture->file_count],
                                   capture->frames[i / capture->file_count].number);
        struct file_identity input;
        if (identify(path, &input) && bsearch(&input, replaced, count, sizeof *replaced, compare_identities))
            ok = refuse_overwriting(written, path, error);
        free(path);
    }
    free(replaced);
    return ok;
}

/* Two outputs in one sequence are refused even where their frames or padding differ: nothing that reads the
 * sequence could tell them apart. */
bool overlap_check_outputs(struct written one, struct written other, struct error *error)
{
    char *path = first_in_sequence(one, &other.destination->resolved);
    path = path ? path : first_in_sequence(other, &one.destination->resolved);
    if (!path)
        return true;
    const struct capture *first = one.plan->capture, *second = other.plan->capture;
    if (first == second)
        error_set(error, ERROR_INPUT, "two outputs would both write %s; give each its own name", path);
    else if (strcmp(first->name, second->name) == 0)
        error_set(error, ERROR_INPUT,
                  "%s and %s are both called \"%s\" and would both write %s; resolve them in separate calls",
                  first->folder, second->folder, first->name, path);
    else
        error_set(error, ERROR_INPUT,
                  "shots %s and %s would both write %s; put " RESOLVE_SHOT_FIELD " in the output's name",
                  first->name, second->name, path);
    free(path);
    return false;
}
