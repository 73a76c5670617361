/* A CBLAS that only records its arguments. A build may choose its names and its integers. */
#include <stdint.h>
#include <string.h>

#ifndef INTEGER
#define INTEGER int64_t
#define SGEMM cblas_sgemm
#define DGEMM cblas_dgemm
#endif

int64_t recorded[14];

#define GEMM(name, real)                                                                                               \
    void name(int order, int a_flag, int b_flag, INTEGER m, INTEGER n, INTEGER k, real alpha, real *a, INTEGER lda,    \
              real *b, INTEGER ldb, real beta, real *c, INTEGER ldc) {                                                 \
        int64_t all[] = {order, a_flag, b_flag, m, n, k, alpha,                                                         \
                         (int64_t)a, lda, (int64_t)b, ldb, beta, (int64_t)c, ldc};                                     \
        memcpy(recorded, all, sizeof all);                                                                             \
    }

GEMM(SGEMM, float)
GEMM(DGEMM, double)
