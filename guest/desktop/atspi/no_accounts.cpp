#include <cerrno>

#include <grp.h>
#include <pwd.h>

// libdbus refers to these functions for servers, and for kinds of authentication that a local client never
// uses. They are replaced here because a static program can have neither glibc's name services nor systemd's
// library.
extern "C" {

int getpwnam_r(const char*, passwd*, char*, size_t, passwd**) {
    return ENOENT;
}

int getpwuid_r(uid_t, passwd*, char*, size_t, passwd**) {
    return ENOENT;
}

int getgrouplist(const char*, gid_t, gid_t*, int*) {
    return -1;
}

int sd_listen_fds(int) {
    return 0;
}

int sd_is_socket(int, int, int, int) {
    return 0;
}
}
