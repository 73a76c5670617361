/*
 * Kernels for what Java cannot say. The caller plans, and proves every range before it calls.
 *
 * The library builds anywhere. Its kernels are compiled for AVX2 whatever the compiler's target, and weft_vector_bits
 * tells at run time whether they may be called. Where AVX-512 is faster, NAME_512.c compiles NAME.c again with
 * WIDE set, and the names of its functions then end in _512.
 */
#ifndef WEFT_H
#define WEFT_H

#include <stdint.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

enum { LINE = 64 };

/* Two loops over cells, with steps in bytes. The arguments are flat, so that all kernels share one downcall. */
#define GRID_KERNEL(name)                                                                                              \
    int64_t name(const char *source, int64_t from, char *target, int64_t to, const void *constants, int64_t rows,      \
                 int64_t source_row, int64_t target_row, int64_t columns, int64_t source_column,                       \
                 int64_t target_column, int64_t cell)

/* The constants start with a `struct nest`. The callers of that one downcall pass more arguments, which go unread. */
#define NEST_KERNEL(name)                                                                                              \
    int64_t name(const char *source, int64_t from, char *target, int64_t to, const void *constants, int64_t table_at,  \
                 int64_t cell)

#if defined(__x86_64__)
#include <immintrin.h>

#ifndef WIDE
#define WIDE 0
#endif

#if WIDE
#define SIMD __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,f16c")))
#define SIZED(name) name##_512
enum { VECTOR = 64 };
typedef __m512i vector;
#else
#define SIMD __attribute__((target("avx2,f16c")))
#define SIZED(name) name
enum { VECTOR = 32 };
typedef __m256i vector;
#endif

typedef int32_t ints __attribute__((vector_size(VECTOR)));
typedef uint32_t words __attribute__((vector_size(VECTOR)));
typedef float floats __attribute__((vector_size(VECTOR)));

#define INLINE static inline __attribute__((always_inline)) SIMD
#define UNROLLED _Pragma("GCC unroll 16")

INLINE int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }

typedef vector unaligned __attribute__((aligned(1), may_alias));

INLINE vector load(const char *at) { return *(const unaligned *)at; }

INLINE void store(char *at, vector stored) { *(unaligned *)at = stored; }

/* Writes an aligned vector without reading its cache line first. A kernel that streams ends with _mm_sfence. */
INLINE void stream(char *at, vector stored) {
#if WIDE
    _mm512_stream_si512((vector *)at, stored);
#else
    _mm256_stream_si256((vector *)at, stored);
#endif
}

/* A prefetch never faults, so it may point anywhere. Integers keep that clear of the rules for pointers. */
INLINE void prefetch(const char *base, int64_t offset) {
    __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)offset), 0, 2);
}

/* The same into the first-level cache, for a line that is needed soon. A store that misses holds up all later ones. */
INLINE void prefetch_near(const char *base, int64_t offset) {
    __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)offset), 0, 3);
}

INLINE void copy_line(char *target, const char *source) {
    UNROLLED for (int at = 0; at < LINE; at += VECTOR) { store(target + at, load(source + at)); }
}

/* Copies from `word` to twice as many bytes, in two moves that may overlap. The word is a constant. */
INLINE void copy_ends(char *target, const char *source, int64_t bytes, int word) {
    if (word == sizeof(__m256i)) {
        /* The compiler would make a memcpy of this length two moves. */
        _mm256_storeu_si256((__m256i *)target, _mm256_loadu_si256((const __m256i *)source));
        _mm256_storeu_si256((__m256i *)(target + bytes - word),
                            _mm256_loadu_si256((const __m256i *)(source + bytes - word)));
    } else {
        memcpy(target, source, (size_t)word);
        memcpy(target + bytes - word, source + bytes - word, (size_t)word);
    }
}

INLINE void stream_line(char *target, const char *source) {
    UNROLLED for (int at = 0; at < LINE; at += VECTOR) { stream(target + at, load(source + at)); }
}

/* An index, counted from the start of the axis. It is inside the axis if it is below the extent. */
INLINE uint64_t index_of(const char *indices, int64_t k, int64_t extent, int width) {
    int32_t narrow;
    int64_t index;
    if (width == 4) {
        memcpy(&narrow, indices + 4 * k, 4);
        index = narrow;
    } else {
        memcpy(&index, indices + 8 * k, 8);
    }
    return (uint64_t)index + (uint64_t)(index >> 63 & extent);
}

/* The bytes from an address to the next cache line, or 0 at the start of one. */
INLINE int64_t to_line(const char *at) { return (int64_t)(-(uintptr_t)at % LINE); }

/* Streams the whole lines of a run of a line or more, and prefetches the source `ahead` bytes further on. */
INLINE void stream_run(char *target, const char *source, int64_t bytes, int64_t ahead) {
    int64_t at = to_line(target);
    if (at > 0) {
        prefetch(source, ahead);
        memcpy(target, source, (size_t)at);
    }
    for (; at + LINE <= bytes; at += LINE) {
        prefetch(source, at + ahead);
        stream_line(target + at, source + at);
    }
    if (at < bytes) {
        prefetch(source, bytes - 1 + ahead);
        memcpy(target + at, source + at, (size_t)(bytes - at));
    }
}
#endif

#endif
