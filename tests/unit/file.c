/* Reading whole files, and writing files that are whole or absent. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/tools.h"

static struct error error;

static void assert_failed(bool ok, enum error_kind kind, const char *words)
{
    assert_false(ok);
    assert_int_equal(error.kind, kind);
    assert_that(strstr(error.message, words), "'%s' lacks '%s'", error.message, words);
}

static void files_are_written_with_their_folders_and_replaced(void **state)
{
    (void)state;
    mode_t mask = umask(027);
    assert_ok(file_write(test_path("new//é b/file"), "longer", 6, &error), error);
    assert_ok(file_write(test_path("new//é b/file"), "short", 5, &error), error);
    umask(mask);
    assert_string_equal(test_shell("cd new/é*; ls -A; stat -c %%a file; cat file")->data, "file\n640\nshort");
}

static void a_draft_shows_only_once_committed(void **state)
{
    (void)state;
    test_shell("mkdir draft && printf old >draft/file");
    for (int commit = 0; commit < 2; commit++) {
        struct file_draft draft;
        assert_ok(file_begin(&draft, test_path("draft/file"), &error), error);
        fputs("new", draft.stream);
        fflush(draft.stream);
        assert_string_equal(test_shell("cat draft/*")->data, "old");
        if (commit)
            assert_ok(file_commit(&draft, &error), error);
        file_abandon(&draft);
        assert_string_equal(test_shell("ls -A draft; cat draft/*")->data, commit ? "file\nnew" : "file\nold");
    }
}

static void a_killed_writer_leaves_nothing(void **state)
{
    (void)state;
    int probe = open(test_folder(), O_TMPFILE | O_WRONLY, 0600);
    close(probe);
    pid_t child = fork();
    if (child == 0) {
        struct file_draft draft;
        if (file_begin(&draft, test_path("killed/file"), &error) && fputs("half", draft.stream) >= 0)
            fflush(draft.stream);
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_string_equal(test_shell("ls %s killed", probe < 0 ? "" : "-A")->data, "");
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    static const char LARGE[100000];
    assert_ok(file_write(test_path("limited/file"), "old", 3, &error), error);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    bool ok = file_write(test_path("limited/file"), LARGE, sizeof LARGE, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_failed(ok, ERROR_SYSTEM, "limited/file");
    assert_string_equal(test_shell("ls -A limited; cat limited/file")->data, "file\nold");
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    assert_failed(file_write("/dev/full", "x", 1, &error), ERROR_SYSTEM, "the disk is full");
    struct file_draft draft;
    assert_ok(file_begin(&draft, "/dev/full", &error), error);
    fprintf(draft.stream, "%100000s", "x");
    errno = 0;
    assert_failed(file_commit(&draft, &error), ERROR_SYSTEM, "the disk is full");

    test_shell("touch plain && mkdir folder && mkfifo fifo");
    assert_failed(file_write(test_path("plain/file"), "x", 1, &error), ERROR_INPUT,
                  "plain: cannot make the folder");
    assert_failed(file_write(test_path("folder"), "x", 1, &error), ERROR_INPUT, "Is a directory");

    struct file_view view;
    size_t size = 0;
    assert_failed(file_map(&view, test_path("absent"), &error), ERROR_INPUT, "absent: cannot open");
    assert_failed(file_map(&view, test_path("folder"), &error), ERROR_INPUT, "is a folder");
    assert_failed(file_map(&view, test_path("fifo"), &error), ERROR_INPUT, "is a pipe");
    assert_failed(file_read(test_path("folder"), 1 << 20, &size, &error), ERROR_INPUT, "Is a directory");
    assert_failed(file_read("/dev/zero", 100000, &size, &error), ERROR_INPUT, "limit of 100000 bytes");

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN);
    assert_failed(file_send(ends[1], "the pipe", "x", 1, &error), ERROR_PIPE_CLOSED, "the pipe");
    close(ends[1]);
}

static void files_and_pipes_are_read_whole(void **state)
{
    (void)state;
    const size_t sizes[] = {0, 1, 4095, 4096, 40000};
    static char text[40000];
    memset(text, 'x', sizeof text);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(file_write(test_path("text"), text, sizes[i], &error), error);
        struct file_view view;
        assert_ok(file_map(&view, test_path("text"), &error), error);
        assert_int_equal(view.size, sizes[i]);
        assert_memory_equal(view.bytes, text, view.size);
        file_unmap(&view);

        int ends[2];
        char pipe_path[32];
        assert_int_equal(pipe(ends), 0);
        snprintf(pipe_path, sizeof pipe_path, "/dev/fd/%d", ends[1]);
        assert_ok(file_write(pipe_path, text, sizes[i], &error), error);
        close(ends[1]);
        snprintf(pipe_path, sizeof pipe_path, "/dev/fd/%d", ends[0]);
        for (int is_pipe = 0; is_pipe < 2; is_pipe++) {
            size_t size = 1;
            char *read = file_read(is_pipe ? pipe_path : test_path("text"), sizes[i], &size, &error);
            assert_ok(read, error);
            assert_int_equal(size, sizes[i]);
            assert_int_equal(strlen(read), size);
            free(read);
        }
        close(ends[0]);
        if (sizes[i] > 0)
            assert_failed(file_read(test_path("text"), sizes[i] - 1, &(size_t){0}, &error), ERROR_INPUT,
                          "limit");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_written_with_their_folders_and_replaced),
        cmocka_unit_test(a_draft_shows_only_once_committed),
        cmocka_unit_test(a_killed_writer_leaves_nothing),
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
        cmocka_unit_test(failures_name_their_cause),
        cmocka_unit_test(files_and_pipes_are_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
