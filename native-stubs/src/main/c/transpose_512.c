#define WIDE 1
#include "transpose.c"
