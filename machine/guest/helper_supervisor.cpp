#include "machine/guest/helper_supervisor.hpp"

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "guest/wire/helper.hpp"

namespace screenhost {
std::span<const EmbeddedFile> helper_programs();
std::span<const EmbeddedFile> helper_install_script();
std::span<const EmbeddedFile> windows_helper_program();
}  // namespace screenhost

namespace screenhost::machine {
namespace {

constexpr auto supervisor_interval = 5s;
constexpr auto first_retry_pause = 500ms;
/// How long the guest's helper has to answer a check. It can be short: a timeout only leads to a "start",
/// which does nothing if the helper is running.
constexpr auto helper_answer_limit = 2s;
constexpr auto agent_answer_limit = 5s;
/// How long the guest's helper may be silent before it is restarted. This is long because a restart aborts
/// file transfers, and the helper may only be busy.
constexpr auto helper_hung_after = 30s;
constexpr auto helper_install_limit = 2min;
constexpr std::size_t most_uncollected = 4096;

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

HelperSupervisor::HelperSupervisor(qmp::Agent& agent, Link& link, Os os)
    : agent_(agent),
      link_(link),
      os_(os),
      thread_(
          keep_running("look after a guest's helper", [this](const std::stop_token& stop) { run(stop); })) {}

void HelperSupervisor::collect_later(std::int64_t pid) {
    const std::lock_guard lock(mutex_);
    if (uncollected_.size() < most_uncollected) {
        uncollected_.push_back(pid);
    }
}

void HelperSupervisor::run(const std::stop_token& stop) {
    // The pause doubles after each failed check, to spare a guest in which the helper cannot be installed.
    Millis retry = first_retry_pause;
    while (!stop.stop_requested()) {
        std::string problem;
        try {
            check_helper(Budget(helper_install_limit, stop));
        } catch (const std::exception& error) {
            problem = error.what();
        }
        std::unique_lock lock(mutex_);
        if (problem != problem_ && !problem.empty() && !stop.stop_requested()) {
            spdlog::debug("{}", problem);
        }
        problem_ = problem;
        const Condition if_failed = helper_answers_ ? Condition::Degraded : Condition::Down;
        condition_ = problem.empty() ? Condition::Ok : if_failed;
        const Millis pause = problem.empty() ? supervisor_interval : retry;
        retry = problem.empty() ? first_retry_pause : std::min<Millis>(2 * retry, supervisor_interval);
        if (Budget(pause, stop).wait(hurried_, lock, [this] { return hurry_; })) {
            hurry_ = false;
            retry = first_retry_pause;
        }
    }
}

void HelperSupervisor::check_helper(const Budget& budget) {
    const std::optional<std::string> version = running_version(budget.at_most(helper_answer_limit));
    const auto silent_since = std::exchange(silent_since_, std::nullopt);
    agent_.check(budget.at_most(agent_answer_limit));
    if (version == helper_version(os_)) {
        collect_processes(budget);
        return;
    }
    const bool hung = !version && silent_since && Budget::Steady::now() - *silent_since > helper_hung_after;
    if (hung) {
        spdlog::warn("A guest's helper has stopped answering; restarting it");
    }
    // Both installers send the programs only if the guest lacks them. "start" leaves a running helper alone.
    const auto install = os_ == Os::Linux ? install_on_linux : install_on_windows;
    install(agent_, hung || version ? "restart" : "start", budget);
    const auto started = Budget::Steady::now();
    if (running_version(budget.at_most(agent_answer_limit)) != helper_version(os_)) {
        silent_since_ = hung ? started : silent_since.value_or(started);
        throw unavailable("The helper was started in the guest, but does not answer. Restart the screen.");
    }
}

std::optional<std::string> HelperSupervisor::running_version(const Budget& budget) {
    std::optional<std::string> version;
    // Retry on errors: if the link's session ends during the request, a new session follows at once.
    while (!version && !budget.spent()) {
        try {
            version = link_.call(wire::DescribeHelper{}, budget).version;
        } catch (const Error&) {
            budget.pause(100ms);
        }
    }
    helper_answers_ = version.has_value();
    return version;
}

void HelperSupervisor::collect_processes(const Budget& budget) {
    std::unique_lock lock(mutex_);
    const std::deque<std::int64_t> pids = std::exchange(uncollected_, {});
    lock.unlock();
    for (const std::int64_t pid : pids) {
        try {
            if (!agent_.collect(pid, budget.at_most(agent_answer_limit))) {
                collect_later(pid);
            }
        } catch (const Error&) {
            return;  // qemu-ga has probably restarted, and then knows none of these processes.
        }
    }
}

}  // namespace screenhost::machine
