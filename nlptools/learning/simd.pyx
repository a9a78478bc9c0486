"""The choice between the vector instructions and the portable loops of simd.h."""

import os

cdef bint chosen = has_avx2() and os.environ.get("NLPTOOLS_PORTABLE") != "1"


cdef bint wide() noexcept nogil:
    return chosen


def use_vector_instructions(bint wanted):
    """Switch the vector instructions on or off, and say whether they are now in use."""
    global chosen
    chosen = wanted and has_avx2()
    return chosen


def extended_key(unsigned int key, unsigned long long atom):
    """A template's key with one more atom, for code that names features outside the kernels."""
    return extend_key(key, <unsigned int>atom)
