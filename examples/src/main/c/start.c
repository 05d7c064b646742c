// In place of a C library: runs main, and gives its status to Linux.
int main(void);

#ifdef __x86_64__
__attribute__((force_align_arg_pointer)) void _start(void) {
  __asm__ volatile("syscall" : : "a"(60), "D"(main()));
}
#else
void _start(void) {
  register long status __asm__("x0") = main();
  __asm__ volatile("mov x8, 93\n svc 0" : : "r"(status));
}
#endif
