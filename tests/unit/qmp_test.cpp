#include <future>
#include <random>

#include <boost/test/unit_test.hpp>

#include "common/crypto.hpp"
#include "common/system/socket.hpp"
#include "machine/saving/migration.hpp"
#include "qmp/agent.hpp"
#include "qmp/monitor.hpp"
#include "tests/support/scratch.hpp"

using namespace screenhost;

namespace {

/// QEMU's end of a monitor socket, played by the test.
struct ScriptedQemu {
    ScriptedQemu() { BOOST_TEST_REQUIRE(::listen(listener.get(), 1) == 0); }
    ~ScriptedQemu() { std::filesystem::remove(path); }

    std::shared_ptr<qmp::Session> connect() {
        auto session = std::async(std::launch::async, [&] { return monitor.session(Budget(60s)); });
        peer = Fd(::accept(listener.get(), nullptr, nullptr));
        write_all(peer, "{\"return\": {}, \"id\": 1}\r\n{\"QMP\": {}}\r\n");
        answer(next_command(), Json::object());
        return session.get();
    }

    Json next_command() const {
        std::string text;
        for (int depth = 0; text.empty() || depth > 0;) {
            char byte = 0;
            BOOST_TEST_REQUIRE(::recv(peer.get(), &byte, 1, 0) == 1);
            depth += byte == '{' ? 1 : byte == '}' ? -1 : 0;
            text += byte;
        }
        return Json::parse(text);
    }

    void answer(const Json& command, const Json& result, const char* kind = "return") const {
        write_all(peer, "{\"event\": \"RESET\"}\r\n" +
                            Json::object({{kind, result}, {"id", command["id"]}}).dump() + "\r\n");
    }

    /// Gives the command's result, or its error's code.
    static std::future<std::string> start(const std::shared_ptr<qmp::Session>& session,
                                          const std::string& command, const Budget& budget = Budget(60s)) {
        return std::async(std::launch::async, [=] {
            try {
                return session->execute(command, Json::object(), budget).as_string();
            } catch (const Error& error) {
                return std::string(name_of(error.code()));
            }
        });
    }

    std::filesystem::path path = std::filesystem::temp_directory_path() / new_id("qmp");
    Fd listener = unix_socket(::bind, path.native());
    Fd peer;
    qmp::Monitor monitor{path};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(qmp_client)

BOOST_AUTO_TEST_CASE(lines_are_the_same_however_the_stream_is_cut) {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        std::vector<std::string> sent(random() % 8);
        std::string stream = "stale\nbytes\xff";
        for (std::string& line : sent) {
            line.assign(1 + random() % 40, static_cast<char>('a' + random() % 26));
            stream += line + (random() % 3 == 0 ? "\n\r\n" : "\n");
        }
        qmp::Lines lines(40);
        std::vector<std::string> received;
        bool in_step = false;
        for (std::size_t start = 0, size = 0; start < stream.size(); start += size) {
            size = 1 + random() % 60;
            lines.add(stream.substr(start, size));
            in_step = in_step || lines.skip_past('\xff');
            while (const auto line = in_step ? lines.next() : std::nullopt) {
                received.push_back(*line);
            }
        }
        BOOST_TEST(received == sent);
    }
}

BOOST_AUTO_TEST_CASE(a_line_past_the_limit_is_refused_before_it_ends) {
    qmp::Lines lines(4);
    lines.add("1234");
    BOOST_TEST(!lines.next());
    lines.add("5");
    BOOST_CHECK_THROW(lines.next(), Error);
}

BOOST_FIXTURE_TEST_CASE(replies_find_their_callers_in_any_order, ScriptedQemu) {
    const auto session = connect();
    auto first = start(session, "first");
    const Json first_command = next_command();
    auto second = start(session, "second");
    answer(next_command(), Json::object({{"desc", "no"}}), "error");
    BOOST_TEST(second.get() == "SCREEN_UNAVAILABLE");
    answer(first_command, "one");
    BOOST_TEST(first.get() == "one");
}

BOOST_FIXTURE_TEST_CASE(the_late_reply_to_a_stopped_command_reaches_nobody, ScriptedQemu) {
    const auto session = connect();
    std::stop_source stop;
    auto stopped = start(session, "slow", Budget(1h, stop.get_token()));
    const Json slow = next_command();
    stop.request_stop();
    BOOST_TEST(stopped.get() == "OUTCOME_UNKNOWN");
    auto next = start(session, "next");
    answer(slow, "late");
    answer(next_command(), "own");
    BOOST_TEST(next.get() == "own");
}

BOOST_FIXTURE_TEST_CASE(a_break_fails_every_waiter_and_the_next_session_is_new, ScriptedQemu) {
    const auto session = connect();
    BOOST_TEST(monitor.session(Budget(60s)) == session);
    auto first = start(session, "first", Budget(1h));
    auto second = start(session, "second", Budget(1h));
    next_command();
    next_command();
    peer = Fd();
    BOOST_TEST(first.get() == "OUTCOME_UNKNOWN");
    BOOST_TEST(second.get() == "OUTCOME_UNKNOWN");
    BOOST_TEST(start(session, "unsent").get() == "SCREEN_UNAVAILABLE");
    BOOST_TEST(connect() != session);
}

BOOST_FIXTURE_TEST_CASE(an_agents_output_that_is_not_base64_is_not_blamed_on_the_caller, ScriptedQemu) {
    qmp::Agent agent(path);
    auto finished = std::async(std::launch::async, [&] { return agent.collect(7, Budget(60s)); });
    peer = Fd(::accept(listener.get(), nullptr, nullptr));
    char delimiter = 0;
    BOOST_TEST_REQUIRE(::recv(peer.get(), &delimiter, 1, 0) == 1);
    write_all(peer, delimiter + Json::object({{"return", next_command()["arguments"]["id"]}}).dump() + "\n");
    write_all(peer, "{\"return\": {\"exited\": true, \"err-data\": \"?\"}}\n");
    BOOST_CHECK_EXCEPTION(finished.get(), Error,
                          [](const Error& error) { return error.code() == Code::ScreenUnavailable; });
}

BOOST_FIXTURE_TEST_CASE(saved_memory_is_not_given_up_before_qemu_has_begun_to_read_it, ScriptedQemu) {
    // With no RAM and no device state, a memory file is only its trailer, and nothing goes into the pipe.
    const test::Scratch scratch;
    replace_file(scratch.path() / "memory", std::string(16, '\0') + std::string("shmem\0\0\1", 8));
    const hypervisor::MemoryFile memory(scratch.path() / "memory");
    const auto session = connect();
    auto loaded =
        std::async(std::launch::async, [&] { machine::load_memory(*session, memory, true, Budget(60s)); });
    for (const char* expected : {"getfd", "migrate-incoming", "query-migrate"}) {
        const Json command = next_command();
        BOOST_TEST(command["execute"].as_string() == expected);
        answer(command, Json::object());
    }
    answer(next_command(), Json::object({{"status", "completed"}}));
    BOOST_CHECK_NO_THROW(loaded.get());
}

BOOST_AUTO_TEST_SUITE_END()
