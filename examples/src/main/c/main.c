// Calls a Java method. It needs no C library, so start.c is enough to link it for another machine.
#include "brighten.h"

enum { COUNT = 1003, AMOUNT = 40 };

int main(void) {
  static int8_t pixels[COUNT];
  for (int i = 0; i < COUNT; i++) pixels[i] = (int8_t)i;

  int32_t white = dev_lanewise_examples_JavaToC_brighten(pixels, COUNT, COUNT, AMOUNT);

  for (int i = 0; i < COUNT; i++) {
    int level = i % 256 + AMOUNT;
    if ((uint8_t)pixels[i] != (level < 255 ? level : 255)) return 1;
    white -= level >= 255;
  }
  return white == 0 ? 0 : 2;
}
