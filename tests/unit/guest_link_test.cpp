#include <future>

#include <boost/test/unit_test.hpp>
#include <poll.h>

#include "common/crypto.hpp"
#include "common/system/socket.hpp"
#include "guest/core/server.hpp"
#include "machine/guest/guest_commands.hpp"

namespace screenhost::machine {
namespace {

constexpr auto link_patience = 60s;

struct Echo {
    static constexpr wire::Tag tag = 900;
    using Reply = std::string;
    std::string text;
};

/// A port as one guest process sees it. The stream outlives the process, as a virtio-serial port does.
class SocketPort final : public guest::Port {
public:
    explicit SocketPort(const Fd& stream) : stream_(stream) {}

    bool await_host() override { return !std::exchange(served_, true); }

    std::size_t read(std::span<char> into) override {
        for (pollfd watched{stream_.get(), POLLIN, 0}; !dead;) {
            if (::poll(&watched, 1, 20) > 0) {
                return static_cast<std::size_t>(
                    std::max<ssize_t>(0, ::read(stream_.get(), into.data(), into.size())));
            }
        }
        return 0;
    }

    bool write(std::string_view bytes) override {
        return ::send(stream_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
    }

    std::atomic<bool> dead = false;

private:
    const Fd& stream_;
    bool served_ = false;
};

struct StandInHelper {
    StandInHelper(const Fd& stream, const std::function<void(guest::Server&)>& set_up) : port(stream) {
        server.handle<Echo>([](const Echo& request) { return request.text; });
        set_up(server);
        thread = std::jthread([this] { server.serve(); });
    }
    ~StandInHelper() { port.dead = true; }

    SocketPort port;
    guest::Server server{port};
    std::jthread thread;
};

struct LinkRig {
    LinkRig() {
        BOOST_REQUIRE(::listen(listener.get(), 1) == 0);
        accept();
    }
    ~LinkRig() { ::unlink(path.c_str()); }

    void accept() { stream = Fd(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)); }

    /// Starts a helper, in place of any earlier one, and waits until the link has settled on it.
    void start_helper(const std::function<void(guest::Server&)>& set_up = [](guest::Server&) {}) {
        const wire::Session earlier = link.session();
        helper.emplace(stream, set_up);
        const Budget budget(link_patience);
        while (link.await_session(budget) == earlier) {
            budget.pause(5ms);
        }
    }

    std::string echo(const std::string& text) { return link.call(Echo{text}, Budget(link_patience)); }

    template <typename Call>
    static std::string_view code_from(Call call) {
        try {
            call();
        } catch (const Error& error) {
            return name_of(error.code());
        }
        return "no error";
    }

