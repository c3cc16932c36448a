#pragma once

#include "common/system/process.hpp"
#include "tests/support/scratch.hpp"
#include "tests/vm/read_screen.hpp"

namespace screenhost::test {

/// A fresh screen, and a folder on the host in which the program runs with the server's address and key.
struct Shell : ReadScreen {
    ProcessResult cli(std::vector<std::string> arguments, std::string_view input = {}) {
        arguments.insert(arguments.begin(), program);
        return run(std::move(arguments), input);
    }

    /// Runs a script on the host, in which `screenhost` is the program and $S the screen.
    ProcessResult script(const std::string& text, std::string_view input = {}) {
        const std::string programs = std::filesystem::absolute(program).parent_path();
        return run({"PATH=" + programs + ":/usr/bin:/bin", "S=" + id, "bash", "-c", text}, input);
    }

    /// The command may begin with more variables.
    ProcessResult run(std::vector<std::string> command, std::string_view input) {
        command.insert(command.begin(),
                       {"env", "-C", folder.path(),
                        "SCREENHOST_URL=http://127.0.0.1:" + std::to_string(server.port()) + "/",
                        "SCREENHOST_KEY=" + api.key()});
        return run_process(command, input);
    }

    Scratch folder;
};

}  // namespace screenhost::test
