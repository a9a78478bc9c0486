/* The inner loops of scoring, in plain C. Where the processor has AVX2, `wide` picks the
   versions in avx2.h at run time, which give the same results. */
#include <stdint.h>

#define LANES 8   /* items that are hashed side by side */
#define BLOCK 64  /* items in a row of keys */
#define CHUNK 16  /* labels that are summed side by side */
#define MULTIPLIER 0x9E3779B1u

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#else
#define prefetch(address) ((void)0)
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#include "avx2.h"
#define has_avx2() __builtin_cpu_supports("avx2")
#define TRY_AVX2(call) if (wide) { call; return; }
#else
#define has_avx2() 0
#define TRY_AVX2(call) (void)wide;
#endif

static inline uint32_t extend_key(uint32_t key, uint32_t atom) {
    return (key ^ atom) * MULTIPLIER;
}

/* values[i] = row[columns[i]] */
static inline void gather(const uint32_t *row, const uint32_t *columns, int n, uint32_t *values) {
#pragma GCC unroll 4
    for (int i = 0; i < n; i++) values[i] = row[columns[i]];
}

/* keys[t][i] = the hash of the atoms of template t for item i. A template is six numbers: its
   seed, its length, and up to four rows of `atoms`. */
static inline void hash_block(int wide, const uint32_t *templates, int n_templates,
                              const uint32_t *atoms, int n_items, uint32_t *keys) {
    TRY_AVX2(hash_block_avx2(templates, n_templates, atoms, n_items, keys))
    for (int t = 0; t < n_templates; t++, templates += 6, keys += BLOCK) {
        for (int i = 0; i < n_items; i++) keys[i] = templates[0];
        for (uint32_t a = 0; a < templates[1]; a++) {
            const uint32_t *atom = atoms + BLOCK * templates[2 + a];
            for (int i = 0; i < n_items; i++) keys[i] = extend_key(keys[i], atom[i]);
        }
    }
}

/* scores = scale * the sum of the rows of `table` that one column of a block of keys points to.
   It reads and writes whole chunks. */
static inline void sum_byte_rows(int wide, const int8_t *table, const uint32_t *keys, int n_keys,
                                 int shift, int width, float scale, float *scores) {
    TRY_AVX2(sum_byte_rows_avx2(table, keys, n_keys, shift, width, scale, scores))
    for (int first = 0; first < width; first += 16 * CHUNK) {
        int16_t sums[16 * CHUNK] = {0};
        int n = width - first < 16 * CHUNK ? width - first : 16 * CHUNK;
        for (int k = 0; k < n_keys; k++) {
            const int8_t *row = table + (keys[k * BLOCK] >> shift) + first;
            for (int j = 0; j < n; j++) sums[j] += row[j];
        }
        for (int j = 0; j < n; j++) scores[first + j] = scale * sums[j];
    }
}

/* The same for weights in training, whose keys lie side by side. */
static inline void sum_float_rows(int wide, const float *table, const uint32_t *keys, int n_keys,
                                  int shift, int width, float scale, float *scores) {
    TRY_AVX2(sum_float_rows_avx2(table, keys, n_keys, shift, width, scale, scores))
    for (int j = 0; j < width; j++) scores[j] = 0;
    for (int k = 0; k < n_keys; k++) {
        const float *row = table + (keys[k] >> shift);
        for (int j = 0; j < width; j++) scores[j] += row[j];
    }
    for (int j = 0; j < width; j++) scores[j] *= scale;
}

/* scores[i][0..3] = the sum of item i's rows, each of four weights stored as bytes plus 128. */
static inline void sum_quads(int wide, const uint32_t *table, const uint32_t *keys, int n_keys,
                             int shift, int n_items, int32_t *scores) {
    TRY_AVX2(sum_quads_avx2(table, keys, n_keys, shift, n_items, scores))
    uint32_t even[BLOCK] = {0}, odd[BLOCK] = {0};  /* each holds two sums of 16 bits */
    for (int k = 0; k < n_keys; k++, keys += BLOCK)
        for (int i = 0; i < n_items; i++) {
            uint32_t row = table[keys[i] >> shift];
            even[i] += row & 0x00FF00FF;
            odd[i] += (row >> 8) & 0x00FF00FF;
        }
    for (int i = 0; i < 4 * n_items; i++) {
        uint32_t pair = i & 1 ? odd[i / 4] : even[i / 4];
        scores[i] = (int32_t)(i & 2 ? pair >> 16 : pair & 0xFFFF) - 128 * n_keys;
    }
}

/* The places of the scores that are within `margin` of the highest, and their number. */
static inline void select_near_best(int wide, float *scores, int width, float margin, int *places,
                                    int *count) {
    TRY_AVX2(select_near_best_avx2(scores, width, margin, places, count))
    float best = scores[0];
    for (int i = 1; i < width; i++) best = scores[i] > best ? scores[i] : best;
    *count = 0;
    for (int i = 0; i < width; i++)
        if (scores[i] >= best - margin) places[(*count)++] = i;
}
