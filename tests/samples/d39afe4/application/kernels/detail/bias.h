#define BIAS 1000
