// Connections to ports, and interactive commands.

#include <future>
#include <random>
#include <regex>

#include <netinet/in.h>
#include <sched.h>

#include "tests/protocol/stage.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

std::string random_bytes(std::size_t count) {
    std::mt19937 random(count);
    std::string bytes(count, '\0');
    std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
    return bytes;
}

std::string read_to_its_end(Duplex& stream, const Budget& budget) {
    std::string bytes;
    for (std::string_view piece; !(piece = stream.await_bytes(budget)).empty();) {
        bytes += piece;
    }
    return bytes;
}

/// A helper, and a program's listening socket on its stage's loopback address.
struct WithService : Helper {
    using Helper::Helper;

    /// Returns the port.
    std::uint16_t listen(int family = AF_INET) {
        // A socket stays in the network namespace of the thread that made it.
        listener = std::async(std::launch::async, [&] {
                       BOOST_REQUIRE(::setns(network_namespace().get(), CLONE_NEWNET) == 0);
                       return Fd(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
                   }).get();
        sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
        sockaddr_in v4{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* address =
            family == AF_INET ? reinterpret_cast<sockaddr*>(&v4) : reinterpret_cast<sockaddr*>(&v6);
        socklen_t size = family == AF_INET ? sizeof v4 : sizeof v6;
        BOOST_REQUIRE(::bind(listener.get(), address, size) == 0 && ::listen(listener.get(), 300) == 0);
        ::getsockname(listener.get(), address, &size);
        return ntohs(family == AF_INET ? v4.sin_port : v6.sin6_port);
    }

    Fd accept() const { return Fd(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)); }

    Fd listener;
};

struct Interactive : Helper {
    using Helper::Helper;

    std::string begin(std::vector<std::string> arguments, std::optional<Size> terminal = {}) {
        machine::CommandSpec spec = actor(std::move(arguments));
        spec.interactive = true;
        spec.terminal = terminal;
        return start(spec);
    }

    void type(const std::string& id, std::string_view bytes) {
        const auto input = commands.open_input(id, budget);
        input->send_all(bytes, budget);
        input->flush(budget);
    }

    /// Returns a terminal's output without its control sequences. Wine puts some around each character.
    std::string shown(const std::string& id) {
        return std::regex_replace(so_far(id).out, std::regex("\x1b\\[[0-9;?]*[A-Za-z]"), "");
    }

