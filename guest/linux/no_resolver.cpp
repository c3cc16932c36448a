#include <netdb.h>

// The linker puts this function in place of getaddrinfo(), which libxcb refers to but a static program cannot
// use. The helpers never need to resolve a name.
extern "C" int __wrap_getaddrinfo(const char*, const char*, const addrinfo*, addrinfo**) {
    return EAI_FAIL;
}
