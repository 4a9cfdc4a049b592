#include "pool.h"

#include "float_mode.h"
#include "platform.h"

/* Waking a thread takes the caller several microseconds, and the thread some tens. */
#define WORTH_WAKING_MICROSECONDS 50
/* How long a thread looks for news before it sleeps. */
#define POLL_MICROSECONDS 30

typedef struct {
    fa_task task;
    void *context, *callers_memory;
    long first_open, count;
    atomic_count claimed, claimed_by_workers;
} job;

typedef struct {
    mutex guard;
    condition seat_offered, worker_left;
    /* Changed under the guard only; the atomic ones are polled without it. */
    job *current;
    int started;
    atomic_count seats, working;
} pool_state;

#define EMPTY_POOL {MUTEX_INITIALIZER, CONDITION_INITIALIZER, CONDITION_INITIALIZER, NULL, 0, 0, 0}

static pool_state pool = EMPTY_POOL;
static atomic_count thread_count = 1, forks_watched;

static THREAD_LOCAL struct {
    fa_start_team start;
    int threads;
} team;

/* A forked child has none of the threads, and any of them may have held the guard. */
static void forget_threads(void) { pool = (pool_state)EMPTY_POOL; }

int fastact_get_num_threads(void) {
    return team.start ? team.threads : (int)count_load(&thread_count);
}

void fastact_set_num_threads(int count) {
    if (count > 1 && !count_load(&forks_watched)) {
        if (!call_in_forked_child(forget_threads)) return;
        count_store(&forks_watched, 1);
    }
    count_store(&thread_count, count < 1 ? 1 : count > FA_MAX_THREADS ? FA_MAX_THREADS : count);
}

void fastact_borrow_team(fa_start_team start, int threads) {
    team.start = start;
    team.threads = threads;
}

static bool claim_task(job *work) { return count_add(&work->claimed, 1) < work->count; }

/* Workers go from the last task down and the caller from the first up, so that each keeps to
 * one stretch of memory, and to the same one in the next call. */
static void work_downwards(job *work, void *memory) {
    while (claim_task(work))
        work->task(work->context, work->count - 1 - count_add(&work->claimed_by_workers, 1),
                   memory);
}

static void work_upwards(job *work) {
    for (size_t index = work->first_open; claim_task(work); index++)
        work->task(work->context, index, work->callers_memory);
}

/* Yields, so that a thread which shares its core with the one it waits for gets out of the way. */
static void poll_briefly(atomic_count *count, bool until_zero) {
    double deadline = microseconds() + POLL_MICROSECONDS;
    while ((count_load(count) == 0) != until_zero && microseconds() < deadline) yield_cpu();
}

THREAD_FUNCTION(serve) {
    ALIGNED char memory[FA_TASK_BYTES];
    fa_enter_float_mode();
    for (;;) {
        lock(&pool.guard);
        while (count_load(&pool.seats) == 0) wait_for(&pool.seat_offered, &pool.guard);
        if (count_add(&pool.seats, -1) > 1) wake_one(&pool.seat_offered);
        count_add(&pool.working, 1);
        job *work = pool.current;
        unlock(&pool.guard);

        work_downwards(work, memory);

        lock(&pool.guard);
        count_store(&pool.seats, 0);
        if (count_add(&pool.working, -1) == 1) wake_one(&pool.worker_left);
        unlock(&pool.guard);
        poll_briefly(&pool.seats, false);
    }
    return 0;
}

/* False if the pool is busy with another caller's job, or no thread can be started. */
static bool offer(job *work, int seats) {
    lock(&pool.guard);
    while (pool.started < seats && start_thread(serve)) pool.started++;
    bool offered = !pool.current && pool.started;
    if (offered) {
        pool.current = work;
        count_store(&pool.seats, seats);
    }
    unlock(&pool.guard);
    if (offered) wake_one(&pool.seat_offered);
    return offered;
}

/* Waits only for workers that took a seat, never for one that is still waking up. */
static void withdraw(void) {
    poll_briefly(&pool.working, true);
    lock(&pool.guard);
    count_store(&pool.seats, 0);
    while (count_load(&pool.working)) wait_for(&pool.worker_left, &pool.guard);
    pool.current = NULL;
    unlock(&pool.guard);
}

/* Runs the first task, and the others too if threads are worth it. Returns how many are done. */
static size_t share_if_worthwhile(size_t count, fa_task task, void *context, void *memory,
                                  int threads) {
    double start = microseconds();
    task(context, 0, memory);
    double remaining = (microseconds() - start) * (double)(count - 1);
    size_t worthwhile = (size_t)(remaining / WORTH_WAKING_MICROSECONDS);
    int seats = (int)smaller(worthwhile, smaller(count - 2, (size_t)threads - 1));

    job work = {task, context, memory, 1, (long)count, 1, 0};
    if (seats == 0 || !offer(&work, seats)) return 1;
    work_upwards(&work);
    withdraw();
    return count;
}

/* Only the caller has `team` set. */
static void serve_in_team(void *work) {
    fa_scratch *scratch = team.start ? NULL : fa_borrow_scratch();
    fa_float_mode saved = fa_enter_float_mode();
    if (team.start) work_upwards(work);
    if (scratch) work_downwards(work, scratch->task);
    fa_leave_float_mode(saved);
    if (scratch) fa_return_scratch(scratch);
}

/* A team is awake already, so any two tasks are worth sharing. It always takes part whole, since
 * OpenMP ends the threads that a smaller team leaves out. */
static size_t share_with_team(size_t count, fa_task task, void *context, void *memory) {
    job work = {task, context, memory, 0, (long)count, 0, 0};
    team.start(serve_in_team, &work, (unsigned)team.threads, 0);
    return count;
}

void fa_parallel_for(size_t count, fa_task task, void *context, void *memory) {
    fa_float_mode saved = fa_enter_float_mode();
    int threads = count > 1 ? fastact_get_num_threads() : 1;
    size_t done = 0;
    if (threads > 1 && team.start)
        done = share_with_team(count, task, context, memory);
    else if (threads > 1 && count > 2)
        done = share_if_worthwhile(count, task, context, memory, threads);
    for (; done < count; done++) task(context, done, memory);
    fa_leave_float_mode(saved);
}
