/* Counts the set bytes of a mask, and packs the elements at them. The caller proves that all the counts fit. */
#include "weft.h"

#if defined(__x86_64__)

enum { GROUP = 8 };

/* For each eight flags, the numbers of those that are set, a byte each. */
static uint64_t set_lanes[1 << GROUP];

__attribute__((constructor)) static void list_set_lanes(void) {
    for (unsigned flags = 1; flags < 1 << GROUP; flags++) {
        set_lanes[flags] = set_lanes[flags & (flags - 1)] << 8 | (uint64_t)__builtin_ctz(flags);
    }
}

INLINE uint32_t flags_of(const char *mask) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(mask), _mm256_setzero_si256()));
}

EXPORT SIMD int64_t weft_count_set(const char *mask, int64_t start, const void *unused, int64_t end) {
    (void)unused;
    int64_t count = 0, k = start;
    for (; k + 32 <= end; k += 32) {
        count += __builtin_popcount(flags_of(mask + k));
    }
    for (; k < end; k++) {
        count += mask[k] != 0;
    }
    return count;
}

/* Stores a whole group, with its set elements first. It is eight elements, or four of eight bytes. */
INLINE void pack_group(const char *spread, char *packed, unsigned flags, int width) {
    __m128i lanes = _mm_loadl_epi64((const __m128i *)&set_lanes[flags]);
    if (width == 2 || width == 8) {
        /* Each element is two lanes. */
        __m128i low = _mm_add_epi8(lanes, lanes);
        lanes = _mm_unpacklo_epi8(low, _mm_add_epi8(low, _mm_set1_epi8(1)));
    }
    if (width == 1) {
        _mm_storel_epi64((__m128i *)packed, _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)spread), lanes));
    } else if (width == 2) {
        _mm_storeu_si128((__m128i *)packed, _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)spread), lanes));
    } else {
        store(packed, _mm256_permutevar8x32_epi32(load(spread), _mm256_cvtepu8_epi32(lanes)));
    }
}

INLINE int64_t pack(const char *spread, const char *mask, char *packed, int64_t k, int64_t end, int64_t slot,
                    int64_t limit, int width) {
    const int group = width == 8 ? GROUP / 2 : GROUP;
    for (; k + 32 <= end && slot + 32 <= limit; k += 32) {
        const uint32_t all = flags_of(mask + k);
        UNROLLED for (int first = 0; first < 32; first += group) {
            const unsigned flags = all >> first & ((1u << group) - 1);
            pack_group(spread + (k + first) * width, packed + slot * width, flags, width);
            slot += __builtin_popcount(flags);
        }
    }
    /* It stores at every position, since a branch on a mask often mispredicts. */
    for (; k < end && slot < limit; k++) {
        memcpy(packed + slot * width, spread + k * width, (size_t)width);
        slot += mask[k] != 0;
    }
    return slot;
}

/* Packs from position `start` to `end`, into the slots from `slot` to `limit`, and returns the next free one. */
EXPORT SIMD int64_t weft_pack(const char *spread, int64_t start, char *packed, int64_t slot, const char *mask,
                              int64_t end, int64_t limit, int64_t width) {
    return width == 1   ? pack(spread, mask, packed, start, end, slot, limit, 1)
           : width == 2 ? pack(spread, mask, packed, start, end, slot, limit, 2)
           : width == 4 ? pack(spread, mask, packed, start, end, slot, limit, 4)
                        : pack(spread, mask, packed, start, end, slot, limit, 8);
}

#endif
