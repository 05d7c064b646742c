// The twins of the Java loops that workload.Kernels times, with the same results and no bounds checks.
#include <math.h>
#include <stdint.h>

void lerp(const float *x, const float *y, float *out, int n) {
  for (int i = 0; i < n; i++) out[i] = x[i] + (y[i] - x[i]) * 0.3f;
}

void lastDigit(const int *a, int *out, int n) {
  for (int i = 0; i < n; i++) out[i] = a[i] % 10;
}

void mirror(const int16_t *a, int16_t *out, int n) {
  for (int i = 0; i < n; i++) out[i] = a[n - 1 - i];
}

void softThreshold(const float *x, float *out, int n) {
  for (int i = 0; i < n; i++) {
    float v = x[i];
    out[i] = v > 0.25f ? v - 0.25f : v < -0.25f ? v + 0.25f : 0;
  }
}

void colourKey(const uint32_t *a, uint32_t *out, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] >> 24 >= 0x80) out[i] = a[i];
}

void brighten(const uint8_t *a, uint8_t *out, int n) {
  for (int i = 0; i < n; i++) out[i] = a[i] + 40 < 255 ? a[i] + 40 : 255;
}

void volume(const int16_t *a, int16_t *out, int n) {
  for (int i = 0; i < n; i++) out[i] = (int16_t)(a[i] * 0.8f);
}

int64_t total(const int *a, int n) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

uint32_t squaredError(const uint8_t *a, const uint8_t *b, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

int cardinality(const uint64_t *a, int n) {
  int count = 0;
  for (int i = 0; i < n; i++) count += __builtin_popcountll(a[i]);
  return count;
}

void stereoToMono(const int16_t *a, int16_t *out, int n) {
  for (int i = 0; i < n; i++) out[i] = (a[2 * i] + a[2 * i + 1]) >> 1;
}

void palette(const uint8_t *a, const int *colours, int *out, int n) {
  for (int i = 0; i < n; i++) out[i] = colours[a[i] & 7];
}

int firstClipped(const float *x, int n) {
  int i = 0;
  while (i < n && fabsf(x[i]) <= 1) i++;
  return i;
}

int smallest(const int *a, int n) {
  int best = 0, least = INT32_MAX;
  for (int i = 0; i < n; i++)
    if (a[i] < least) least = a[i], best = i;
  return best;
}

void deltas(const uint32_t *a, uint32_t *out, int n) {
  uint32_t previous = 0;
  for (int i = 0; i < n; i++) {
    uint32_t next = a[i];
    out[i] = next - previous;
    previous = next;
  }
}

void offsets(const uint8_t *a, uint32_t *out, int n) {
  uint32_t offset = 0;
  for (int i = 0; i < n; i++) {
    out[i] = offset;
    offset += a[i];
  }
}

void convolve(const float *x, const float *weights, float *out, int taps, int n) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int tap = 0; tap < taps; tap++) sum += x[i + tap] * weights[tap];
    out[i] = sum;
  }
}
