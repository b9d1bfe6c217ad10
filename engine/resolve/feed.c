#include "engine/resolve/feed.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/numbers.h"

enum {
    READ_SIZE = 64 << 10,
    LONGEST_LINE = 4 << 20
};

static bool is_readable(const struct feed *feed, bool wait)
{
    struct pollfd sources[] = {
        {.fd = feed->descriptor, .events = POLLIN},
        {.fd = interrupt_descriptor(), .events = POLLIN},
    };
    return poll(sources, COUNT_OF(sources), wait ? -1 : 0) > 0 && sources[0].revents;
}

static bool read_more(struct feed *feed, struct error *error)
{
    struct bytes *pending = &feed->pending;
    pending->size -= feed->taken;
    if (feed->taken)
        memmove(pending->data, pending->data + feed->taken, pending->size);
    feed->taken = 0;
    if (pending->size > LONGEST_LINE)
        return FAIL(error, ERROR_INPUT, "standard input has a line of over %d MiB; give one frame a line",
                    LONGEST_LINE >> 20);
    if (!bytes_reserve(pending, READ_SIZE, error))
        return false;
    ssize_t count = read(feed->descriptor, pending->data + pending->size, READ_SIZE);
    if (count < 0)
        return errno == EINTR || errno == EAGAIN ||
               FAIL_ERRNO(error, ERROR_INPUT, "cannot read standard input");
    pending->size += (size_t)count;
    feed->at_end_of_file = count == 0;
    return true;
}

bool feed_advance(struct feed *feed, bool wait, struct error *error)
{
    int known = feed->capture->frame_count;
    while (feed->capture->frame_count == known && !feed->has_ended) {
        size_t left = feed->pending.size - feed->taken;
        const char *line = left ? (const char *)feed->pending.data + feed->taken : NULL;
        const char *end = left ? memchr(line, '\n', left) : NULL;
        if (end || (left && feed->at_end_of_file)) {
            size_t length = end ? (size_t)(end - line) : left;
            feed->taken += length + (end != NULL);
            if (!capture_feed_line(feed->capture, line, length, error))
                return false;
        } else if (feed->at_end_of_file) {
            feed->has_ended = true;
        } else if (is_readable(feed, wait)) {
            if (!read_more(feed, error))
                return false;
        } else if (!wait || interrupt_signal()) {
            return interrupt_check(error);
        }
    }
    return true;
}

void feed_destroy(struct feed *feed)
{
    bytes_free(&feed->pending);
}
