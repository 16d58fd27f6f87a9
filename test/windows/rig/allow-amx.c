// Loaded into Wine. On a CPU with AMX, ONNX Runtime's Windows build uses it unasked, and Linux ends a process that has not
// asked first. On other CPUs the request fails and does no harm.
enum { SYS_ARCH_PRCTL = 158, ARCH_REQ_XCOMP_PERM = 0x1023, XFEATURE_XTILEDATA = 18 };

__attribute__((constructor)) static void allow_amx(void) {
  long call = SYS_ARCH_PRCTL;
  __asm__ volatile("syscall" : "+a"(call) : "D"((long)ARCH_REQ_XCOMP_PERM), "S"((long)XFEATURE_XTILEDATA) : "rcx", "r11", "memory");
}
