#include "machine/guest/helper_installer.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost {
std::span<const EmbeddedFile> helper_programs();
std::span<const EmbeddedFile> helper_install_script();
std::span<const EmbeddedFile> windows_helper_program();
}  // namespace screenhost

namespace screenhost::machine {
namespace {

/// guest/linux/install.sh exits with this status if the guest lacks the wanted version's programs.
constexpr int helper_not_stored = 3;

qmp::Agent::Finished run_install_script(qmp::Agent& agent, const std::vector<std::string>& arguments,
                                        std::string_view input, const Budget& budget) {
    std::vector<std::string> argv{"/bin/sh", "-c", std::string(helper_install_script().front().bytes),
                                  "install.sh"};
    argv.insert(argv.end(), arguments.begin(), arguments.end());
    return agent.run(argv, input, budget);
}

void expect_installed(const qmp::Agent::Finished& step) {
    if (step.status != 0) {
        throw unavailable("The helper could not be installed in the guest (status " +
                          std::to_string(step.status) + "): " + clip(step.errors, 500));
    }
}

std::string version_of(std::span<const EmbeddedFile> programs) {
    Sha256 hash;
    for (const EmbeddedFile& program : programs) {
        hash.add(program.bytes);
    }
    return hash.hex().substr(0, 16);
}

void install_on_linux(qmp::Agent& agent, const std::string& action, const Budget& budget) {
    const std::string& version = helper_version(Os::Linux);
    const std::vector<std::string> start{action, version};
    qmp::Agent::Finished started = run_install_script(agent, start, {}, budget);
    if (started.status == helper_not_stored) {
        for (const EmbeddedFile& program : helper_programs()) {
            expect_installed(run_install_script(
                agent, {"put", version, std::string(program.name), sha256_hex(program.bytes)}, program.bytes,
                budget));
        }
        started = run_install_script(agent, start, {}, budget);
    }
    expect_installed(started);
}

// qemu-ga cannot make folders, so the program is written to an existing folder and then installs itself.
void install_on_windows(qmp::Agent& agent, const std::string& action, const Budget& budget) {
    try {
        return expect_installed(agent.run({windows_helper_path(), action}, {}, budget));
    } catch (const Error& error) {
        spdlog::debug("The guest has no working copy of this helper: {}", error.what());
    }
    const std::string installer = R"(C:\Windows\screenhost-install.exe)";
    agent.write_file(installer, windows_helper(), budget);
    expect_installed(agent.run({installer, "install", windows_helper_path()}, {}, budget));
}

}  // namespace

const std::string& helper_version(Os os) {
    static const std::string for_linux = version_of(helper_programs());
    static const std::string for_windows = version_of(windows_helper_program());
    return os == Os::Linux ? for_linux : for_windows;
}

std::string_view windows_helper() {
    return windows_helper_program().front().bytes;
}

std::string windows_helper_path() {
    return R"(C:\Program Files\screenhost\)" + helper_version(Os::Windows) + R"(\screenhost-helper.exe)";
}

void install_helper(qmp::Agent& agent, Os os, IfRunning policy, const Budget& budget) {
    (os == Os::Linux ? install_on_linux : install_on_windows)(
        agent, policy == IfRunning::Restart ? "restart" : "start", budget);
}

}  // namespace screenhost::machine
