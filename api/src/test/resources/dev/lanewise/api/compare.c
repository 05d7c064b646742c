// Runs each function of cases.h against clang's code for it, with every array next to a guard page.
#include "bare.h"

typedef long Loop(char *a, char *b, char *out, long n);
struct Case { const char *name; Loop *actual, *expected; long bytes[3]; int mayOverlap; };
#include "cases.h"

enum { ROOM = 1 << 18, GUARD = 1 << 16 };

typedef unsigned Four __attribute__((vector_size(16)));
unsigned scramble(unsigned x) { return x * 31 + 7; }
Four scramble4(Four x) { return x * 31 + 7; }

static char *areas[3];

// Layout 0 ends at a guard and 1 starts at one; in the others, the output lies within the input.
static unsigned long run(Loop *loop, const struct Case *c, long n, int layout) {
  char *arrays[3];
  long sizes[3];
  unsigned long state = n;
  for (int k = 0; k < 3; k++) {
    sizes[k] = c->bytes[k] * n + (layout < 2 ? 0 : 2048);
    arrays[k] = layout ? areas[k] : areas[k] + ROOM - sizes[k];
    for (long i = 0; i < sizes[k]; i++) arrays[k][i] = (state = state * 0x5DEECE66DUL + 11) >> 33;
  }
  char *out = layout < 2 ? arrays[2] : arrays[0] + (layout - 2) * 12;
  unsigned long digest = loop(arrays[0], arrays[1], out, n);
  for (int k = 0; k < 3; k++)
    for (long i = 0; i < sizes[k]; i++) digest = digest * 1000003 + arrays[k][i];
  return digest;
}

int main(void) {
  for (int k = 0; k < 3; k++) {
    areas[k] = (char *)sys(MMAP, 0, ROOM + 2 * GUARD, 0, 0x22) + GUARD;
    sys(MPROTECT, (long)areas[k], ROOM, 3, 0);
  }
  for (const struct Case *c = cases; c->name; c++) {
    print(c->name);
    for (long n = 1; n <= 200; n += n < 36 ? 1 : 7)
      for (int layout = 0; layout < (c->mayOverlap ? 6 : 2); layout++)
        if (run(c->actual, c, n, layout) != run(c->expected, c, n, layout)) return 1;
    print("\n");
  }
  return 0;
}
