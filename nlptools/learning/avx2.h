/* The loops of simd.h in AVX2 instructions. */
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2"))) static inline
#define load(address) _mm256_loadu_si256((const __m256i *)(address))
#define store(address, value) _mm256_storeu_si256((__m256i *)(address), value)

/* Calls `loop` with its number of registers as a constant, so that its sums stay in them. */
#define WITH_CONSTANT(n, loop, ...)                                                        \
    switch (n) {                                                                           \
    case 1: loop(1, __VA_ARGS__); break; case 2: loop(2, __VA_ARGS__); break;              \
    case 3: loop(3, __VA_ARGS__); break; case 4: loop(4, __VA_ARGS__); break;              \
    case 5: loop(5, __VA_ARGS__); break; default: loop(6, __VA_ARGS__); }
#define LOOP AVX2 __attribute__((always_inline)) void
#define EACH(j, n) _Pragma("GCC unroll 8") for (int j = 0; j < n; j++)

LOOP hash_lanes(int n, const uint32_t *template, const uint32_t *atoms, int n_items,
                uint32_t *keys) {
    const uint32_t *rows[4];
    EACH(a, n) rows[a] = atoms + BLOCK * template[2 + a];
    __m256i seed = _mm256_set1_epi32(template[0]), multiplier = _mm256_set1_epi32(MULTIPLIER);
    for (long i = 0; i < n_items; i += LANES) {
        __m256i key = seed;
        EACH(a, n) key = _mm256_mullo_epi32(_mm256_xor_si256(key, load(rows[a] + i)), multiplier);
        store(keys + i, key);
    }
}

AVX2 void hash_block_avx2(const uint32_t *templates, int n_templates, const uint32_t *atoms,
                          int n_items, uint32_t *keys) {
    for (int t = 0; t < n_templates; t++, templates += 6, keys += BLOCK)
        switch (templates[1]) {
        case 0: hash_lanes(0, templates, atoms, n_items, keys); break;
        case 1: hash_lanes(1, templates, atoms, n_items, keys); break;
        case 2: hash_lanes(2, templates, atoms, n_items, keys); break;
        case 3: hash_lanes(3, templates, atoms, n_items, keys); break;
        default: hash_lanes(4, templates, atoms, n_items, keys);
        }
}

LOOP sum_byte_chunks(int n, const int8_t *table, const uint32_t *keys, int n_keys, int shift,
                     float scale, float *scores) {
    __m256i sums[6];
    EACH(j, n) sums[j] = _mm256_setzero_si256();
    for (long k = 0; k < n_keys; k++) {
        const __m128i *row = (const __m128i *)(table + (keys[k * BLOCK] >> shift));
        /* The next item's row can be on its way. */
        const int8_t *next = table + (keys[k * BLOCK + 1] >> shift);
        EACH(j, n / 4 + 2) prefetch(next + (64 * j < 16 * n ? 64 * j : 16 * n - 1));
        EACH(j, n)
            sums[j] = _mm256_add_epi16(sums[j], _mm256_cvtepi8_epi16(_mm_loadu_si128(row + j)));
    }
    EACH(j, 2 * n) {
        __m128i half = j & 1 ? _mm256_extracti128_si256(sums[j / 2], 1)
                             : _mm256_castsi256_si128(sums[j / 2]);
        __m256 sum = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(half));
        _mm256_storeu_ps(scores + 8 * j, _mm256_mul_ps(sum, _mm256_set1_ps(scale)));
    }
}

AVX2 void sum_byte_rows_avx2(const int8_t *table, const uint32_t *keys, int n_keys, int shift,
                             int width, float scale, float *scores) {
    for (int first = 0; first < width; first += 6 * CHUNK)
        WITH_CONSTANT((width - first + CHUNK - 1) / CHUNK, sum_byte_chunks,
                      table + first, keys, n_keys, shift, scale, scores + first)
}

LOOP sum_float_chunks(int n, const float *table, const uint32_t *keys, int n_keys, int shift,
                      float scale, float *scores) {
    __m256 sums[12];
    EACH(j, n) sums[2 * j] = sums[2 * j + 1] = _mm256_setzero_ps();
    for (long k = 0; k < n_keys; k++) {
        const float *row = table + (keys[k] >> shift);
        EACH(j, n) EACH(half, 2) sums[2 * j + half] += _mm256_loadu_ps(row + 16 * j + 8 * half);
    }
    EACH(j, n) EACH(half, 2)
        _mm256_storeu_ps(scores + 16 * j + 8 * half, sums[2 * j + half] * _mm256_set1_ps(scale));
}

AVX2 void sum_float_rows_avx2(const float *table, const uint32_t *keys, int n_keys, int shift,
                              int width, float scale, float *scores) {
    for (int first = 0; first < width; first += 6 * CHUNK)
        WITH_CONSTANT((width - first + CHUNK - 1) / CHUNK, sum_float_chunks,
                      table + first, keys, n_keys, shift, scale, scores + first)
}

/* Plain loads into lanes beat the gather instruction, and the loop is short enough for the
   processor to wait for many rows at once. */
AVX2 void sum_quads_avx2(const uint32_t *table, const uint32_t *keys, int n_keys, int shift,
                         int n_items, int32_t *scores) {
    for (int i = 0; i < n_items; i += 4) {
        __m256i sums = _mm256_setzero_si256();
        for (const uint32_t *key = keys + i; key < keys + i + n_keys * BLOCK; key += BLOCK) {
            __m128i places = _mm_srl_epi32(_mm_loadu_si128((const __m128i *)key),
                                           _mm_cvtsi32_si128(shift));
            uint64_t low = _mm_cvtsi128_si64(places), high = _mm_extract_epi64(places, 1);
            __m128i rows = _mm_setr_epi32(table[(uint32_t)low], table[low >> 32],
                                          table[(uint32_t)high], table[high >> 32]);
            sums = _mm256_add_epi16(sums, _mm256_cvtepu8_epi16(rows));
        }
        uint16_t totals[16];
        store(totals, sums);
        for (int j = 0; j < 16 && j < 4 * (n_items - i); j++)
            scores[4 * i + j] = totals[j] - 128 * n_keys;
    }
}

/* This overwrites up to seven scores past the last. */
AVX2 void select_near_best_avx2(float *scores, int width, float margin, int *places, int *count) {
    __m256 best = _mm256_set1_ps(scores[0]);
    _mm256_storeu_ps(scores + width, best);
    for (int i = 0; i < width; i += 8) best = _mm256_max_ps(best, _mm256_loadu_ps(scores + i));
    best = _mm256_max_ps(best, _mm256_permute2f128_ps(best, best, 1));
    best = _mm256_max_ps(best, _mm256_permute_ps(best, 0x4E));
    best = _mm256_max_ps(best, _mm256_permute_ps(best, 0xB1));
    __m256 floor = best - _mm256_set1_ps(margin);
    int n = 0;
    for (int first = 0; first < width; first += 64) {
        uint64_t near = 0;
        for (int i = first; i < width && i < first + 64; i += 8) {
            __m256 above = _mm256_cmp_ps(_mm256_loadu_ps(scores + i), floor, _CMP_GE_OQ);
            near |= (uint64_t)_mm256_movemask_ps(above) << (i - first);
        }
        if (width - first < 64) near &= (1ULL << (width - first)) - 1;
        for (; near; near &= near - 1) places[n++] = first + __builtin_ctzll(near);
    }
    *count = n;
}

#undef load
#undef store
