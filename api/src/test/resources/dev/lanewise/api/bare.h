// What a test program needs of Linux, so that it links for any architecture with no C library.
typedef unsigned long size_t;

#ifdef __x86_64__
enum { WRITE = 1, MMAP = 9, MPROTECT = 10, EXIT = 60 };
static long sys(long number, long a, long b, long c, long d) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}
#define ENTRY __attribute__((force_align_arg_pointer))
#else
enum { WRITE = 64, MMAP = 222, MPROTECT = 226, EXIT = 93 };
static long sys(long number, long a, long b, long c, long d) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
      x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = -1, x5 __asm__("x5") = 0;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
}
#define ENTRY
#endif

static void print(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  sys(WRITE, 1, (long)text, length, 0);
}

#ifndef HOSTED
void *memset(void *to, int byte, size_t count) {
  for (size_t i = 0; i < count; i++) ((char *)to)[i] = byte;
  return to;
}

void *memcpy(void *to, const void *from, size_t count) {
  for (size_t i = 0; i < count; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

int main(void);
ENTRY void _start(void) { sys(EXIT, main(), 0, 0, 0); }
#endif