    std::filesystem::path path = std::filesystem::temp_directory_path() / new_id("link");
    Fd listener = unix_socket(::bind, path.native());
    Link link{path, {}};
    Fd stream;
    std::optional<StandInHelper> helper;
};

/// Serves the start of a command whose wrapper never comes.
void hold_commands(guest::Server& server) {
    server.handle<wire::PrepareCommand>([](const auto&) { return wire::Prepared{{"wrapper"}, "boot"}; });
}

BOOST_FIXTURE_TEST_SUITE(guest_link, LinkRig)

BOOST_AUTO_TEST_CASE(each_of_many_callers_gets_its_own_reply) {
    start_helper();
    std::vector<std::future<bool>> callers;
    for (char letter = 'a'; letter < 'g'; ++letter) {
        callers.push_back(std::async(std::launch::async, [this, letter] {
            bool right = true;
            for (std::size_t size = 1; size < 400'000; size *= 3) {
                right = right && echo(std::string(size, letter)) == std::string(size, letter);
            }
            return right;
        }));
    }
    for (auto& caller : callers) {
        BOOST_TEST(caller.get());
    }
}

BOOST_AUTO_TEST_CASE(with_no_helper_a_call_is_not_applied) {
    BOOST_TEST(code_from([&] { link.call(Echo{}, Budget(30ms)); }) == "SCREEN_UNAVAILABLE");
}

BOOST_AUTO_TEST_CASE(a_refusal_keeps_its_meaning) {
    start_helper([](guest::Server& server) {
        server.handle<Echo>(
            [](const Echo&) -> std::string { throw wire::Refusal(wire::Fault::NoSpace, "Full."); });
    });
    BOOST_TEST(code_from([&] { echo(""); }) == "NO_CAPACITY");
    BOOST_TEST(code_from([&] { echo(std::string(wire::max_payload, 'x')); }) == "PAYLOAD_TOO_LARGE");
}

BOOST_AUTO_TEST_CASE(a_helper_that_dies_in_mid_frame_is_followed_by_the_next) {
    start_helper();
    const wire::Session session = link.session();
    helper.reset();
    Link::PendingReply sent = link.begin(Echo{std::string(500'000, 'x')}, session);
    Link::PendingReply queued = link.begin(Echo{std::string(500'000, 'y')}, session);
    std::array<char, 1000> swallowed{};
    BOOST_REQUIRE(::read(stream.get(), swallowed.data(), swallowed.size()) > 0);
    write_all(
        stream,
        wire::make_frame({wire::Kind::Reply, Echo::tag, 1, session}, std::string(9000, 'z')).substr(0, 99));
    BOOST_TEST(code_from([&] { queued.get<std::string>(Budget(1ms)); }) == "SCREEN_UNAVAILABLE");

    start_helper();
    BOOST_TEST(code_from([&] { sent.get<std::string>(Budget(link_patience)); }) == "OUTCOME_UNKNOWN");
    BOOST_TEST(echo("again") == "again");
}

BOOST_AUTO_TEST_CASE(a_closed_socket_is_connected_again) {
    start_helper();
    helper.reset();
    stream = Fd();
    accept();
    start_helper();
    BOOST_TEST(echo("again") == "again");
}

BOOST_AUTO_TEST_CASE(a_command_withdrawn_from_a_hung_agent_is_not_applied) {
    start_helper([](guest::Server& server) {
        hold_commands(server);
        server.handle<wire::WithdrawCommand>([](const auto&) { return wire::Withdrawal{true}; });
    });
    GuestChannels channels(link);
    GuestCommands commands(link, channels, [](const auto&, const Budget&) { throw unavailable("Hung."); });
    BOOST_TEST(code_from([&] { commands.start("ex", {.command = ":"}, {}, Budget(2s)); }) ==
               "SCREEN_UNAVAILABLE");
}

BOOST_AUTO_TEST_CASE(a_command_that_cannot_be_withdrawn_is_unknown_and_still_followed) {
    start_helper([](guest::Server& server) {
        hold_commands(server);
        server.handle_later<wire::WithdrawCommand>([](const auto&, const guest::Responder&) {});
        server.handle<wire::FollowCommand>([&server](const wire::FollowCommand& request) {
            server.push(
                wire::CommandNews{.id = request.id, .end = wire::CommandEnd{wire::Ending::Exited, 7}});
            return wire::Done{};
        });
    });
    std::promise<CommandUpdate> last;
    GuestChannels channels(link);
    GuestCommands commands(link, channels, [](const auto&, const Budget&) {});
    const auto watcher = [&](const CommandUpdate& update) { last.set_value(update); };
    BOOST_TEST(code_from([&] { commands.start("ex", {.command = ":"}, watcher, Budget(2s)); }) ==
               "OUTCOME_UNKNOWN");
    BOOST_TEST((last.get_future().get().exit_code == 7));
}

BOOST_AUTO_TEST_CASE(output_that_a_guest_repeats_or_misplaces_reaches_the_watcher_once) {
    std::deque<wire::CommandNews> script{
        {"ex", {0, "abc"}},
        {"ex", {1, "bcde"}},
        {"ex", {UINT64_MAX - 1, "nonsense"}},
        {"ex", {9, "j"}, {}, wire::CommandEnd{static_cast<wire::Ending>(99)}}};
    start_helper([&](guest::Server& server) {
        server.handle<wire::FollowCommand>([&](const auto&) {
            server.push(script.front());
            script.pop_front();
            return wire::Done{};
        });
    });
    // A session that began only now would ask a second time, and use up a line of the script.
    BOOST_TEST(code_from([&] { link.call(wire::ForgetCommand{"none"}, Budget(60s)); }) ==
               "SCREEN_UNAVAILABLE");
    std::string seen;
    std::promise<CommandStatus> ended;
    GuestChannels channels(link);
    GuestCommands commands(link, channels, {});
    commands.follow("ex", [&](const CommandUpdate& update) {
        seen += std::to_string(update.out.offset) + update.out.bytes;
        if (update.status != CommandStatus::Running) {
            ended.set_value(update.status);
        }
    });
    BOOST_TEST(name_of(ended.get_future().get()) == "lost");
    BOOST_TEST(seen == "0abc3de9j");
    helper.reset();
}

BOOST_AUTO_TEST_CASE(a_channel_fails_if_the_guest_sends_more_than_its_credit_or_restarts) {
    const auto accept_any_port = [](guest::Server& server) {
        server.handle<wire::ConnectPort>([](const auto&) { return wire::Done{}; });
        server.handle<wire::CloseChannel>([](const auto&) { return std::uint64_t{0}; });
    };
    start_helper(accept_any_port);
    GuestChannels channels(link);
    const Budget budget(link_patience);
    const auto flooded = channels.connect(1, budget);
    const auto other = channels.connect(2, budget);
    const std::string piece(wire::max_channel_piece, 'x');
    for (int i = 0; i < 20; ++i) {
        helper->server.push(wire::ChannelData{1, piece});
    }
    helper->server.push(wire::ChannelData{2, "calm"});
    BOOST_TEST(other->await_bytes(budget) == "calm");
    BOOST_TEST(flooded->await_bytes(budget).size() == wire::channel_window);
    BOOST_TEST(code_from([&] { flooded->receive(); }) == "SCREEN_UNAVAILABLE");

    start_helper(accept_any_port);
    BOOST_CHECK_EXCEPTION(other->await_bytes(budget), Error, [](const Error& error) {
        return std::string_view(error.what()).find("restarted") != std::string_view::npos;
    });
}

BOOST_AUTO_TEST_CASE(channels_take_turns_on_the_link_and_each_ends_behind_its_bytes) {
    ChannelOutbox outbox;
    outbox.add(1, std::string(2 * wire::max_channel_piece + 1, 'x'));
    outbox.add_end(1);
    outbox.add(2, "k");
    outbox.add(3, "dropped");
    outbox.drop(3);
    std::vector<std::string> order;
    for (wire::FrameReader reader; !outbox.empty();) {
        const std::string bytes = outbox.next_frame(5);
        for (std::size_t at = 0; at < bytes.size();) {
            const std::span<char> space = reader.space();
            const std::size_t count = bytes.copy(space.data(), space.size(), at);
            reader.filled(count);
            at += count;
            while (const auto frame = reader.next()) {
                order.push_back(frame->is<wire::ChannelEnd>()
                                    ? "end"
                                    : std::to_string(frame->as<wire::ChannelData>().channel));
            }
        }
    }
    BOOST_TEST(order == (std::vector<std::string>{"1", "2", "1", "1", "end"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace screenhost::machine
