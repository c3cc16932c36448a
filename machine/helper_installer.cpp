#include "machine/helper_installer.hpp"

#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost {
std::span<const EmbeddedFile> helper_programs();
std::span<const EmbeddedFile> helper_install_script();
}  // namespace screenhost

namespace screenhost::machine {
namespace {

/// See guest/linux/install.sh.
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

}  // namespace

const std::string& helper_version() {
    static const std::string version = [] {
        Sha256 hash;
        for (const EmbeddedFile& program : helper_programs()) {
            hash.add(program.bytes);
        }
        return hash.hex().substr(0, 16);
    }();
    return version;
}

void install_helper(qmp::Agent& agent, IfRunning policy, const Budget& budget) {
    const std::vector<std::string> start{policy == IfRunning::Restart ? "restart" : "start",
                                         helper_version()};
    qmp::Agent::Finished started = run_install_script(agent, start, {}, budget);
    if (started.status == helper_not_stored) {
        for (const EmbeddedFile& program : helper_programs()) {
            expect_installed(run_install_script(
                agent, {"put", helper_version(), std::string(program.name), sha256_hex(program.bytes)},
                program.bytes, budget));
        }
        started = run_install_script(agent, start, {}, budget);
    }
    expect_installed(started);
}

}  // namespace screenhost::machine
