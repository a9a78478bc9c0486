from libc.stdlib cimport realloc


cdef inline int reserve(void* array, Py_ssize_t* room, Py_ssize_t needed,
                        size_t item_size) except -1 nogil:
    """Make room for `needed` items, given the addresses of a C array's pointer and capacity."""
    cdef void* grown
    if needed > room[0]:
        needed = max(needed, 2 * room[0])
        grown = realloc((<void**>array)[0], needed * item_size)
        if grown == NULL:
            with gil:
                raise MemoryError()
        (<void**>array)[0] = grown
        room[0] = needed
    return 0
