#include <netdb.h>

// The linker puts this stub in place of getaddrinfo(), which libxcb refers to but a static program cannot
// use. The guest programs never need to resolve a hostname.
extern "C" int __wrap_getaddrinfo(const char*, const char*, const addrinfo*, addrinfo**) {
    return EAI_FAIL;
}
