from libc.stdint cimport uint32_t, uint64_t


cdef inline uint32_t draw(uint64_t* state) noexcept nogil:
    """32 random bits from a linear congruential generator: the same on every platform."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return state[0] >> 32


cdef inline bint chance(uint64_t* state, double probability) noexcept nogil:
    return draw(state) < probability * 4294967296.0
