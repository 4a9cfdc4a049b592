"""Things that need a process of their own. Run one as `python -m tests.runtime.scenarios NAME`."""

import contextlib
import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import fastact as fa

# Large enough for every call to want the pool.
X = np.random.default_rng(0).standard_normal((2000, 1003), np.float32)


def work(_=None):
    return fa.gelu(X), fa.softmax(X), fa.prelu.param_grads(X, X)["alpha"]


def on_one_thread():
    fa.set_num_threads(1)
    results = work()
    fa.set_num_threads(3)
    return results


def same(results, expected):
    return all(np.array_equal(a, b) for a, b in zip(results, expected, strict=True))


def thread_count():
    return len(os.listdir("/proc/self/task"))


def memory_pages():
    """Virtual and resident."""
    with open("/proc/self/statm") as file:
        return [int(field) for field in file.read().split()[:2]]


def start_pool():
    before, expected = thread_count(), on_one_thread()
    assert same(work(), expected)
    assert thread_count() > before
    return expected


@contextlib.contextmanager
def repeating(function):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            function()

    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(repeat)
        try:
            yield
        finally:
            stop.set()
        future.result()


def check_in_a_child(expected, generations=1):
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        return
    passed = False
    try:
        signal.alarm(120)
        right = same(work(), expected) and thread_count() > 1
        if generations > 1:
            check_in_a_child(expected, generations - 1)
        passed = right
    finally:
        os._exit(not passed)


def threads_start_only_for_large_calls():
    assert thread_count() == 1
    fa.set_num_threads(3)
    fa.relu(X[0, :16])
    assert thread_count() == 1
    start_pool()
    assert thread_count() <= 3


def many_python_threads():
    expected = start_pool()

    def small_and_large(index):
        small = np.array_equal(fa.gelu(X[index]), expected[0][index])
        return small and same(work(), expected)

    with ThreadPoolExecutor(8) as executor:
        assert all(executor.map(small_and_large, range(48)))


def first_calls_race_to_start_the_pool():
    expected, barrier = on_one_thread(), threading.Barrier(6)

    def first_call(_):
        barrier.wait()
        return same(work(), expected)

    with ThreadPoolExecutor(6) as executor:
        assert all(executor.map(first_call, range(6)))


def fork_after_a_threaded_call():
    expected = start_pool()
    check_in_a_child(expected, generations=2)
    assert same(work(), expected)


def fork_during_a_threaded_call():
    expected = start_pool()

    def checked_work():
        assert same(work(), expected)

    with repeating(checked_work), repeating(work):
        for _ in range(10):
            check_in_a_child(expected)


def multiprocessing_workers():
    expected = start_pool()
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert all(same(results, expected) for results in pool.map(work, range(2))), method
            assert np.array_equal(pool.apply(fa.gelu, (X,)), expected[0])


def joblib_workers():
    from joblib import Parallel, delayed

    expected = start_pool()
    for backend in ("loky", "threading", "multiprocessing"):
        results = Parallel(2, backend=backend)(delayed(f)(X) for f in (fa.gelu, fa.softmax))
        assert same(results, expected[:2]), backend


def thread_count_changes_while_calls_run():
    expected, counts = start_pool(), np.random.default_rng(0)

    def change():
        fa.set_num_threads(int(counts.integers(1, 9)))
        time.sleep(0.0002)

    with repeating(change), repeating(work):
        assert all(same(work(), expected) for _ in range(20))


def threads_cannot_start():
    import resource

    expected, outs = on_one_thread(), np.empty((2, *X.shape), X.dtype)
    # With no address space left, there is no room for another thread's stack.
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (memory_pages()[0] * resource.getpagesize(), limits[1]))
    try:
        fa.gelu(X, out=outs[0])
        fa.softmax(X, out=outs[1])
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    assert thread_count() == 1
    assert same(outs, expected[:2])
    start_pool()


