/* The inner loops of scoring. Each is plain C, written once and compiled twice: for any
   processor, and for AVX2, which is chosen at run time. Both give the same result. */
#include <stdint.h>

#define LANES 8   /* items that are hashed side by side */
#define BLOCK 64  /* items in a row of keys */
#define CHUNK 32  /* labels that are summed side by side */

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#define lowest_bit(bits) __builtin_ctz(bits)
#else
#include <intrin.h>
static inline int lowest_bit(uint32_t bits) { unsigned long i; _BitScanForward(&i, bits); return i; }
#define prefetch(address) ((void)0)
#define restrict __restrict
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define AVX2 __attribute__((target("avx2")))
#define has_avx2() __builtin_cpu_supports("avx2")
#define LOOP(name, parameters, ...)                                                  \
    static inline __attribute__((always_inline)) void name##_plain parameters;       \
    AVX2 static inline void name##_avx2 parameters { name##_plain(__VA_ARGS__); }    \
    static inline __attribute__((always_inline)) void name##_plain parameters
#define DISPATCH(name, wide, ...) ((wide) ? name##_avx2(__VA_ARGS__) : name##_plain(__VA_ARGS__))
#else
#define has_avx2() 0
#define LOOP(name, parameters, ...) static inline void name##_plain parameters
#define DISPATCH(name, wide, ...) name##_plain(__VA_ARGS__)
#endif

static inline uint32_t extend_key(uint32_t key, uint32_t atom) {
    return (key ^ atom) * 0x9E3779B1u;
}

/* keys[t][i] = the hash of the atoms of template t for item i. A template is 6 numbers:
   its seed, its length, and up to 4 rows of `atoms`. */
LOOP(hash_block, (const uint32_t *restrict templates, int n_templates,
                  const uint32_t *restrict atoms, int n_items, uint32_t *restrict keys),
     templates, n_templates, atoms, n_items, keys) {
    n_items = (n_items + LANES - 1) & -LANES;
    for (int t = 0; t < n_templates; t++, templates += 6, keys += BLOCK) {
        const uint32_t *a = atoms + BLOCK * templates[2], *b = atoms + BLOCK * templates[3];
        const uint32_t *c = atoms + BLOCK * templates[4], *d = atoms + BLOCK * templates[5];
        uint32_t seed = templates[0];
#define EACH(key) for (long i = 0; i < n_items; i++) keys[i] = key; break
        switch (templates[1]) {
        case 0: EACH(seed);
        case 1: EACH(extend_key(seed, a[i]));
        case 2: EACH(extend_key(extend_key(seed, a[i]), b[i]));
        case 3: EACH(extend_key(extend_key(extend_key(seed, a[i]), b[i]), c[i]));
        default: EACH(extend_key(extend_key(extend_key(extend_key(seed, a[i]), b[i]), c[i]), d[i]));
        }
#undef EACH
    }
}
#define hash_block(...) DISPATCH(hash_block, __VA_ARGS__)

/* scores = scale * the sum of one item's rows of `table`, in whole chunks. */
#define SUM_ROWS(name, Weight, Sum)                                                           \
    LOOP(name, (const Weight *restrict table, const uint32_t *restrict keys, int n_keys,      \
                int stride, int shift, int width, float scale, float *restrict scores),       \
         table, keys, n_keys, stride, shift, width, scale, scores) {                          \
        for (int first = 0; first < width; first += CHUNK) {                                  \
            Sum sums[CHUNK] = {0};                                                            \
            for (int k = 0; k < n_keys; k++) {                                                \
                const Weight *row = table + (keys[k * stride] >> shift) + first;              \
                for (int j = 0; j < CHUNK; j++) sums[j] += row[j];                            \
            }                                                                                 \
            for (int j = 0; j < CHUNK; j++) scores[first + j] = scale * sums[j];              \
        }                                                                                     \
    }
SUM_ROWS(sum_byte_rows, int8_t, int16_t)
SUM_ROWS(sum_float_rows, float, float)
#define sum_byte_rows(...) DISPATCH(sum_byte_rows, __VA_ARGS__)
#define sum_float_rows(...) DISPATCH(sum_float_rows, __VA_ARGS__)

/* scores[i][0..3] = the sum of item i's rows, each four weights stored as bytes plus 128.
   A row is read as one integer and summed in two halves, so neighbours cannot overflow. */
LOOP(sum_quads, (const uint32_t *restrict table, const uint32_t *restrict keys, int n_keys,
                 int shift, int n_items, int32_t *restrict scores),
     table, keys, n_keys, shift, n_items, scores) {
    uint32_t even[BLOCK] = {0}, odd[BLOCK] = {0};
    for (int k = 0; k < n_keys; k++, keys += BLOCK)
        for (int i = 0; i < n_items; i++) {
            uint32_t row = table[keys[i] >> shift];
            even[i] += row & 0x00FF00FF;
            odd[i] += (row >> 8) & 0x00FF00FF;
        }
    for (int i = 0; i < n_items; i++, scores += 4) {
        scores[0] = (int32_t)(even[i] & 0xFFFF) - 128 * n_keys;
        scores[1] = (int32_t)(odd[i] & 0xFFFF) - 128 * n_keys;
        scores[2] = (int32_t)(even[i] >> 16) - 128 * n_keys;
        scores[3] = (int32_t)(odd[i] >> 16) - 128 * n_keys;
    }
}
#define sum_quads(...) DISPATCH(sum_quads, __VA_ARGS__)

/* The places of the scores that are within `margin` of the highest, and their number. */
LOOP(select_near_best, (const float *restrict scores, int width, float margin,
                        int *restrict places, int *restrict count),
     scores, width, margin, places, count) {
    float best[LANES];
    int i, n = 0;
    for (int j = 0; j < LANES; j++) best[j] = scores[0];
    for (i = 0; i + LANES <= width; i += LANES)
#pragma GCC unroll 1
        for (int j = 0; j < LANES; j++) best[j] = scores[i + j] > best[j] ? scores[i + j] : best[j];
    float floor = best[0];
    for (int j = 1; j < LANES; j++) floor = best[j] > floor ? best[j] : floor;
    for (; i < width; i++) floor = scores[i] > floor ? scores[i] : floor;
    floor -= margin;
    for (i = 0; i < width; i += CHUNK) {
        uint32_t near = 0;
        for (int j = 0; j < CHUNK; j++) near |= (uint32_t)(scores[i + j] >= floor) << j;
        if (width - i < CHUNK) near &= (1u << (width - i)) - 1;
        for (; near; near &= near - 1) places[n++] = i + lowest_bit(near);
    }
    *count = n;
}
#define select_near_best(...) DISPATCH(select_near_best, __VA_ARGS__)
