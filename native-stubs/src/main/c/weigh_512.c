#define WIDE 1
#include "weigh.c"