def a_small_stack_is_enough():
    def calls():
        half, labels = X[:40].astype(np.float16), np.zeros(len(X), int)
        snake = fa.define("x + sin(a * x) ** 2 / a", a=0.5)
        shifted = X[:9].copy()
        return (
            *work(),
            fa.softmax([1.0, 2.0, 3.0]),
            fa.gelu(X[:, ::2]),
            fa.gelu(X.T, out=np.empty(X.T.shape, X.dtype)),
            fa.elu.ufunc(half, 0.3),
            fa.glu(half[:, 1:]),
            fa.softmax(shifted[:-1], out=shifted[1:]),
            fa.log_softmax.backward(half, half, 0, mask=half > 0),
            fa.softmax_cross_entropy.with_grad(X, labels)[1],
            snake.backward(X, X),
        )

    expected = calls()
    threading.stack_size(max(64 << 10, os.sysconf("SC_THREAD_STACK_MIN")))
    with ThreadPoolExecutor(1) as executor:
        assert same(executor.submit(calls).result(), expected)


def no_memory_is_an_error():
    import resource

    fa.set_num_threads(1)
    x = X.copy()
    # The first call that needs working memory, and one that needs a copy.
    calls = [lambda: fa.gelu(x[:, ::2], out=x[:, ::2]), lambda: fa.softmax(x[1:], out=x[:-1])]
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (memory_pages()[0] * resource.getpagesize(), limits[1]))
    hoard, refused = [], 0
    with contextlib.suppress(MemoryError):
        while True:
            hoard.append(np.empty(200_000, np.uint8))
    for call in calls:
        try:
            call()
        except MemoryError:
            refused += 1
    resource.setrlimit(resource.RLIMIT_AS, limits)
    assert refused == len(calls)
    assert np.array_equal(x, X)


def large_results_are_recycled_within_a_limit():
    import tracemalloc

    def ones(megabytes):
        return fa.relu(np.broadcast_to(np.float32(1), megabytes << 18))

    address = ones(40).ctypes.data
    tracemalloc.start()
    first, second = ones(36), ones(36)
    assert tracemalloc.get_traced_memory()[0] >> 20 == 72
    assert first.ctypes.data == address
    assert first.flags.owndata
    assert not np.shares_memory(first, second)
    del second
    assert tracemalloc.get_traced_memory()[0] >> 20 == 36
    tracemalloc.stop()

    if not (child := os.fork()):
        first[:] = 2
        os._exit(int(ones(36).min() != 1))
    assert os.waitpid(child, 0)[1] == 0
    size = first.size
    first.resize(2 * size)
    assert (first[:size].min(), first[:size].max(), first[size:].max()) == (1, 1, 0)
    first.resize(3)
    assert first.tolist() == [1, 1, 1]

    before = memory_pages()[0]
    for megabytes in (33, 70, 150, 310, 640):
        ones(megabytes)
        assert (memory_pages()[0] - before) * os.sysconf("SC_PAGE_SIZE") < 1 << 30


def exit_with_the_pool_alive():
    start_pool()


def exit_during_a_call():
    start_pool()
    started = threading.Event()

    def forever():
        while True:
            work()
            started.set()

    threading.Thread(target=forever, daemon=True).start()
    started.wait()


def beside_pytorch_and_scikit_learn():
    import torch
    from sklearn.cluster import KMeans

    expected = on_one_thread()
    torch.set_num_threads(2)
    for _ in range(2):
        theirs = torch.nn.functional.gelu(torch.from_numpy(X))
        KMeans(2, n_init=1, max_iter=2, random_state=0).fit(X[:, :8])
        assert same(work(), expected)
    np.testing.assert_allclose(theirs, expected[0], atol=1e-5)
    assert (torch.get_num_threads(), fa.get_num_threads()) == (2, 3)

    # The caller's flush-to-zero mode is the caller's: it survives a call.
    if torch.set_flush_denormal(True):
        work()
        assert not subnormals_survive()


