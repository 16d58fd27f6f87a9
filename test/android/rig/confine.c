// Preloaded into adbd, which asks for no authentication: it gets the loopback, and no vsock, which no namespace bounds.
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int socket(int domain, int type, int protocol) {
  if (domain == AF_VSOCK) {
    errno = EAFNOSUPPORT;
    return -1;
  }
  // adbd listens on IPv6's "any". The socket is made IPv4 here and gets its address below.
  return syscall(SYS_socket, domain == AF_INET6 ? AF_INET : domain, type, protocol);
}

int bind(int fd, __CONST_SOCKADDR_ARG given, socklen_t length) {
  const struct sockaddr *address = given.__sockaddr__;
  if (address->sa_family != AF_INET && address->sa_family != AF_INET6) return syscall(SYS_bind, fd, address, length);
  // The port lies at the same offset in both families.
  struct sockaddr_in loopback = {AF_INET, given.__sockaddr_in__->sin_port, {htonl(INADDR_LOOPBACK)}, {0}};
  return syscall(SYS_bind, fd, &loopback, sizeof loopback);
}

// adbd gives each shell TMPDIR=/data/local/tmp, which this machine lacks. They get adbd's own instead.
int execle(const char *path, const char *name, ...) {
  char *words[8] = {(char *)name}, own[4096];
  va_list rest;
  va_start(rest, name);
  for (int at = 1; at < 7 && (words[at] = va_arg(rest, char *)); at++) continue;
  char **env = va_arg(rest, char **);
  va_end(rest);
  snprintf(own, sizeof own, "TMPDIR=%s", getenv("TMPDIR"));
  for (char **entry = env; *entry; entry++) {
    if (strncmp(*entry, "TMPDIR=", 7) == 0) *entry = own;
  }
  return execve(path, words, env);
}
