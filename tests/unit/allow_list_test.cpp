#include "hypervisor/network/allow_list.hpp"

#include <random>

#include <boost/test/unit_test.hpp>

#include "common/error.hpp"

using namespace screenhost;
using namespace screenhost::hypervisor;

namespace {

std::string entry_or_error(const std::string& entry) try {
    return normal_entry(entry, {.open_private = {parse_open_private("10.1.0.0/16")}});
} catch (const Error& error) {
    BOOST_TEST((error.code() == Code::InvalidArgument));
    return std::string("error: ") + error.what();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(allow_lists)

BOOST_AUTO_TEST_CASE(entries_get_one_form_or_an_error_that_says_what_to_write) {
    for (const auto& [entry, expected] : {std::pair("Example.COM.\r\n", "example.com"),
                                          {"0.0.0.0/0", "0.0.0.0/0"},
                                          {"10.1.2.3", "10.1.2.3/32"},
                                          {"10.2.0.0/16", "--allow-private"},
                                          {"10.0.0.0/8", "--allow-private"},
                                          {"169.254.169.254", "no screen may reach"},
                                          {"203.0.113.9/24", "Write 203.0.113.9 or 203.0.113.0/24."},
                                          {"203.0.113", "not an IPv4 address"},
                                          {"", "not an IPv4 address"},
                                          {"*.example.com", "needs no '*.'"},
                                          {"https://example.com/", "Leave out any scheme"},
                                          {"2001:db8::/32", "neither an IPv4 range"},
                                          {"bücher.example", "in ASCII"}}) {
        BOOST_TEST(entry_or_error(entry).find(expected) != std::string::npos, entry_or_error(entry));
    }
    for (const char* range : {"169.254.0.0/16", "127.0.0.1", "0.0.0.0/0", "8.8.8.8", "10.0.0.0/7"}) {
        BOOST_CHECK_THROW(parse_open_private(range), Error);
    }
}

BOOST_AUTO_TEST_CASE(whatever_is_accepted_is_plain_text_to_nft_and_dnsmasq_and_keeps_its_form) {
    const std::vector<std::string> parts = {"a", "Z", "1", "203", "0", "8", ".", ".",  ".",
                                            "/", "-", "#", "\n",  ",", "}", " ", "\"", "*"};
    std::mt19937 random(4);
    int accepted = 0;
    for (int round = 0; round < 20'000; ++round) {
        std::string entry;
        for (auto count = random() % 10; count > 0; --count) {
            entry += parts[random() % parts.size()];
        }
        if (const std::string form = entry_or_error(entry); !form.starts_with("error: ")) {
            ++accepted;
            BOOST_TEST_REQUIRE(
                form.find_first_not_of(is_range(form) ? "0123456789./" : "az01238.-") == std::string::npos,
                form);
            BOOST_TEST_REQUIRE(entry_or_error(form) == form);
        }
    }
    BOOST_TEST(accepted > 500);
}

BOOST_AUTO_TEST_SUITE_END()
