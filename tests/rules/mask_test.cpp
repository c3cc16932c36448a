#include "screens/secrets/mask.hpp"

#include <random>

#include <boost/test/unit_test.hpp>

#include "screens/commands/output_tail.hpp"
#include "screens/reading/search.hpp"

using namespace screenhost;
using screens::Mask, screens::masked, screens::OutputTail, screens::SecretValues, screens::StreamMask;

BOOST_AUTO_TEST_SUITE(masks_and_search)

BOOST_AUTO_TEST_CASE(a_stream_is_masked_alike_however_it_is_cut) {
    std::mt19937 random(7);
    const auto word = [&](std::size_t length) {
        std::string text(length, ' ');
        std::generate(text.begin(), text.end(), [&] { return "ab"[random() % 2]; });
        return text;
    };
    for (int round = 0; round < 2000; ++round) {
        const SecretValues secrets{{"A", word(4 + random() % 3)}, {"B", word(4 + random() % 6)}};
        const std::string text = word(random() % 80);
        std::string expected = text;
        for (const auto& [name, value] : secrets) {
            for (std::size_t at = text.find(value); at != std::string::npos; at = text.find(value, at + 1)) {
                expected.replace(at, value.size(), value.size(), '*');
            }
        }
        const Mask mask(secrets);
        StreamMask stream;
        OutputTail tail;
        // Pieces overlap, as they do after the guest's link has been mended.
        for (std::size_t sent = 0; sent < text.size();) {
            const std::size_t from = sent - random() % (std::min<std::size_t>(sent, 3) + 1);
            sent = std::min(text.size(), sent + random() % 12);
            tail.append(stream.pass(mask, {from, text.substr(from, sent - from)}, false));
            BOOST_TEST_REQUIRE(expected.starts_with(tail.kept().bytes));
        }
        tail.append(stream.pass(mask, {}, true));
        BOOST_TEST_REQUIRE(tail.kept().bytes == expected);

        std::string named = masked(text, mask);
        std::erase_if(named, [](char letter) { return letter != 'a' && letter != 'b'; });
        std::erase(expected, '*');
        BOOST_TEST_REQUIRE(named == expected);
    }
}

BOOST_AUTO_TEST_CASE(the_end_of_a_value_whose_start_was_dropped_is_masked) {
    const Mask mask(SecretValues{{"A", "hunter2"}});
    BOOST_TEST(StreamMask().pass(mask, {1000, "ter2 and more"}, true).bytes == "**** and more");
}

BOOST_AUTO_TEST_CASE(a_value_is_masked_when_it_is_quoted_in_a_url_or_cut) {
    const Mask secrets(SecretValues{{"A", R"(p@ss "w\ord)"}});
    BOOST_TEST(masked(R"(= "p@ss \"w\\ord")", secrets) == R"(= "[A]")");
    BOOST_TEST(masked("/?a=p%40ss+%22w%5Cord&b=p%40ss%20%22w%5Cord", secrets) == "/?a=[A]&b=[A]");
    BOOST_TEST(masked("is p@ss …, p@ss", secrets) == "is [A]…, p@ss");
    const std::string filler(2000, '.');
    BOOST_TEST(masked("w\\ord" + filler + "p@ss", secrets) == "[A]" + filler + "[A]");
    BOOST_TEST(screens::masked_if_whole("p@ss…", secrets) == "p@ss…");
}

BOOST_AUTO_TEST_CASE(text_is_found_in_any_case_of_any_script) {
    BOOST_TEST(screens::mentions("Сохранить как", "СОХРАНИТЬ"));
    BOOST_TEST(screens::same_text("Öffnen", "öFFNEN"));
    BOOST_TEST(screens::mentions("İstanbul ǅ", "İSTANBUL ǅ"));
    BOOST_TEST(!screens::mentions("Save", "saved"));
    BOOST_TEST(screens::terms_of(" a | |b").size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
