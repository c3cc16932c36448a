#include <future>
#include <set>

#include <fmt/format.h>

#include "tests/vm/fresh_screen.hpp"
#include "tests/vm/peak_memory.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct FloodedServer : FreshScreen {
    using Outcomes = std::multiset<std::string>;

    static Outcomes at_once(int count, const Client& client, const std::function<Response(Client&)>& call) {
        std::vector<std::future<std::string>> calls(count);
        for (std::future<std::string>& each : calls) {
            each =
                std::async(std::launch::async, [&, own = client]() mutable { return call(own).outcome(); });
        }
        Outcomes outcomes;
        for (std::future<std::string>& each : calls) {
            outcomes.insert(each.get());
        }
        return outcomes;
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(server_memory, FloodedServer, *slow)

BOOST_AUTO_TEST_CASE(bodies_of_many_small_values_cost_little_more_than_their_bytes) {
    const std::string body = fmt::format("[{}]", fmt::join(std::vector<std::string>(1'300'000, "{}"), ","));
    const PeakMemory memory(server.pid());
    Outcomes outcomes =
        at_once(4, api.with_key(""), [&](Client& client) { return client.post("/session", body); });
    outcomes.merge(at_once(4, screen, [&](Client& client) { return client.post("/actions", body); }));
    BOOST_TEST(outcomes.count("413 PAYLOAD_TOO_LARGE") == 8U);
    BOOST_TEST(memory.growth_mib() < 64);
}

BOOST_AUTO_TEST_CASE(fifty_of_the_largest_screenshots_at_once_stay_within_the_budget) {
    constexpr int budget_mib = 512;
    server.restart_with({"--call-memory-mb", std::to_string(budget_mib)});
    eventually("the screen", [&] { return screen.get("/screenshot").status == 200; });
    const PeakMemory memory(server.pid());
    // Each has a size of its own, as calls for the same picture would share one encoding.
    std::atomic<int> width = 4096;
    const Outcomes outcomes = at_once(50, screen, [&](Client& client) {
        return client.get(fmt::format("/screenshot?size={}x4096&format=webp", width--));
    });
    // On a slow host, those that could not be answered in time are told to try again.
    BOOST_TEST(outcomes.count("200") + outcomes.count("429 RATE_LIMITED") == 50U);
    BOOST_TEST(outcomes.contains("200"));
    BOOST_TEST(memory.growth_mib() < budget_mib);
}

BOOST_AUTO_TEST_SUITE_END()
