#include <cstdio>
#include <exception>
#include <string_view>

#include "guest/linux/helper/commands/wrapper.hpp"
#include "guest/linux/helper/daemon.hpp"
#include "guest/linux/helper/launches.hpp"

int main(int argc, char** argv) {
    try {
        const std::string_view role = argc > 1 ? argv[1] : "";
        if (role == "daemon" && (argc == 2 || std::string_view(argv[2]) == "--stdio")) {
            screenhost::guest::run_daemon(argc > 2);
        }
        if (role == "run" && (argc == 3 || argc == 4)) {
            return screenhost::guest::run_wrapper(argv[2], argc == 4);
        }
        if (role == "adopt" && argc > 2) {
            return screenhost::guest::adopt(argv + 2);
        }
        std::fputs(
            "The screenhost server runs this program.\n"
            "Usage: screenhost-helper daemon [--stdio] | run ID [--interactive] | adopt PROGRAM "
            "[ARGUMENT...]\n",
            stderr);
        return 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
