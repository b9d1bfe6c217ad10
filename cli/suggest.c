#include "cli/suggest.h"

#include <ctype.h>
#include <string.h>

#include "base/numbers.h"

enum {
    LONGEST_WORD = 48,
    PART_DISTANCE = 2, /* "blur" is as near to "motion-blur" as two slips would be */
};

/* The insertions, deletions, changes and swaps of neighbours that turn one into the other. */
static int edit_distance(const char *word, int word_length, const char *name, int name_length)
{
    int edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= word_length; i++) {
        for (int j = 0; j <= name_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int changed = edits[i - 1][j - 1] + (tolower((unsigned char)word[i - 1]) != name[j - 1]);
            edits[i][j] = MIN(changed, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && word[i - 1] == name[j - 2] && word[i - 2] == name[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[word_length][name_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
    const char *word = suggestion->word;
    int word_length = (int)strnlen(word, LONGEST_WORD);
    int name_length = (int)strnlen(name, LONGEST_WORD);
    int distance = edit_distance(word, word_length, name, name_length);
    if (MIN(word_length, name_length) >= 3 && (strstr(name, word) || strstr(word, name)))
        distance = MIN(distance, PART_DISTANCE);
    else if (distance > MAX(word_length, name_length) / 3)
        return;
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}
