/* A tool of the build: `describe bash|zsh|fish` prints completions, and `describe man/PAGE` the whole page.
 */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cli/describe/describe.h"

static const struct command *command_of_page(const char *path)
{
    for (const struct command *const *command = COMMANDS; *command; command++) {
        char *page = memory_printf("taa-%s.1", (*command)->name);
        bool matches = strcmp(basename(path), page) == 0;
        free(page);
        if (matches)
            return *command;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: describe bash|zsh|fish|PAGE\n", stderr);
        return EXIT_FAILURE;
    }
    if (strcmp(argv[1], "bash") == 0) {
        completions_write_bash();
    } else if (strcmp(argv[1], "zsh") == 0) {
        completions_write_zsh();
    } else if (strcmp(argv[1], "fish") == 0) {
        completions_write_fish();
    } else {
        FILE *source = fopen(argv[1], "r");
        if (!source) {
            perror(argv[1]);
            return EXIT_FAILURE;
        }
        manual_write(source, command_of_page(argv[1]));
        fclose(source);
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
