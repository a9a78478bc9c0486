from libc.stdint cimport int8_t, int32_t, uint32_t


cdef extern from "simd.h" nogil:
    enum: LANES, BLOCK, CHUNK

    bint has_avx2()
    void prefetch(const void* address)
    uint32_t extend_key(uint32_t key, uint32_t atom)
    void gather(const uint32_t* row, const uint32_t* columns, int n, uint32_t* values)
    void hash_block(bint wide, const uint32_t* templates, int n_templates,
                    const uint32_t* atoms, int n_items, uint32_t* keys)
    void sum_byte_rows(bint wide, const int8_t* table, const uint32_t* keys, int n_keys,
                       int shift, int width, float scale, float* scores)
    void sum_float_rows(bint wide, const float* table, const uint32_t* keys, int n_keys,
                        int shift, int width, float scale, float* scores)
    void sum_quads(bint wide, const uint32_t* table, const uint32_t* keys, int n_keys,
                   int shift, int n_items, int32_t* scores)
    void select_near_best(bint wide, float* scores, int width, float margin,
                          int* places, int* count)


cdef bint wide() noexcept nogil
