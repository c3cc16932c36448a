#include <random>

#include <boost/test/unit_test.hpp>

#include "guest/core/spool.hpp"
#include "guest/wire/commands.hpp"

namespace screenhost::wire {
namespace {

struct WireDice {
    std::size_t below(std::size_t limit) { return engine() % limit; }

    std::string bytes(std::size_t longest) {
        std::string text(below(longest + 1), '\0');
        for (char& byte : text) {
            byte = static_cast<char>(engine());
        }
        return text;
    }

    Command command() {
        Command made{bytes(40), {}, bytes(9), {}, bytes(300), static_cast<std::uint32_t>(engine())};
        for (std::size_t i = below(5); i > 0; --i) {
            made.argv.push_back(bytes(12));
            made.env.push_back({bytes(5), bytes(20)});
        }
        return made;
    }

    /// Feeds a stream to a reader in pieces of any size, and returns the payloads that it finds.
    std::vector<std::string> payloads_in(std::string_view stream) {
        FrameReader reader;
        std::vector<std::string> found;
        while (!stream.empty()) {
            const std::span<char> space = reader.space();
            BOOST_REQUIRE(!space.empty() && space.size() <= 8 * max_payload);
            const std::size_t count = stream.copy(space.data(), 1 + below(below(2) == 0 ? 30 : space.size()));
            stream.remove_prefix(count);
            reader.filled(count);
            while (const auto frame = reader.next()) {
                found.emplace_back(frame->payload);
            }
        }
        return found;
    }

    std::mt19937_64 engine{2024};
};

BOOST_FIXTURE_TEST_SUITE(wire_format, WireDice)

BOOST_AUTO_TEST_CASE(messages_come_back_as_they_went) {
    for (int i = 0; i < 300; ++i) {
        const Command sent = command();
        const auto got = decode<Command>(encode(sent));
        BOOST_REQUIRE(got.script == sent.script && got.argv == sent.argv && got.cwd == sent.cwd &&
                      got.input == sent.input && got.timeout_s == sent.timeout_s);
        BOOST_REQUIRE(encode(got.env) == encode(sent.env));
    }
    const auto end = decode<CommandEnd>(encode(CommandEnd{.ending = Ending::TimedOut, .exit_code = -5}));
    BOOST_TEST((end.ending == Ending::TimedOut && end.exit_code == -5 && !end.signal && !end.duration_ms));
}

BOOST_AUTO_TEST_CASE(the_layout_is_fixed_since_old_helpers_speak_it) {
    using namespace std::string_literals;
    BOOST_TEST(encode(FollowCommand{"ab", 0x0102, 3}) == "\2\0\0\0ab\2\1\0\0\0\0\0\0\3\0\0\0\0\0\0\0"s);
}

BOOST_AUTO_TEST_CASE(a_cut_or_padded_message_is_malformed) {
    for (int i = 0; i < 300; ++i) {
        const std::string whole = encode(command());
        BOOST_REQUIRE_THROW(decode<Command>(whole.substr(0, below(whole.size()))), Malformed);
        BOOST_REQUIRE_THROW(decode<Command>(whole + "x"), Malformed);
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_message_is_refused_or_read_exactly) {
    int refused = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string damaged = encode(command());
        damaged[below(damaged.size())] = static_cast<char>(engine());
        try {
            BOOST_REQUIRE(encode(decode<Command>(damaged)) == damaged);
        } catch (const Malformed&) {
            ++refused;
        }
    }
    BOOST_TEST(refused > 0);
}

BOOST_AUTO_TEST_CASE(a_count_cannot_claim_more_memory_than_the_limit) {
    BOOST_CHECK_THROW(decode<std::vector<std::string>>(encode(UINT32_MAX)), Malformed);
    using Nested = std::vector<std::vector<std::optional<std::string>>>;
    BOOST_CHECK_THROW(decode<Nested>(encode(Nested(3, Nested::value_type(max_items / 2)))), Malformed);
}

BOOST_AUTO_TEST_CASE(frames_are_found_however_the_stream_is_cut) {
    std::string stream;
    std::vector<std::string> sent;
    for (int i = 0; i < 200; ++i) {
        // A file in transit may itself hold frames.
        const std::string body =
            i % 7 == 0 ? make_frame({}, bytes(50)) : bytes(i % 50 == 1 ? max_payload - 4 : 900);
        stream += make_frame({}, body);
        sent.push_back(encode(body));
    }
    BOOST_TEST((payloads_in(stream) == sent));
}

BOOST_AUTO_TEST_CASE(a_greeting_gets_through_after_any_broken_frame) {
    for (std::uint64_t round = 0; round < 60; ++round) {
        const std::string frame =
            make_frame({}, round % 3 == 0 ? std::string(max_payload - 4, 'x') : bytes(40));
        const std::size_t cut = 1 + below(round % 2 == 0 ? 26 : frame.size() - 1);
        // The tail that a dead reader left, then the head that a dead writer left.
        const std::string stream = frame.substr(cut) + bytes(100) + frame.substr(0, cut) +
                                   make_greeting(Kind::Hello, 0, round) + make_frame({}, std::string("next"));
        BOOST_REQUIRE((payloads_in(stream) == std::vector{encode(round), encode(std::string("next"))}));
    }
}

BOOST_AUTO_TEST_CASE(endless_false_starts_yield_nothing_in_bounded_memory) {
    const std::string start = make_frame({}, std::string(max_payload - 4, 'x')).substr(0, 31);
    std::string stream;
    while (stream.size() < 12 * max_payload) {
        stream += start;
    }
    BOOST_TEST(payloads_in(stream).empty());
}

BOOST_AUTO_TEST_CASE(an_oversized_message_is_refused_before_it_is_sent) {
    BOOST_CHECK_THROW(make_frame({}, std::string(max_payload, 'x')), Refusal);
}

BOOST_AUTO_TEST_CASE(a_spool_holds_the_end_of_its_stream_and_counts_all_of_it) {
    for (int round = 0; round < 100; ++round) {
        const std::size_t capacity = 1 + below(64);
        guest::Spool spool(capacity);
        std::string stream;
        for (int step = 0; step < 40; ++step) {
            const std::string more = bytes(below(8) == 0 ? 3 * capacity : 9);
            spool.append(more);
            stream += more;
            const std::size_t from = below(stream.size() + 3);
            const std::size_t limit = below(2 * capacity);
            const std::size_t oldest = stream.size() - std::min(stream.size(), capacity);
            const Output got = spool.read(from, limit);
            BOOST_REQUIRE(spool.total() == stream.size());
            BOOST_REQUIRE(got.offset == std::clamp(from, oldest, stream.size()));
            BOOST_REQUIRE(got.bytes == stream.substr(got.offset, limit));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace screenhost::wire