    void await_output(const std::string& id, const std::string& part) {
        const auto has_it = [&] { return shown(id).find(part) != std::string::npos; };
        eventually("the output " + part, [&] { return has_it() || so_far(id).last.exit_code; });
        BOOST_TEST_REQUIRE(has_it(), so_far(id).out << " " << so_far(id).last.exit_code.value_or(-1));
    }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(channels)

ON_BOTH(a_connection_carries_bytes_both_ways_and_each_way_ends_by_itself, WithService) {
    const std::string up = random_bytes(3'000'001);
    const std::string down = random_bytes(2'000'003);
    const auto channel = channels.connect(listen(), budget);
    auto service = std::async(std::launch::async, [&] {
        const Fd socket = accept();
        std::string got = read_all(socket);
        write_all(socket, down);
        return got;
    });
    channel->send_all(up, budget);
    channel->finish();
    BOOST_TEST((read_to_its_end(*channel, budget) == down));
    BOOST_TEST((service.get() == up));
}

ON_BOTH(a_service_on_ipv6_alone_is_reached_and_a_closed_port_is_named, WithService) {
    const std::uint16_t port = listen(AF_INET6);
    const auto channel = channels.connect(port, budget);
    write_all(accept(), "six");
    BOOST_TEST(read_to_its_end(*channel, budget) == "six");
    listener = Fd();
    BOOST_TEST(refusal_of([&] { channels.connect(port, budget); }) == "PORT_UNREACHABLE");
}

ON_BOTH(a_stalled_and_a_flooding_channel_delay_no_command_and_an_abort_resets_them, WithService) {
    const std::uint16_t port = listen();
    const auto channel = channels.connect(port, budget);
    const Fd socket = accept();
    SocketDuplex service(socket);
    // Neither end reads. Each direction fills up, and its sender is then told to wait.
    const std::string piece(100'000, 'x');
    std::uint64_t sent = 0;
    while (await_any({{channel.get(), {.send = true}}, {&service, {.send = true}}}, Budget(500ms))) {
        sent += channel->send(piece);
        service.send(piece);
        BOOST_REQUIRE(sent < 100'000'000U);
    }
    BOOST_TEST(run(actor({"exit", "3"})).last.exit_code.value() == 3);
    BOOST_TEST(channel->receive().value().size() <= wire::channel_window);

    channel->abort();
    BOOST_TEST(channel->close(budget).value() < sent);
    BOOST_CHECK_THROW(channel->receive(), Error);
    BOOST_CHECK_THROW(read_to_its_end(service, budget), Error);
}

ON_BOTH(an_early_answer_is_received_before_the_failure_to_send, WithService) {
    const auto channel = channels.connect(listen(), budget);
    write_all(accept(), "too large");
    std::string answer;
    BOOST_CHECK_THROW(
        for (;;) {
            BOOST_REQUIRE(await_any({{channel.get(), {.receive = true, .send = true}}}, budget));
            answer += channel->receive().value_or("");
            channel->send("more");
        },
        Error);
    BOOST_TEST(answer == "too large");
}

ON_BOTH(the_guest_has_a_limit_of_channels_and_frees_closed_ones, WithService) {
    const std::uint16_t port = listen();
    std::vector<std::unique_ptr<machine::Channel>> open;
    while (open.size() < wire::max_channels) {
        open.push_back(channels.connect(port, budget));
    }
    BOOST_TEST(refusal_of([&] { channels.connect(port, budget); }) == "SCREEN_UNAVAILABLE");
    open.pop_back();
    BOOST_TEST(refusal_of([&] { channels.connect(port, budget); }) == "nothing");
    for (const auto& channel : open) {
        channel->abort();
    }
}

ON_BOTH(a_commands_input_stays_open_and_no_output_is_lost_while_it_is_paused, Interactive) {
    const std::string id = begin({"copy"});
    const std::string bytes = random_bytes(3'000'000);
    type(id, "first");
    commands.pause_output(id, true);
    const auto input = commands.open_input(id, budget);
    std::string_view rest = bytes;
    while (await_any({{input.get(), {.send = true}}}, Budget(500ms))) {
        rest.remove_prefix(input->send(rest));
        BOOST_REQUIRE(!rest.empty());
    }
    commands.pause_output(id, false);
    input->send_all(rest, budget);
    input->flush(budget);
    commands.close_input(id, budget);
    const Outcome outcome = await(id);
    BOOST_TEST((outcome.out == "first" + bytes));
    BOOST_TEST(outcome.last.exit_code.value() == 0);
    BOOST_TEST(refusal_of([&] { type(id, "late"); }) == "INVALID_ARGUMENT");
}

ON_BOTH(a_kill_is_reported_while_the_output_is_paused, Interactive) {
    const std::string id = begin({"flood", "100000000"});
    commands.pause_output(id, true);
    eventually("some output", [&] { return !so_far(id).out.empty(); });
    commands.kill(id, machine::Signal::Kill, budget);
    BOOST_TEST(name_of(await(id).last.status) == "killed");
}

ON_BOTH(a_command_on_a_terminal_reads_a_line_and_gives_its_exit_code, Interactive) {
    const std::string id = begin({"line"}, Size{100, 30});
    await_output(id, "ready");
    commands.resize(id, {90, 20}, budget);
    type(id, "hello\r");
    const Outcome outcome = await(id);
    BOOST_TEST(shown(id).find("terminal=1") != std::string::npos, outcome.out);
    BOOST_TEST(shown(id).find("got:hello") != std::string::npos, outcome.out);
    BOOST_TEST(outcome.last.exit_code.value() == 7);
}

ON_BOTH(ctrl_c_and_a_kill_each_end_a_command_on_a_terminal, Interactive) {
    const std::string interrupted = begin({"line"}, Size{80, 24});
    await_output(interrupted, "ready");
    type(interrupted, "\x03");
    BOOST_TEST((await(interrupted).last.exit_code != 7));

    const std::string killed = begin({"line"}, Size{80, 24});
    await_output(killed, "ready");
    commands.kill(killed, machine::Signal::Term, budget);
    BOOST_TEST(name_of(await(killed).last.status) == "killed");
}

BOOST_AUTO_TEST_SUITE_END()
