#include <cerrno>

#include <grp.h>
#include <pwd.h>

// Stubs for functions that libdbus links against but a local client never calls: they are only for D-Bus
// servers and other kinds of authentication. The real ones need glibc's name services or libsystemd, which a
// static program cannot use.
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
