// What libFuzzer calls. It is compiled once for each target, so that the linker can drop the others.

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    screenhost::fuzz::FUZZ_TARGET({bytes, size});
    return 0;
}
