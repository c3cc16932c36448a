#include "display/ppm.hpp"

#include <boost/test/unit_test.hpp>
#include <sys/mman.h>

#include "common/error.hpp"
#include "tests/unit/frames.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

display::FramePtr parse_dump(std::string_view bytes) {
    const Fd file(::memfd_create("dump", MFD_CLOEXEC));
    write_all(file, bytes);
    return display::read_ppm(file);
}

std::string dump_of(const Pixels& pixels, bool padded) {
    std::string bytes =
        "P6\n" + std::to_string(pixels.size.width) + " " + std::to_string(pixels.size.height) + "\n255\n";
    const int row = pixels.size.width * 3;
    for (auto start = pixels.rgb.begin(); start != pixels.rgb.end(); start += row) {
        bytes.append(start, start + row).append(padded ? (4 - row % 4) % 4 : 0, '?');
    }
    return bytes;
}

bool is_unavailable_display(const Error& error) {
    return error.code() == Code::ScreenUnavailable;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(dumps)

BOOST_AUTO_TEST_CASE(any_width_is_read_with_or_without_row_padding) {
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        const Pixels pixels = noise(random, {between(random, 1, 40), between(random, 1, 12)});
        const auto frame = parse_dump(dump_of(pixels, round % 2 == 0));
        BOOST_TEST((frame->size == pixels.size));
        BOOST_TEST(std::equal(frame->rgb.begin(), frame->rgb.end(), pixels.rgb.begin(), pixels.rgb.end()));
    }
}

BOOST_AUTO_TEST_CASE(malformed_and_oversized_dumps_are_refused) {
    for (const char* bytes : {"", "P5\n1 1\n255\nabc", "P6\n1 1\n255\nab", "P6\n1 1\n255\nabcde",
                              "P6\n0 0\n255\n", "P6\n-1 -1\n255\nabc", "P6\n1 1\n65535\nabcdef",
                              "P6\n16000 16000\n255\n", "P6\n4294967297 1\n255\nabc", "P6\n1"}) {
        BOOST_CHECK_EXCEPTION(parse_dump(bytes), Error, is_unavailable_display);
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_dump_gives_a_whole_frame_or_an_error) {
    std::mt19937 random(2);
    for (int round = 0; round < 1000; ++round) {
        std::string bytes = dump_of(noise(random, {between(random, 1, 12), between(random, 1, 12)}), true);
        bytes[random() % 12] = "0123456789 \n-P"[random() % 14];
        bytes.resize(bytes.size() - (round % 4 == 0 ? random() % bytes.size() : 0));
        try {
            const auto frame = parse_dump(bytes);
            BOOST_TEST(frame->rgb.size() == display::rgb_bytes(frame->size));
            BOOST_TEST(frame->rgb.size() < bytes.size());
        } catch (const Error& error) {
            BOOST_TEST(is_unavailable_display(error));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
