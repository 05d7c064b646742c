// One of everything that an object file has to carry.
void report(const char *label, long value);
long mix(int count, ...);
double spread(long, double, long, double, long, double, long, double, long, double, long, double,
              long, double, long, double, long, double, signed char, float);
extern int imported[4];
extern void absent(void) __attribute__((weak));

struct Entry { char tag; short weight; const char *name; long (*apply)(long); double scale; };

static long twice(long x) { return 2 * x; }
__attribute__((visibility("hidden"))) long größer(long x) { return x + 1; }
__attribute__((weak)) long replaceable(long x) { return -x; }

const struct Entry entries[3] = {{'a', -2, "first", twice, 0.5}, {'b', 300, "second", größer, 1e10}};
int *cursor = &imported[2];
float samples[1000];
static unsigned char bytes[301] = {1, 2, 3};

__attribute__((noinline)) static signed char narrow(unsigned short x, _Bool flip) {
  return flip ? -x : x >> 3;
}

__attribute__((noinline)) int classify(int x) {
  switch (x) {
  case 1: case 9: report("odd", x); return 3;
  case 2: report("two", x);
  case 70: return imported[1];
  default: return x;
  }
}

__attribute__((noinline)) void fill(int *to, int n) {
  for (int i = 0; i < n; i++) to[i] = i * i;
}

void exercise(int n) {
  for (int i = 0; i < n % 3; i++)
    report(entries[i].name, entries[i].apply(entries[i].weight) * entries[i].scale + entries[i].tag);
  for (int i = 0; i < n; i++) samples[i] += bytes[i] + i * 0.25f;
  float kept = samples[n - 1];
  int local[40], other[40] = {0};
  fill(local, n % 41);
  __builtin_memcpy(other, local, n % 41 * sizeof(int));
  report("stack", other[n % 41 - 1] + other[39]);
  __builtin_memset(bytes, n, n);
  unsigned total = 0;
  for (int i = 0; i < n + 9; i++) total += bytes[i];
  report("bytes", total);
  report("kept", kept * 4);
  report("cursor", *cursor++ + replaceable(n));
  report("narrow", narrow(n * 400, n & 1) + narrow(n, n & 2));
  for (int i = 0; i < n % 100; i++) total += classify(i);
  report("switch", total);
  report("variadic", mix(2, 1L, 2.5, (long)n, (double)kept));
  report("many", spread(1, 2, 3, 4, 5, 6, 7, 8, n, 10, 11, 12, 13, 14, 15, 16, n, kept, -n, kept));
  report("weak", absent != 0);
}
