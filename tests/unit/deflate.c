/* The deflater, judged by zlib. */
#include <string.h>

#include <zlib.h>

#include "formats/deflate.h"
#include "tests/support/test.h"

static uint8_t data[200000], stream[2 * sizeof data], restored[sizeof data];

static void copy_piece(const void *context, size_t offset, size_t size, uint8_t *target)
{
    memcpy(target, (const uint8_t *)context + offset, size);
}

static size_t run(struct deflater *deflater, size_t size, size_t piece_size, size_t room)
{
    struct error error;
    assert_ok(deflater_run(deflater, &(struct deflate_source){size, piece_size, copy_piece, data}, stream,
                           &room, &error),
              error);
    return room;
}

static void streams_inflate_to_their_source_and_keep_to_their_room(void **state)
{
    (void)state;
    struct random random = {1};
    for (int effort = DEFLATE_FAST; effort <= DEFLATE_SMALLEST; effort++) {
        struct deflater *deflater = deflater_create(effort);
        for (int i = 0; i < (effort == DEFLATE_FAST ? 300 : 12); i++) {
            size_t size = i < 6 ? i + 1 : random_int(&random, 1, i % 8 ? 2000 : sizeof data);
            int top = (1 << random_int(&random, 0, 8)) - 1;
            for (size_t j = 0; j < size; j++)
                data[j] = (uint8_t)random_int(&random, 0, top);
            size_t piece_size = random_int(&random, 1, (int)size);
            size_t used = run(deflater, size, piece_size, sizeof stream);
            uLongf restored_size = sizeof restored;
            assert_int_equal(uncompress(restored, &restored_size, stream, used), Z_OK);
            assert_int_equal(restored_size, size);
            assert_memory_equal(restored, data, size);

            size_t room = random_int(&random, 0, (int)used - 1);
            stream[room] = 0xa5;
            assert_int_equal(run(deflater, size, piece_size, room), 0);
            assert_int_equal(stream[room], 0xa5);
        }
        deflater_destroy(deflater);
    }
}

/* Left to itself, ISA-L finds the repeat of the third byte on only at about one address in a thousand. */
static void streams_do_not_depend_on_where_the_deflater_lies(void **state)
{
    (void)state;
    enum {
        SIZE = 500,
        PLACES = 3000
    };
    static struct deflater *deflaters[PLACES];
    struct random random = {2};
    for (size_t i = 0; i < SIZE; i++)
        data[i] = (uint8_t)random_int(&random, 0, 15);
    memcpy(data + 60, data + 2, 20);
    memcpy(data + 40, data, 4);
    uLong first = 0;
    for (int i = 0; i < PLACES; i++) {
        deflaters[i] = deflater_create(DEFLATE_FAST);
        uLong checksum = crc32_z(0, stream, run(deflaters[i], SIZE, SIZE, sizeof stream));
        first = i ? first : checksum;
        assert_int_equal(checksum, first);
    }
    for (int i = 0; i < PLACES; i++)
        deflater_destroy(deflaters[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_inflate_to_their_source_and_keep_to_their_room),
        cmocka_unit_test(streams_do_not_depend_on_where_the_deflater_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
