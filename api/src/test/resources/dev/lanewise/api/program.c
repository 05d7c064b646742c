// The other half of library.c.
#include "bare.h"

int imported[4] = {10, 20, 30, 40};
void exercise(int n);

long replaceable(long x) { return x * 1000; }

void report(const char *label, long value) {
  char digits[19] = {' ', [17] = '\n'};
  for (int i = 0; i < 16; i++) digits[16 - i] = "0123456789abcdef"[value >> 4 * i & 15];
  print(label);
  print((long)__builtin_frame_address(0) % 16 ? " misaligned" : "");
  print(digits);
}

long mix(int count, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, count);
  long total = 0;
  while (count--) {
    total = total * 7 + __builtin_va_arg(rest, long);
    total += __builtin_va_arg(rest, double) * 8;
  }
  __builtin_va_end(rest);
  return total;
}

double spread(long a, double b, long c, double d, long e, double f, long g, double h, long i,
              double j, long k, double l, long m, double n, long o, double p, long q, double r,
              signed char s, float t) {
  double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t}, total = 0;
  for (int at = 0; at < 20; at++) total = total * 2 + all[at];
  return total;
}

int main(void) {
  exercise(290);
  exercise(77);
  return 0;
}
