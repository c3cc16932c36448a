#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

std::string empty_objects(std::size_t bytes) {
    std::string list = "[{}";
    while (list.size() + 4 <= bytes) {
        list += ",{}";
    }
    return list + "]";
}

struct MemoryRig : PeopleRig {
    using Share = screens::MemoryBudget::Share;

    screens::MemoryBudget& budget() {
        return service->gate.memory_for(service->credentials.authenticate_key(api.key()));
    }

    /// Stands for other calls, which use this much.
    std::unique_ptr<Share> occupy(std::size_t bytes) {
        eventually("earlier calls to end", [&] { return budget().used() == 0; });
        auto share = std::make_unique<Share>(budget());
        share->keep(bytes);
        return share;
    }

    std::future<Response> wait_for_memory(const std::function<Response(Client&)>& call) {
        const std::size_t before = budget().queue_length();
        auto reply =
            std::async(std::launch::async, [client = screen, call]() mutable { return call(client); });
        eventually("the call to queue", [&] { return budget().queue_length() > before; });
        return reply;
    }

    const std::size_t all = settings.call_memory_mb * mebibyte;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(call_memory, MemoryRig)

BOOST_AUTO_TEST_CASE(a_body_over_its_routes_bytes_or_values_is_refused_before_it_is_parsed) {
    const auto limit_hit = [](const Response& response) {
        BOOST_TEST(response.outcome() == "413 PAYLOAD_TOO_LARGE");
        return response.error()["details"].dump();
    };
    Client stranger = api.with_key("");
    const std::string huge = empty_objects(3'900'000);
    BOOST_TEST(limit_hit(stranger.post("/session", huge)) == R"({"limit_bytes":16384})");
    BOOST_TEST(limit_hit(stranger.post("/session", huge, {{"Transfer-Encoding", "chunked"}})) ==
               R"({"limit_bytes":16384})");
    BOOST_TEST(limit_hit(stranger.post("/session", empty_objects(1000))) == R"({"limit_values":100})");
    BOOST_TEST(limit_hit(stranger.post("/fleet/changes", huge)) == R"({"limit_values":10})");
    BOOST_TEST(limit_hit(api.post("/screens", huge)) == R"({"limit_bytes":131072})");
    BOOST_TEST(limit_hit(screen.post("/actions", huge)) == R"({"limit_values":20000})");
    BOOST_TEST(limit_hit(api.post("/mcp", huge)) == R"({"limit_values":20000})");
    // Few commas, and many values.
    std::string nested = "[0";
    for (int count = 0; count < 30; ++count) {
        nested += "," + std::string(1000, '[') + std::string(1000, ']');
    }
    BOOST_TEST(limit_hit(screen.post("/actions", nested + "]")) == R"({"limit_values":20000})");
}

BOOST_AUTO_TEST_CASE(the_largest_valid_bodies_fit_their_routes) {
    const Json path = Json::array_of(std::vector<int>(100), [](int x) { return Json::array({x, 1}); });
    const Json drags = Json::array_of(std::vector<int>(20), [&](int /*unused*/) {
        return Json::object({{"type", "drag"}, {"path", path}});
    });
    BOOST_TEST(screen.post("/actions", Json::object({{"actions", drags}})).status != 413);
    // Within a string, commas, brackets and escaped quotes are only text.
    std::string text;
    while (text.size() < 99'000) {
        text += R"(\",]})";
    }
    screen.put("/clipboard", Json::object({{"text", text}})).ok();
    BOOST_TEST((vm->clipboard_text() == text));
    const Json ids = Json::array_of(std::vector<std::string>(1000, id), std::identity());
    dana.put("/v1/secrets/PIN", Json::object({{"value", std::string(4000, '"')}, {"screen_ids", ids}})).ok();
}

BOOST_AUTO_TEST_CASE(large_screenshots_queue_for_memory_and_ordinary_ones_pass_them) {
    std::unique_ptr<Share> others = occupy(all / 2 + 100 * mebibyte);
    auto large = wait_for_memory([](Client& client) { return client.get("/screenshot?size=4096x4096"); });
    auto zoom = wait_for_memory(
        [](Client& client) { return client.get("/screenshot/image?size=4096x4096&region=0,0,40,4"); });
    screen.get("/screenshot").ok();
    screen.post("/click").ok();
    others.reset();
    BOOST_TEST(large.get().ok()["width"] == 4096);
    BOOST_TEST(zoom.get().status == 200);
    eventually("all memory to come back", [&] { return budget().used() == 0; });
}

BOOST_AUTO_TEST_CASE(bodies_and_a_batchs_screenshots_queue_too_and_people_and_small_calls_never_do) {
    std::unique_ptr<Share> others = occupy(all);
    auto batch = wait_for_memory(
        [](Client& client) { return client.post("/actions", R"({"actions": [{"type": "screenshot"}]})"); });
    auto body = wait_for_memory([](Client& client) {
        return client.put("/clipboard", Json::object({{"text", std::string(99'000, 'x')}}));
    });
    screen.get("").ok();
    dana.get("/screenshot").ok();
    others.reset();
    batch.get().ok();
    body.get().ok();
}

BOOST_AUTO_TEST_CASE(a_reply_counts_until_its_client_has_read_it) {
    const std::string command =
        screen.post("/exec", R"({"command": "job", "wait_s": 0})").ok()["id"].as_string();
    const machine::OutputChunk zeros{0, std::string(mebibyte, '\0')};
    vm->report(command, {.out = zeros, .err = zeros});
    std::optional<Fd> stalled = screen.open_raw("GET", "/exec/" + command + "?max_bytes=1048576");
    eventually("the reply to be counted", [&] { return budget().used() / mebibyte == 12; });
    stalled.reset();
    eventually("its memory to come back", [&] { return budget().used() == 0; });
}

BOOST_AUTO_TEST_CASE(a_page_of_history_ends_early_when_its_parameters_are_large) {
    const Json argv = Json::array_of(std::vector<std::string>(100, std::string(4000, 'x')), std::identity());
    for (int count = 0; count < 7; ++count) {
        screen.post("/exec", Json::object({{"argv", argv}, {"wait_s", 0}}), {{"Kubi-Run", "large"}}).ok();
    }
    std::vector<std::size_t> sizes;
    for (std::string after; sizes.empty() || !after.empty();) {
        const Json page = screen.get("/history?run=large&limit=100" + after).ok();
        sizes.push_back(page["data"].size());
        after = page["next"].is_null() ? "" : "&after=" + page["next"].as_string();
    }
    BOOST_TEST((sizes == std::vector<std::size_t>{3, 3, 1}));
}

BOOST_AUTO_TEST_CASE(calls_that_each_wait_for_more_than_is_left_go_ahead_one_at_a_time) {
    screens::MemoryBudget small(16 * mebibyte);
    std::vector<std::unique_ptr<Share>> shares(4);
    for (std::unique_ptr<Share>& share : shares) {
        share = std::make_unique<Share>(small);
        share->keep(4 * mebibyte);
    }
    BOOST_CHECK_THROW(shares.front()->reserve(mebibyte, Budget(0s)), Error);
    BOOST_CHECK_THROW(Share(small).keep_only_reply(mebibyte), Error);
    std::vector<std::future<std::size_t>> calls;
    calls.reserve(shares.size());
    for (std::unique_ptr<Share>& share : shares) {
        calls.push_back(std::async(std::launch::async, [&] {
            const std::unique_ptr<Share> own = std::move(share);
            own->reserve(100 * mebibyte, Budget(60s));
            return small.used();
        }));
    }
    for (std::future<std::size_t>& call : calls) {
        BOOST_TEST(call.get() <= 116 * mebibyte);
    }
}

BOOST_AUTO_TEST_SUITE_END()
