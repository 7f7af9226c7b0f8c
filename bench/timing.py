import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def best(work: Callable[[], T], seconds: float = 1, before: Callable[[], None] = lambda: None) -> tuple[float, T]:
    """The quickest of the runs that fit in so many seconds: at least three, or one if that is very slow.

    `before` prepares each run, and is not timed.
    """
    times: list[float] = []
    while not times or (sum(times) < 6 and len(times) < 3) or (sum(times) < seconds and len(times) < 50):
        before()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result
