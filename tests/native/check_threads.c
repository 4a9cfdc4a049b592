/* The pool: results do not depend on it, whoever else calls and however its size changes. */
#include <string.h>

#include "checks.h"
#include "runtime/platform.h"
#include "runtime/pool.h"

#define CALLERS 4
#define CALLS_EACH 12
#define TASKS 32
#define PATIENCE_MICROSECONDS 120e6

static const shape LARGE = {{3, 7, 7001}};

static void compare_with_one_thread(call *c) {
    call flat = flatten_call(c, 0);
    fastact_set_num_threads(1);
    run_call(&flat);
    fastact_set_num_threads(3);
    run_call(c);
    expect_same_outputs(c, &flat, "threads");
    free_call(&flat);
    free_call(c);
}

static void check_threaded_sum(random_bits *random, fa_dtype dtype) {
    const layout channels = {{0, 1, 0}, 2, 0},
                 layouts[] = {CONTIGUOUS, CONTIGUOUS, channels, channels};
    call c = new_call(random, fa_find_form("swish_beta_grad"), dtype, LARGE, layouts);
    const array *out = &c.operands[3];
    double alone[8];
    for (int threads = 1; threads <= 3; threads += 2) {
        fastact_set_num_threads(threads);
        run_sums(&c);
        if (threads == 1) memcpy(alone, out->block, out->block_size);
    }
    if (memcmp(alone, out->block, out->block_size)) fail("a sum depends on the threads");
    free_call(&c);
}

void check_threaded_calls(void) {
    random_bits random = 4;
    const layout strided = {{1, -1, 2}, 2, 1}, channels = {{0, 1, 0}, 2, 0};
    const layout mixed[] = {strided, CONTIGUOUS, channels, strided};
    EACH_DTYPE(dtype) {
        call c = new_call(&random, fa_find_form("swish_backward"), dtype, LARGE,
                          dtype % 2 ? mixed : NULL);
        compare_with_one_thread(&c);
        if (dtype >= FA_FLOAT32) check_threaded_sum(&random, dtype);
    }
    /* An output of this size is written past the cache. */
    const shape streamed = {{1, 1, (2 << 20) + 11}};
    call c = new_call(&random, fa_find_form("linear"), FA_FLOAT64, streamed, NULL);
    run_call(&c);
    if (memcmp(c.operands[0].block, c.operands[1].block, c.operands[0].block_size))
        fail("%s: a streamed copy differs", fa_isa_name(fa_get_isa()));
    free_call(&c);
    fastact_set_num_threads(1);
}

static _Thread_local bool is_caller;
static atomic_count tasks_run_by_workers, callers_started, callers_done;

static void count_task(void *runs, size_t index, UNUSED void *memory) {
    ((int *)runs)[index]++;
    if (!is_caller) count_add(&tasks_run_by_workers, 1);
    for (double end = microseconds() + 100; microseconds() < end;) yield_cpu();
}

static void run_each_task_once(void) {
    int runs[TASKS] = {0};
    is_caller = true;
    fa_parallel_for(TASKS, count_task, runs, NULL);
    for (int task = 0; task < TASKS; task++)
        if (runs[task] != 1) fail("task %d ran %d times", task, runs[task]);
}

THREAD_FUNCTION(call_repeatedly) {
    random_bits random = 5 + count_add(&callers_started, 1);
    call c = new_call(&random, fa_find_form("mish"), FA_FLOAT32, (shape){{1, 1, 70001}}, NULL);
    call flat = flatten_call(&c, 0);
    run_call(&flat);
    for (int round = 0; round < CALLS_EACH; round++) {
        memset(c.operands[1].block, 0, c.operands[1].block_size);
        run_call(&c);
        expect_same_outputs(&c, &flat, "many callers");
        run_each_task_once();
    }
    free_call(&flat);
    free_call(&c);
    count_add(&callers_done, 1);
    return 0;
}

void check_pool(void) {
    double deadline = microseconds() + PATIENCE_MICROSECONDS;
    fastact_set_num_threads(2);
    while (!count_load(&tasks_run_by_workers)) {
        run_each_task_once();
        if (microseconds() > deadline) fail("no worker ever took a task");
    }

    for (int caller = 0; caller < CALLERS; caller++)
        if (!start_thread(call_repeatedly)) fail("cannot start a thread");
    for (int round = 0; count_load(&callers_done) < CALLERS; round++) {
        fastact_set_num_threads(1 + round % 5);
        run_each_task_once();
        if (microseconds() > deadline) fail("the callers hang");
    }
    fastact_set_num_threads(1);
}
