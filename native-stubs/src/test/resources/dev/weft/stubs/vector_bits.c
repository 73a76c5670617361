/* Stands in for the library on a CPU without AVX2. With LACKING, it needs a symbol that nothing has. */
#ifdef LACKING
extern long long nowhere_to_be_found;
long long weft_vector_bits(void) { return nowhere_to_be_found; }
#else
long long weft_vector_bits(void) { return 0; }
#endif
