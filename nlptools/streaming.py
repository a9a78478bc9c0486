"""Working through a stream in batches: lazily, in order, and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_ITEMS = 2048
BATCH_CHARACTERS = 160_000


def batches(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Batches grow from one item, so that the first result comes at once.

    If reading fails, the items before the fault still come out.
    """
    batch: list[Item] = []
    size, limit = 0, 1
    try:
        for item in items:
            size += size_of(item)
            batch.append(item)
            if len(batch) >= limit or size >= BATCH_CHARACTERS:
                full, batch, size, limit = batch, [], 0, min(2 * limit, BATCH_ITEMS)
                yield full
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def map_in_threads(
    function: Callable[[Item], Result], items: Iterator[Item], threads: int
) -> Iterator[Result]:
    """Like `map`, reading at most two items a thread ahead."""
    if threads == 1:
        for item in items:  # `map` would take a StopIteration in the function for the end
            yield function(item)
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # slow to import, and seldom needed

    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        while True:
            try:
                pending.append(pool.submit(function, next(items)))
            except Exception as end:
                for future in pending:
                    yield future.result()
                if isinstance(end, StopIteration):
                    return
                raise
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
