// Every stand-in tool on adbd's PATH. As Android's own `cmd` does, it hands its arguments and its three standard
// streams to the system, here phone/system.py, and exits with the status that it is told.
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int count, char **words) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, getenv("PHONE_SOCKET"), sizeof address.sun_path - 1);
  int phone = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  if (connect(phone, (struct sockaddr *)&address, sizeof address) != 0) return 127;

  struct iovec parts[count];
  for (int at = 0; at < count; at++) parts[at] = (struct iovec){words[at], strlen(words[at]) + 1};
  int streams[] = {0, 1, 2};
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof streams)];
  struct msghdr message = {
      .msg_iov = parts, .msg_iovlen = count, .msg_control = control, .msg_controllen = sizeof control};
  struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
  *rights = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof streams), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(rights), streams, sizeof streams);

  unsigned char status;
  return sendmsg(phone, &message, 0) > 0 && read(phone, &status, 1) == 1 ? status : 126;
}
