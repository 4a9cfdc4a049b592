/* Atomics, locks, threads, pages and a clock, on POSIX and on Win32. */
#ifndef FA_PLATFORM_H
#define FA_PLATFORM_H

#include "compiler.h"

/* Narrows a large block to its whole huge pages, since offering part of one would split it. */
INLINE void *whole_pages(void *start, size_t *size) {
    const size_t huge_page = 2 << 20, skipped = (0 - (uintptr_t)start) % huge_page;
    *size = (*size - skipped) / huge_page * huge_page;
    return (char *)start + skipped;
}

/* A worker keeps its scratch memory there, and musl's default is 128 KB. */
#define WORKER_STACK_BYTES (2 << 20)

#if defined(_MSC_VER)
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef volatile LONG atomic_count;
INLINE long count_load(atomic_count *count) { return InterlockedCompareExchange(count, 0, 0); }
INLINE void count_store(atomic_count *count, long value) { InterlockedExchange(count, value); }
INLINE long count_add(atomic_count *count, long step) {
    return InterlockedExchangeAdd(count, step);
}

typedef void *volatile atomic_pointer;
INLINE void *pointer_swap(atomic_pointer *place, void *value) {
    return InterlockedExchangePointer(place, value);
}

typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;
#define MUTEX_INITIALIZER SRWLOCK_INIT
#define CONDITION_INITIALIZER CONDITION_VARIABLE_INIT
INLINE void lock(mutex *m) { AcquireSRWLockExclusive(m); }
INLINE void unlock(mutex *m) { ReleaseSRWLockExclusive(m); }
INLINE void wait_for(condition *c, mutex *m) { SleepConditionVariableSRW(c, m, INFINITE, 0); }
INLINE void wake_one(condition *c) { WakeConditionVariable(c); }
INLINE void yield_cpu(void) { SwitchToThread(); }

#define THREAD_FUNCTION(name) static DWORD WINAPI name(UNUSED void *argument)
INLINE bool start_thread(LPTHREAD_START_ROUTINE function) {
    HANDLE thread = CreateThread(NULL, WORKER_STACK_BYTES, function, NULL,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread && CloseHandle(thread);
}
INLINE bool call_in_forked_child(UNUSED void (*function)(void)) { return true; }

INLINE void offer_pages(void *start, size_t size) {
    start = whole_pages(start, &size);
    VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}

INLINE double microseconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return 1e6 * (double)ticks.QuadPart / (double)rate.QuadPart;
}

#else
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

/* Sequentially consistent, like Win32's: a change publishes the writes that came before it. */
typedef atomic_long atomic_count;
INLINE long count_load(atomic_count *count) { return atomic_load(count); }
INLINE void count_store(atomic_count *count, long value) { atomic_store(count, value); }
INLINE long count_add(atomic_count *count, long step) { return atomic_fetch_add(count, step); }

typedef void *_Atomic atomic_pointer;
INLINE void *pointer_swap(atomic_pointer *place, void *value) {
    return atomic_exchange(place, value);
}

typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
INLINE void lock(mutex *m) { pthread_mutex_lock(m); }
INLINE void unlock(mutex *m) { pthread_mutex_unlock(m); }
INLINE void wait_for(condition *c, mutex *m) { pthread_cond_wait(c, m); }
INLINE void wake_one(condition *c) { pthread_cond_signal(c); }
INLINE void yield_cpu(void) { sched_yield(); }

#define THREAD_FUNCTION(name) static void *name(UNUSED void *argument)
INLINE bool start_thread(void *(*function)(void *)) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    /* The thread inherits a full mask, which leaves signals to the program's own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, function, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
INLINE bool call_in_forked_child(void (*function)(void)) {
    return pthread_atfork(NULL, NULL, function) == 0;
}

/* The system may take them back, contents and all, until they are next written. */
INLINE void offer_pages(void *start, size_t size) {
    start = whole_pages(start, &size);
    madvise(start, size, MADV_FREE);
}

INLINE double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}
#endif

#endif
