"""Memory for weight tables."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

HUGE_PAGE = 2 << 20


def zeros_in_huge_pages(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Random reads from a large table spend most of their time translating addresses, unless the
    table lies in huge pages. numpy asks for those for a large array; we align it to them."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    if size < HUGE_PAGE // 4:
        return np.zeros(shape, dtype)
    room = np.empty(size + 2 * HUGE_PAGE, np.uint8)
    start = -room.ctypes.data % HUGE_PAGE
    table = room[start : start + size].view(dtype).reshape(shape)
    table.fill(0)
    return table


def in_huge_pages(array: NDArray[Any]) -> NDArray[Any]:
    table = zeros_in_huge_pages(array.shape, array.dtype)
    table[...] = array
    return table
