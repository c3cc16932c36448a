#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct LaunchRig : Rig {
    LaunchRig() {
        vm->desk.on_launch = [](const std::string& /*app*/) {};
    }

    Json launch_calculator(bool reuse) {
        const Json action = Json::object({{"type", "launch"}, {"app", "calc"}, {"reuse", reuse}});
        return screen.post("/actions", Json::object({{"actions", Json::array({action})}}))
            .ok()["results"]
            .at(0);
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(launch_rules, LaunchRig)

BOOST_AUTO_TEST_CASE(windows_of_other_programs_are_passed_over) {
    int asked = 0;
    vm->desk.on_follow_launch = [&] {
        // A new program, a dialog of one that runs, and at last the launch's own.
        const std::array<std::pair<const char*, std::uint32_t>, 3> windows{
            {{"new", 20}, {"fake", 7}, {"own", 21}}};
        if (asked < std::ssize(windows)) {
            vm->desk.open(windows.at(asked).first, windows.at(asked).second);
            ++asked;
        }
        return wire::LaunchState{.pids = {21}};
    };
    BOOST_TEST(launch_calculator(false)["window"]["app"] == "own");
}

BOOST_AUTO_TEST_CASE(reuse_waits_on_for_a_program_that_is_still_starting) {
    vm->desk.on_follow_launch = []() -> wire::LaunchState {
        throw unavailable("The call has no time left.");
    };
    BOOST_TEST(launch_calculator(false)["error"]["code"] == "OUTCOME_UNKNOWN");
    vm->take_log();

    vm->desk.on_follow_launch = [] { return wire::LaunchState{.pids = {21}}; };
    vm->desk.open("own", 21);
    BOOST_TEST(launch_calculator(true)["window"]["app"] == "own");
    BOOST_TEST(vm->take_log().empty());
}

BOOST_AUTO_TEST_SUITE_END()
