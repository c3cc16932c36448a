#include <random>

#include <boost/test/unit_test.hpp>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/system/process.hpp"
#include "common/text.hpp"
#include "common/time.hpp"

using namespace screenhost;

BOOST_AUTO_TEST_SUITE(common)

BOOST_AUTO_TEST_CASE(any_bytes_survive_base64_and_make_valid_json) {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        std::string bytes(random() % 40, '\0');
        for (char& byte : bytes) {
            byte = static_cast<char>(random());
        }
        BOOST_TEST(from_base64(to_base64(bytes)) == bytes);
        BOOST_TEST(Json::parse(Json(bytes).dump()).as_string() == valid_utf8(bytes));
    }
}

BOOST_AUTO_TEST_CASE(clipping_counts_characters_not_bytes) {
    BOOST_TEST(clip("東京🙂", 3) == "東京🙂");
    BOOST_TEST(clip("東京🙂!", 3) == "東京…");
}

BOOST_AUTO_TEST_CASE(times_are_read_with_any_offset_and_written_in_utc) {
    BOOST_TEST(format_time(parse_time("2026-03-01t01:30:00.25+02:00").value()) == "2026-02-28T23:30:00.250Z");
    BOOST_TEST(format_time(parse_time("2026-03-01T01:30:00Z").value()) == "2026-03-01T01:30:00.000Z");
    BOOST_TEST(!parse_time("2026-02-30T00:00:00Z"));
    BOOST_TEST(!parse_time("2026-03-01T01:30:00"));
}

BOOST_AUTO_TEST_CASE(ids_have_their_prefix_and_differ) {
    BOOST_TEST(is_id(new_id("scr"), "scr"));
    BOOST_TEST(!is_id(new_id("op"), "scr"));
    BOOST_TEST(new_id("scr") != new_id("scr"));
}

BOOST_AUTO_TEST_CASE(a_process_gets_its_input_and_reports_its_failure) {
    BOOST_TEST(run_checked({"cat"}, "hello") == "hello");
    BOOST_TEST(run_process({"sh", "-c", "echo no >&2; exit 3"}).status == 3);
    BOOST_CHECK_THROW(run_checked({"false"}), Error);
    BOOST_CHECK_THROW(run_process({"no-such-program"}), Error);
}

BOOST_AUTO_TEST_SUITE_END()
