#include "detail/bias.h"

int square(int x) { return x * x + BIAS; }
