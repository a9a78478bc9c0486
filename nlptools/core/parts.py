"""What a trained component is made of when it is saved: JSON values and arrays, never code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Config = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
Parts = tuple[Config, Arrays]


def join_parts(config: Config, arrays: Arrays | None = None, /, **members: Parts) -> Parts:
    """The parts of a component, given its own and those of its members."""
    config, arrays = dict(config), dict(arrays or {})
    for member, (member_config, member_arrays) in members.items():
        config[member] = member_config
        arrays |= {f"{member}.{name}": array for name, array in member_arrays.items()}
    return config, arrays


def member_parts(member: str, config: Config, arrays: Arrays) -> Parts:
    """The reverse of `join_parts`, for one member."""
    prefix = f"{member}."
    own = {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
    return config[member], own


def pack_text(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def unpack_text(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode("utf-8", "surrogatepass")
