#include "tests/support/tools.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_folder(void)
{
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/taa-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    return folder;
}

const char *test_path(const char *format, ...)
{
    static char path[2 * PATH_MAX];
    int used = snprintf(path, sizeof path, "%s/", test_folder());
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + used, sizeof path - used, format, arguments);
    va_end(arguments);
    return path;
}

const struct bytes *test_shell(const char *format, ...)
{
    static struct bytes output;
    char command[2 * PATH_MAX];
    int used = snprintf(command, sizeof command, "cd '%s' && ", test_folder());
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + used, sizeof command - used, format, arguments);
    va_end(arguments);

    FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c): the tests write these commands themselves
    assert_that(pipe, "cannot run %s", command);
    struct error error;
    output.size = 0;
    while (!feof(pipe) && !ferror(pipe)) {
        assert_ok(bytes_reserve(&output, BUFSIZ + 1, &error), error);
        output.size += fread(output.data + output.size, 1, BUFSIZ, pipe);
        output.data[output.size] = '\0';
    }
    assert_that(pclose(pipe) == 0, "failed: %s\n%.1000s", command, (const char *)output.data);
    return &output;
}
