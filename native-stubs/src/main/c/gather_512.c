#define WIDE 1
#include "gather.c"
