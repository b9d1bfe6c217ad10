/* The scheduler, on a job that passes each frame's number through the device. */
#include "engine/stream.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/pool.h"
#include "tests/support/device.h"

enum {
    FRAMES = 60,
    NEVER = -1
};

struct relay {
    int lag;
    int load_fails_at, store_fails_at, signal_at;
    int pipe_ends[2]; /* with `next`: a byte for each input */
    struct gpu_buffer *held;
    int consumed, produced, finished;
    int out_of_order;
    atomic_int loads_begun;
    int loads_beside_first;
};

static atomic_int slots_destroyed;

static void count_slot(void *state)
{
    (void)state;
    slots_destroyed++;
}

static void dawdle(int index)
{
    usleep((unsigned)random_int(&(struct random){(uint64_t)index}, 0, 1500));
}

static bool load(void *context, struct stream_slot *input, struct error *error)
{
    const struct relay *relay = context;
    dawdle(input->index);
    *(int *)input->buffer->mapped = 1000 + input->index;
    return relay->load_fails_at == NEVER || input->index < relay->load_fails_at ||
           FAIL(error, ERROR_INPUT, "load %d", input->index);
}

static bool consume(void *context, struct stream_slot *input, struct gpu_commands *commands,
                    struct error *error)
{
    (void)error;
    struct relay *relay = context;
    relay->out_of_order += input->index != relay->consumed++;
    gpu_copy_buffer(commands, input->buffer, 0, relay->held, input->index % (relay->lag + 1) * sizeof(int),
                    sizeof(int));
    return true;
}

static bool due(void *context, bool ended)
{
    const struct relay *relay = context;
    return relay->produced + (ended ? 0 : relay->lag) < relay->consumed;
}

static bool produce(void *context, struct stream_slot *output, struct gpu_commands *commands,
                    struct error *error)
{
    (void)error;
    struct relay *relay = context;
    relay->out_of_order += output->index != relay->produced++;
    gpu_copy_buffer(commands, relay->held, output->index % (relay->lag + 1) * sizeof(int), output->buffer, 0,
                    sizeof(int));
    return true;
}

static bool store(void *context, struct stream_slot *output, struct error *error)
{
    const struct relay *relay = context;
    dawdle(FRAMES + output->index);
    *(int *)output->state = *(int *)output->buffer->mapped;
    return output->index != relay->store_fails_at || FAIL(error, ERROR_SYSTEM, "store %d", output->index);
}

static bool finish(void *context, struct stream_slot *output, struct error *error)
{
    (void)error;
    struct relay *relay = context;
    relay->out_of_order += *(int *)output->state != 1000 + relay->finished++;
    return output->index != relay->signal_at || raise(SIGTERM) == 0;
}

static struct stream_job relay_job(struct relay *relay, int lag)
{
    *relay = (struct relay){.lag = lag, .load_fails_at = NEVER, .store_fails_at = NEVER, .signal_at = NEVER};
    relay->held = test_buffer((lag + 1) * sizeof(int));
    slots_destroyed = 0;
    return (struct stream_job){
        .context = relay,
        .input = {.buffer_size = sizeof(int), .destroy_state = count_slot},
        .output = {.buffer_size = sizeof(int), .state_size = sizeof(int), .destroy_state = count_slot},
        .count = FRAMES,
        .load = load,
        .consume = consume,
        .due = lag ? due : NULL,
        .produce = produce,
        .store = store,
        .finish = finish,
    };
}

static void frames_keep_their_order_at_any_lag_and_thread_count(void **state)
{
    (void)state;
    const int lags[] = {0, 3, 2 * FRAMES};
    for (int threads = 1; threads <= 9; threads *= 3) {
        for (size_t i = 0; i < COUNT_OF(lags); i++) {
            pool_set_threads(threads);
            struct relay relay;
            struct stream_job job = relay_job(&relay, lags[i]);
            struct error error;
            assert_ok(stream_run(test_device.gpu, &job, &error), error);
            assert_int_equal(relay.finished, FRAMES);
            assert_int_equal(relay.out_of_order, 0);
        }
    }
}

