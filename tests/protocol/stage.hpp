#pragma once

#include <boost/test/unit_test.hpp>

#include "common/shape.hpp"
#include "machine/guest/guest_commands.hpp"
#include "machine/guest/guest_files.hpp"
#include "machine/guest/guest_folders.hpp"
#include "tests/support/client.hpp"

namespace screenhost::test {

/// A process that has a socket as its standard input, output and descriptor 3. The destructor kills it.
class Child {
public:
    Child(std::vector<std::string> argv, const Fd& socket);
    Child(const Child&) = delete;
    ~Child();
    pid_t pid() const { return pid_; }

private:
    pid_t pid_;
};

class Stage;

/// One of the helper's processes, and the host's end of its port.
struct HelperProcess {
    HelperProcess(const Stage& stage, const std::vector<std::string>& argv,
                  machine::Link::Listener listener = {});

    std::shared_ptr<machine::Link> link;
    std::optional<Child> child;
};

struct Outcome {
    std::string out;
    std::string err;
    std::uint64_t out_bytes = 0;
    machine::CommandUpdate last;
};

/// A fixture: a helper daemon on a stage that all tests of its system share.
struct Helper {
    explicit Helper(Os os);

    /// Starts a command, and returns its id.
    std::string start(const machine::CommandSpec& spec);
    Outcome await(const std::string& id);
    Outcome run(const machine::CommandSpec& spec) { return await(start(spec)); }
    Outcome so_far(const std::string& id);
    /// Returns the command that runs tests/protocol/actor.
    machine::CommandSpec actor(std::vector<std::string> arguments) const;

    std::string upload(const std::string& path, const std::string& bytes, std::optional<unsigned> mode = {});
    std::string download(const std::string& path);

    /// Runs one of the host's programs on the stage, with its X server.
    std::string beside(const std::vector<std::string>& argv, const std::string& input = "") const;
    Fd network_namespace() const;
    /// Returns the command line that starts the helper's program in a role.
    std::vector<std::string> role(const std::string& name) const;

    const Os os;
    const Stage& stage;
    /// This is the desktop user's home folder, as the host sees it.
    const std::filesystem::path home;
    const Budget budget{3min};

    std::mutex mutex;
    std::map<std::string, Outcome> outcomes;
    HelperProcess daemon;
    machine::Link& link = *daemon.link;
    machine::GuestFiles files{daemon.link};
    machine::GuestChannels channels{link};
    machine::GuestFolders folders{channels};
    machine::GuestCommands commands;
};

/// Returns the name of the error code that the call throws, or "nothing" if it succeeds.
std::string refusal_of(const std::function<void()>& call);

}  // namespace screenhost::test

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HELPER_CASE_BODY(name, fixture, cases) \
    struct name : fixture {                    \
        using fixture::fixture;                \
        void test();                           \
    };                                         \
    cases void name::test()
#define HELPER_CASE_ON(name, suffix, os) \
    BOOST_AUTO_TEST_CASE(name##suffix) { \
        name(screenhost::Os::os).test(); \
    }

/// Defines a test that runs against each build of the helper.
#define ON_BOTH(name, fixture)      \
    HELPER_CASE_BODY(name, fixture, \
                     HELPER_CASE_ON(name, _on_linux, Linux) HELPER_CASE_ON(name, _under_wine, Windows))
/// Defines a test of a feature that only Windows has.
#define ON_WINDOWS(name, fixture) HELPER_CASE_BODY(name, fixture, HELPER_CASE_ON(name, _under_wine, Windows))
/// Defines a test of a feature that only Linux has.
#define ON_LINUX(name, fixture) HELPER_CASE_BODY(name, fixture, HELPER_CASE_ON(name, _on_linux, Linux))
/// Defines a test that would suit Windows too, but that Wine cannot run. docs/windows.md must list each.
#define NOT_UNDER_WINE(name, fixture) ON_LINUX(name, fixture)
// NOLINTEND(bugprone-macro-parentheses)
