#include <random>

#include "common/text.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_AUTO_TEST_SUITE(commands)

BOOST_FIXTURE_TEST_CASE(a_command_is_followed_across_a_restart_and_kept_for_a_day, Rig) {
    const std::string exec = screen.post("/exec", R"({"command": "x", "wait_s": 0})").ok()["id"].as_string();
    const std::string path = "/exec/" + exec;
    vm->report(exec, {.out = {0, "one "}});
    BOOST_TEST(screen.get(path + "?until=output&wait_s=25").ok()["stdout"] == "one ");
    restart();
    vm->report(exec, {.out = {0, "one two"},
                      .err = {0, "\xFF"},
                      .status = machine::CommandStatus::Exited,
                      .exit_code = 7});
    restart();
    const Json ended = screen.get(path + "?stdout_from=4").ok();
    BOOST_TEST(ended["stdout"] == "two");
    BOOST_TEST(ended["stderr"] == "\uFFFD");
    BOOST_TEST(ended["exit_code"] == 7);
    BOOST_TEST(screen.post(path + "/kill").ok()["status"] == "exited");
    BOOST_TEST(api.on(create()).get(path).outcome() == "404 NOT_FOUND");
    pass_time(24h + 1s);
    BOOST_TEST(screen.get(path).outcome() == "404 NOT_FOUND");
}

BOOST_FIXTURE_TEST_CASE(the_oldest_stored_output_makes_room_and_its_loss_is_flagged, Rig) {
    std::vector<std::string> paths;
    for (int i = 0; i < 2; ++i) {
        const std::string exec =
            screen.post("/exec", R"({"command": "x", "wait_s": 0})").ok()["id"].as_string();
        vm->report(exec, {.out = {0, std::string(5000, 'x')}, .status = machine::CommandStatus::Exited});
        paths.push_back("/exec/" + exec);
    }
    store.limit_output(5000);
    const Json oldest = screen.get(paths[0]).ok();
    BOOST_TEST(oldest["output_dropped"] == true);
    BOOST_TEST(oldest["stdout_bytes"] == 5000);
    BOOST_TEST(screen.get(paths[1]).ok()["stdout"].as_string().size() == 5000U);
}

BOOST_AUTO_TEST_CASE(output_read_in_any_pieces_adds_up_and_splits_no_character) {
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        std::string written;
        while (written.size() < 60) {
            written += std::array{"a", "ü", "東", "🙂"}.at(random() % 4);
        }
        screens::OutputTail tail;
        std::string read;
        for (std::size_t sent = 0; read.size() < written.size();) {
            const std::size_t from = sent - std::min<std::size_t>(sent, random() % 3);
            const std::string chunk = written.substr(from, random() % 8);
            tail.append({from, chunk});
            sent = std::max(sent, from + chunk.size());
            const screens::OutputSlice slice =
                tail.slice({read.size(), 4 + random() % 6}, sent == written.size());
            BOOST_TEST_REQUIRE(valid_utf8(slice.bytes) == slice.bytes);
            read += slice.bytes;
            BOOST_TEST_REQUIRE(slice.next == read.size());
        }
        BOOST_TEST(read == written);
        const std::string last = tail.slice({0, 4 + random() % 6, true}, true).bytes;
        BOOST_TEST((!last.empty() && written.ends_with(last) && valid_utf8(last) == last));
    }
}

BOOST_AUTO_TEST_CASE(only_the_last_mebibyte_is_kept_and_the_loss_is_flagged) {
    screens::OutputTail tail;
    for (std::uint64_t offset = 0; offset < 3'000'000; offset += 100'000) {
        tail.append({offset, std::string(100'000, 'x')});
    }
    const screens::OutputSlice all = tail.slice({0, 2 << 20}, true);
    BOOST_TEST(all.dropped);
    BOOST_TEST(all.total == 3'000'000U);
    BOOST_TEST(all.bytes.size() == machine::kept_output_bytes);
    BOOST_TEST(!tail.slice({2'900'000}, true).dropped);
}

BOOST_AUTO_TEST_SUITE_END()