static bool load_first_slowly(void *context, struct stream_slot *input, struct error *error)
{
    struct relay *relay = context;
    relay->loads_begun++;
    if (input->index == 0) {
        usleep(50000);
        relay->loads_beside_first = relay->loads_begun - 1;
    }
    return load(context, input, error);
}

static void a_hurried_first_frame_loads_alone(void **state)
{
    (void)state;
    pool_set_threads(8);
    struct relay relay;
    struct stream_job job = relay_job(&relay, 3);
    job.load = load_first_slowly;
    job.hurries_first = true;
    struct error error;
    assert_ok(stream_run(test_device.gpu, &job, &error), error);
    assert_int_equal(relay.loads_beside_first, 0);
    assert_int_equal(relay.finished, FRAMES);
    assert_int_equal(relay.out_of_order, 0);
}

static void large_frames_get_few_slots(void **state)
{
    (void)state;
    pool_set_threads(8);
    struct relay relay;
    struct stream_job job = relay_job(&relay, 0);
    job.input.other_bytes = job.output.other_bytes = 1 << 30;
    struct error error;
    assert_ok(stream_run(test_device.gpu, &job, &error), error);
    assert_int_equal(relay.finished, FRAMES);
    assert_in_range(slots_destroyed, 2, 4);
}

static void a_failure_takes_effect_in_its_turn(void **state)
{
    (void)state;
    pool_set_threads(8);
    struct relay relay;
    struct error error;
    struct stream_job job = relay_job(&relay, 0);
    relay.load_fails_at = 17;
    assert_false(stream_run(test_device.gpu, &job, &error));
    assert_string_equal(error.message, "load 17");
    assert_int_equal(relay.finished, 17);

    job = relay_job(&relay, 2);
    relay.store_fails_at = 9;
    relay.load_fails_at = 13;
    assert_false(stream_run(test_device.gpu, &job, &error));
    assert_string_equal(error.message, "store 9");
    assert_int_equal(relay.finished, 9);
}

static enum stream_next next_from_pipe(void *context, struct stream_slot *input, struct error *error)
{
    (void)input, (void)error;
    const struct relay *relay = context;
    char byte;
    ssize_t count = read(relay->pipe_ends[0], &byte, 1);
    return count < 0 ? STREAM_NOT_YET : count == 0 ? STREAM_END : STREAM_FRAME;
}

/* Like an engine that waits for each result before it renders on. */
static bool finish_and_send_next(void *context, struct stream_slot *output, struct error *error)
{
    struct relay *relay = context;
    return finish(relay, output, error) &&
           (relay->finished == FRAMES ? close(relay->pipe_ends[1]) : write(relay->pipe_ends[1], "", 1)) >= 0;
}

static void outputs_are_finished_while_input_is_awaited(void **state)
{
    (void)state;
    struct relay relay;
    struct stream_job job = relay_job(&relay, 0);
    assert_int_equal(pipe2(relay.pipe_ends, O_NONBLOCK), 0);
    assert_int_equal(write(relay.pipe_ends[1], "", 1), 1);
    job.next = next_from_pipe;
    job.wait_descriptor = relay.pipe_ends[0];
    job.finish = finish_and_send_next;
    struct error error;
    assert_ok(stream_run(test_device.gpu, &job, &error), error);
    assert_int_equal(relay.finished, FRAMES);
    assert_int_equal(relay.out_of_order, 0);
    close(relay.pipe_ends[0]);
}

/* Last, since a signal stays noted. */
static void a_signal_ends_the_stream(void **state)
{
    (void)state;
    interrupt_catch_signals();
    struct relay relay;
    struct stream_job job = relay_job(&relay, 0);
    relay.signal_at = 5;
    struct error error;
    assert_false(stream_run(test_device.gpu, &job, &error));
    assert_int_equal(error.kind, ERROR_INTERRUPTED);
    assert_int_equal(relay.finished, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_keep_their_order_at_any_lag_and_thread_count),
        cmocka_unit_test(a_hurried_first_frame_loads_alone),
        cmocka_unit_test(large_frames_get_few_slots),
        cmocka_unit_test(a_failure_takes_effect_in_its_turn),
        cmocka_unit_test(outputs_are_finished_while_input_is_awaited),
        cmocka_unit_test(a_signal_ends_the_stream),
    };
    return cmocka_run_group_tests(tests, test_device_open, test_device_close);
}