def threadpoolctl_sees_and_limits_the_pool():
    import threadpoolctl

    expected = on_one_thread()
    (ours,) = [info for info in threadpoolctl.threadpool_info() if info["user_api"] == "fastact"]
    assert ours["num_threads"] == 3
    with threadpoolctl.threadpool_limits(1):
        assert fa.get_num_threads() == 1
        assert same(work(), expected)
        assert thread_count() == 1
    assert fa.get_num_threads() == 3


def an_idle_pool_sleeps():
    start_pool()
    time.sleep(0.05)
    before = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - before < 0.005


def the_gil_is_released():
    def wait_then_set(go, ran):
        go.wait()
        ran.set()

    out, calls = np.empty_like(X), [fa.gelu, fa.softmax]
    calls += [lambda x, out: fa.gelu(x[:, ::2], out=out[:, ::2])]
    calls += [lambda x, out: fa.swiglu(x, x, out=out), lambda x, out: fa.elu.param_grads(x, x)]
    # Now another thread runs only if this one gives up the GIL.
    sys.setswitchinterval(1000)
    for call in calls:
        go, ran = threading.Event(), threading.Event()
        threading.Thread(target=wait_then_set, args=(go, ran)).start()
        go.set()
        for _ in range(1000):
            call(X, out=out)
            if ran.is_set():
                break
        assert ran.is_set(), call


def subnormals_survive():
    return sys.float_info.min / 4 * 4 == sys.float_info.min


def the_floating_point_mode_is_left_alone():
    assert subnormals_survive()
    start_pool()
    for isa in fa.info().available_isas:
        fa._core.set_isa(isa)
        for x in (X, X[0], X[:9, ::2], X[0].astype(">f4"), X[0].astype(np.float16), [[1, 2]]):
            for call in (fa.gelu, fa.softmax, lambda x: fa.elu.param_grads(x, x)):
                call(x)
                assert subnormals_survive()

    libc = ctypes.CDLL("libm.so.6")
    toward_zero = {"x86_64": 0xC00, "aarch64": 0xC00000}.get(os.uname().machine, 0)
    assert libc.fesetround(toward_zero) == 0
    one, ten = 1.0, 10.0
    before = one / ten
    work()
    assert (libc.fegetround(), one / ten) == (toward_zero, before)


def a_million_calls_leak_nothing():
    x, out, slopes = np.ones((3, 4), np.float32)

    def refused():
        with contextlib.suppress(ValueError):
            fa.celu(x, 0, out=out)
        with contextlib.suppress(ValueError):
            fa.gelu(x, out=X)

    quick = [
        lambda: fa.gelu(x),
        lambda: fa.elu(x, 0.3, out=out),
        lambda: fa.prelu.backward(x, x, slopes),
        lambda: fa.swiglu.backward(x, x, x),
        lambda: fa.softmax(x),
    ]
    slow = [
        lambda: fa.gelu([1, 2]),
        lambda: fa.gelu(x[::-1], out=x, where=True),
        lambda: fa.prelu.param_grads(x, x, slopes),
        lambda: fa.elu.with_params(alpha=0.5)(x),
        refused,
    ]

    def usage_after(rounds):
        for _ in range(rounds):
            for call in quick * 19 + slow:
                call()
        gc.collect()
        # Python's method cache keeps up to 4,096 of the names that NumPy makes to look methods up.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        counts = [sys.getrefcount(held) for held in (x, out, slopes, x.dtype, fa.gelu, fa.elu)]
        return np.array([memory_pages()[1], sys.getallocatedblocks(), *counts])

    before = usage_after(100)
    pages, blocks, *references = usage_after(10_000) - before
    # The allocator may hand memory back at any time, but a count that falls is a fault.
    assert pages < 100, pages
    assert blocks < 100, blocks
    assert not any(references), references


if __name__ == "__main__":
    globals()[sys.argv[1]]()
