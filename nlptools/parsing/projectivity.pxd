cdef void restore(int first, int stop, int* heads, const int* relations,
                  const int* wanted) noexcept nogil
