#include "hypervisor/domain/accelerator.hpp"

#include <boost/test/unit_test.hpp>

#include "common/scope_guard.hpp"
#include "tests/support/scratch.hpp"

using namespace screenhost;

BOOST_AUTO_TEST_SUITE(server_accelerator)

BOOST_AUTO_TEST_CASE(a_server_that_has_had_kvm_falls_to_emulation_only_when_asked) {
    using enum Accelerator;
    const char* variable = "SCREENHOST_ACCELERATOR";
    const char* before = std::getenv(variable);
    const ScopeGuard restore([variable, value = std::string(before != nullptr ? before : "")] {
        ::setenv(variable, value.c_str(), 1);
    });
    const test::Scratch state;
    const auto serve = [&](const char* asked, Accelerator probed, bool has_had_kvm = false) {
        ::setenv(variable, asked, 1);
        return name_of(hypervisor::ServerAccelerator(state.path(), probed, has_had_kvm).get());
    };
    BOOST_TEST(serve("auto", Emulation) == "emulation");
    BOOST_TEST(serve("auto", Kvm) == "kvm");
    BOOST_TEST(serve("auto", Emulation) == "kvm");
    BOOST_TEST(serve("emulation", Emulation) == "emulation");
    BOOST_TEST(serve("auto", Emulation) == "emulation");
    BOOST_TEST(serve("auto", Emulation, true) == "kvm");
}

BOOST_AUTO_TEST_SUITE_END()
