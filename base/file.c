#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/numbers.h"

/* Reports errno, and blames the user only for what another path would cure. */
static bool fail_on(struct error *error, const char *action, const char *path)
{
    switch (errno) {
    case ENOSPC:
    case EDQUOT:
        error_set_errno(error, ERROR_SYSTEM, "%s: cannot %s", path, action);
        error_append(error, "; the disk is full: free some space or write elsewhere");
        return false;
    case EPIPE:
        return FAIL(error, ERROR_PIPE_CLOSED, "%s: the reader closed the pipe", path);
    case EACCES:
    case EEXIST:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOENT:
    case ENOTDIR:
    case EPERM:
    case EROFS:
        return FAIL_ERRNO(error, ERROR_INPUT, "%s: cannot %s", path, action);
    default:
        return FAIL_ERRNO(error, ERROR_SYSTEM, "%s: cannot %s", path, action);
    }
}

/* ---- Reading ---- */

static bool map_descriptor(struct file_view *view, int descriptor, const char *path, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_on(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INPUT, "%s: is a %s, not a file", path,
                    S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
    size_t size = (size_t)status.st_size;
    const void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
    if (bytes == MAP_FAILED)
        return fail_on(error, "read", path);
    *view = (struct file_view){bytes, size};
    return true;
}

bool file_map(struct file_view *view, const char *path, struct error *error)
{
    *view = (struct file_view){0};
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_on(error, "open", path);
    bool ok = map_descriptor(view, descriptor, path, error);
    close(descriptor);
    return ok;
}

void file_unmap(struct file_view *view)
{
    if (view->size)
        munmap((void *)view->bytes, view->size);
    *view = (struct file_view){0};
}

char *file_read(const char *path, size_t limit, size_t *size, struct error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        fail_on(error, "open", path);
        return NULL;
    }
    struct stat status = {0};
    fstat(fileno(stream), &status); /* only a hint: a pipe has no size */
    bool too_large = (size_t)status.st_size > limit && S_ISREG(status.st_mode);
    char *text = NULL;
    size_t used = 0;
    bool ok = true;
    for (size_t room = MAX((size_t)status.st_size, 4095) + 1; ok && !too_large && !feof(stream); room *= 2) {
        room = MIN(room - 1, limit) + 1;
        char *larger = realloc(text, room + 1);
        if (larger) {
            text = larger;
            used += fread(text + used, 1, room - used, stream);
            text[used] = '\0';
        }
        ok = (larger && !ferror(stream)) || fail_on(error, "read", path);
        too_large = used > limit;
    }
    if (too_large)
        ok = FAIL(error, ERROR_INPUT, "%s: is larger than the limit of %zu bytes", path, limit);
    fclose(stream);
    if (!ok) {
        free(text);
        return NULL;
    }
    *size = used;
    return text;
}

/* ---- Folders ---- */

/* Up to and including the last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_make_folders(const char *folder, struct error *error)
{
    if (!*folder || is_folder(folder))
        return true;
    char *path = memory_printf("%s/", folder);
    bool ok = true;
    for (char *slash = strchr(path + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        /* Another thread or process may make the same folder at the same moment. */
        if (mkdir(path, 0777) != 0) {
            int cause = errno;
            ok = is_folder(path);
            errno = cause == EEXIST ? ENOTDIR : cause;
            if (!ok)
                fail_on(error, "make the folder", path);
        }
        *slash = '/';
    }
    free(path);
    return ok;
}

bool file_make_parent(const char *path, struct error *error)
{
    char *folder = memory_printf("%.*s", folder_length(path), path);
    bool ok = file_make_folders(folder, error);
    free(folder);
    return ok;
}

/* ---- Writing ---- */

/* Random, because farm nodes that share a folder also share process ids. */
static char *hidden_path_beside(const char *path)
{
    unsigned long long token = 0;
    if (getrandom(&token, sizeof token, 0) < 0)
        token = (unsigned long long)gettid();
    return memory_printf("%.*s.taa-%016llx.part", folder_length(path), path, token);
}

/* /dev/stdout and /dev/fd/N may lead to a regular file, which the shell has open and we must not replace. */
static bool must_write_in_place(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
                                        strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0);
}

static int open_draft(struct file_draft *draft)
{
    if (must_write_in_place(draft->path))
        return open(draft->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    /* A nameless file can only be given a name through /proc. */
    if (is_folder("/proc/self/fd")) {
        char *folder = memory_printf("%.*s.", folder_length(draft->path), draft->path);
        int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        free(folder);
        draft->is_nameless = descriptor >= 0;
        if (draft->is_nameless)
            return descriptor;
    }
    draft->hidden_path = hidden_path_beside(draft->path);
    return open(draft->hidden_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool file_begin(struct file_draft *draft, const char *path, struct error *error)
{
    *draft = (struct file_draft){0};
    if (!file_make_parent(path, error))
        return false;
    draft->path = memory_printf("%s", path);
    int descriptor = open_draft(draft);
    draft->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (draft->stream)
        return true;
    fail_on(error, "write", path);
    if (descriptor >= 0)
        close(descriptor);
    file_abandon(draft);
    return false;
}

/* A link cannot replace a file, so where one is in the way the draft takes a hidden name for a moment. */
static bool link_nameless(struct file_draft *draft)
{
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", fileno(draft->stream));
    if (linkat(AT_FDCWD, source, AT_FDCWD, draft->path, AT_SYMLINK_FOLLOW) == 0)
        return true;
    if (errno != EEXIST)
        return false;
    draft->hidden_path = hidden_path_beside(draft->path);
    return linkat(AT_FDCWD, source, AT_FDCWD, draft->hidden_path, AT_SYMLINK_FOLLOW) == 0;
}

/* A stream remembers that a write failed but not why, so one more write brings the cause back to errno. */
static bool flush(FILE *stream)
{
    if (!ferror(stream))
        return fflush(stream) == 0;
    if (fputc('\n', stream) != EOF && fflush(stream) == 0)
        errno = EIO;
    return false;
}

bool file_commit(struct file_draft *draft, struct error *error)
{
    bool ok = flush(draft->stream);
    ok = ok && (!draft->is_nameless || link_nameless(draft));
    if (ok) {
        /* A network file system may report a full disk only now. */
        ok = fclose(draft->stream) == 0;
        draft->stream = NULL;
    }
    ok = ok && (!draft->hidden_path || rename(draft->hidden_path, draft->path) == 0);
    if (ok) {
        free(draft->hidden_path);
        draft->hidden_path = NULL;
    } else {
        fail_on(error, "write", draft->path);
    }
    file_abandon(draft);
    return ok;
}

void file_abandon(struct file_draft *draft)
{
    if (draft->stream)
        fclose(draft->stream);
    if (draft->hidden_path)
        unlink(draft->hidden_path);
    free(draft->hidden_path);
    free(draft->path);
    *draft = (struct file_draft){0};
}

bool file_write(const char *path, const void *bytes, size_t size, struct error *error)
{
    struct file_draft draft;
    if (!file_begin(&draft, path, error))
        return false;
    if (file_send(fileno(draft.stream), path, bytes, size, error))
        return file_commit(&draft, error);
    file_abandon(&draft);
    return false;
}

bool file_send(int descriptor, const char *name, const void *bytes, size_t size, struct error *error)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + sent, size - sent);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN) /* the parent process left the pipe non-blocking */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail_on(error, "write", name);
        /* A reader that has stalled must not hold up a signal. */
        if (sent < size && !interrupt_check(error))
            return false;
    }
    return true;
}
