#include <random>

#include <boost/test/unit_test.hpp>

#include "api/rfb/update.hpp"
#include "common/error.hpp"
#include "tests/support/pixels.hpp"

using namespace screenhost;
using namespace screenhost::api;

namespace {

/// Feeds the bytes to a reader in pieces of random size, and returns each message's kind, or -1 for an error.
std::vector<int> read_in_pieces(std::string_view bytes, std::size_t largest, std::mt19937& random) {
    rfb::Reader reader;
    std::vector<int> kinds;
    try {
        while (!bytes.empty()) {
            const std::string_view piece = bytes.substr(0, 1 + random() % largest);
            bytes.remove_prefix(piece.size());
            reader.add(piece);
            while (const std::optional<rfb::Message> message = reader.next()) {
                kinds.push_back(static_cast<int>(message->index()));
            }
        }
    } catch (const Error& error) {
        BOOST_TEST((error.code() == Code::InvalidArgument));
        kinds.push_back(-1);
    }
    return kinds;
}

std::string encode_patch(const rfb::PixelFormat& format, std::set<std::int32_t> offered,
                         const test::Pixels& pixels) {
    const rfb::Abilities abilities({std::move(offered)});
    rfb::Update update(format, abilities);
    update.add_patch({{0, 0}, {pixels.size, pixels.rgb}});
    return std::move(update).finish().substr(16);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rfb_protocol)

BOOST_AUTO_TEST_CASE(messages_read_the_same_however_they_are_cut_or_damaged) {
    using namespace std::string_literals;
    const std::vector<std::pair<std::string, int>> samples = {
        {"\0\0\0\0\x20\x18\0\1\0\xff\0\xff\0\xff\0\x08\x10\0\0\0"s, 0},
        {"\2\0\0\2\0\0\0\0\xff\xff\xfe\xfc"s, 1},
        {"\3\1\0\0\0\0\7\x80\4\x38"s, 2},
        {"\4\1\0\0\0\0\xff\x0d"s, 3},
        {"\xff\0\0\1\0\0\0\x61\0\0\0\x1e"s, 3},
        {"\5\1\0\5\0\6"s, 4},
        {"\6\0\0\0\0\0\0\3\4\1\0"s, 5},
        {"\6\0\0\0\xff\xff\xff\xfc\4\1\0\0"s, 6},
        {"\xf8\0\0\0\0\0\0\0\2\4\1"s, 6},
        {"\xfb\0\3\x20\2\x58\1\0"s + std::string(16, '\4'), 6}};
    std::mt19937 random(3);
    for (int round = 0; round < 500; ++round) {
        std::string bytes;
        std::vector<int> kinds;
        for (int i = 0; i < 12; ++i) {
            const auto& [sample, kind] = samples[random() % samples.size()];
            bytes += sample;
            kinds.push_back(kind);
        }
        BOOST_TEST_REQUIRE(read_in_pieces(bytes, 7, random) == kinds);
        bytes[random() % bytes.size()] = static_cast<char>(random());
        BOOST_TEST_REQUIRE(read_in_pieces(bytes, 1, random) == read_in_pieces(bytes, 1000, random));
    }
}

BOOST_AUTO_TEST_CASE(an_oversized_clipboard_is_refused_from_its_length_alone) {
    std::mt19937 random(1);
    for (const char* length : {"\x7f\xff\xff\xff", "\x80\0\0\0", "\0\1\x86\xa1"}) {
        BOOST_TEST(read_in_pieces(std::string("\6\0\0\0", 4) + std::string(length, 4), 8, random) ==
                   std::vector{-1});
    }
}

BOOST_AUTO_TEST_CASE(raw_pixels_follow_the_clients_format) {
    const test::Pixels orange = test::Pixels::filled({1, 1}, 0xFF8000);
    BOOST_TEST(encode_patch({}, {}, orange) == std::string("\0\x80\xff\0", 4));
    BOOST_TEST(encode_patch({4, true, {255, 255, 255}, {0, 8, 16}}, {}, orange) ==
               std::string("\0\0\x80\xff", 4));
    BOOST_TEST(encode_patch({2, true, {31, 63, 31}, {11, 5, 0}}, {-260}, orange) == std::string("\xfc\0", 2));
    BOOST_TEST(encode_patch({1, false, {7, 7, 3}, {0, 3, 6}}, {}, orange) == "\x27");
}

BOOST_AUTO_TEST_CASE(only_a_photograph_goes_as_jpeg_and_only_if_the_client_offers_a_quality) {
    std::mt19937 random(2);
    test::Pixels photo = test::Pixels::filled({200, 200}, 0);
    std::generate(photo.rgb.begin(), photo.rgb.end(), [&] { return 100 + random() % 6; });
    test::Pixels text = test::Pixels::filled({200, 200}, 0xFFFFFF);
    text.fill({20, 20, 180, 22}, 0);
    BOOST_TEST(encode_patch({}, {-260, -26}, photo).front() == '\x90');
    BOOST_TEST(encode_patch({}, {-260}, photo).front() == '\xa0');
    BOOST_TEST(encode_patch({}, {-260, -26}, text).front() == '\xa0');
}

BOOST_AUTO_TEST_SUITE_END()
