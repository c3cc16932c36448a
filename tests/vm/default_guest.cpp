#include "common/system/process.hpp"
#include "tests/vm/fresh_screen.hpp"

namespace screenhost::test {

void start_shared_server(std::optional<Server>& server, const std::filesystem::path& state) {
    run_checked({"env", "-C", SCREENHOST_SOURCE_DIR, "/usr/bin/python3", "-B", "-m",
                 "tests.support.shared_saves", program, state, "--template"});
    // A pool would prepare a second VM for every case. One that wants it restarts the server with the flag.
    server.emplace(state, std::vector<std::string>(),
                   std::vector<std::string>{"SCREENHOST_POOL=0", "SCREENHOST_KEEP_DELETED_DAYS=0"});
}

Json fresh_screen_source() {
    return Json::object();
}

}  // namespace screenhost::test
