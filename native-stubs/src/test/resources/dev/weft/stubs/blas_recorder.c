/* A CBLAS with 64-bit integers, which only records its arguments. */
#include <stdint.h>
#include <string.h>

int64_t recorded[14];

#define GEMM(name, real)                                                                                               \
    void name(int order, int a_flag, int b_flag, int64_t m, int64_t n, int64_t k, real alpha, real *a, int64_t lda,    \
              real *b, int64_t ldb, real beta, real *c, int64_t ldc) {                                                 \
        int64_t all[] = {order, a_flag, b_flag, m, n, k, alpha,                                                         \
                         (int64_t)a, lda, (int64_t)b, ldb, beta, (int64_t)c, ldc};                                     \
        memcpy(recorded, all, sizeof all);                                                                             \
    }

GEMM(cblas_sgemm, float)
GEMM(cblas_dgemm, double)
