#include "common/chores.hpp"

#include <future>

#include <boost/test/unit_test.hpp>

using namespace screenhost;

BOOST_AUTO_TEST_SUITE(chores)

BOOST_AUTO_TEST_CASE(a_loop_that_throws_does_not_end_the_process) {
    std::promise<void> begun;
    std::jthread thread = keep_running("loop", [&](const std::stop_token& /*stop*/) {
        begun.set_value();
        throw std::runtime_error("It broke.");
    });
    begun.get_future().wait();
    thread.request_stop();
    BOOST_CHECK_NO_THROW(thread.join());
}

BOOST_AUTO_TEST_CASE(a_chore_can_throw_anything) {
    struct NoException {};
    BOOST_CHECK_NO_THROW(best_effort("throw", [] { throw NoException(); }));
}

BOOST_AUTO_TEST_SUITE_END()
