#include <random>
#include <set>

#include <boost/test/unit_test.hpp>
#include <pugixml.hpp>
#include <utf8cpp/utf8.h>

#include "guest/desktop/keys.hpp"
#include "guest/desktop/scan_codes.hpp"
#include "images/windows/payload.hpp"

using namespace screenhost;
using images::Edition;
using images::Release;

namespace {

const std::vector<Edition> client_disc{
    {1, "Windows 11 Home", "Core", "en-US", Release::Windows11},
    {6, "Windows 11 Pro", "Professional", "en-US", Release::Windows11},
    {7, "Windows 11 Pro N", "ProfessionalN", "en-US", Release::Windows11},
    {10, "Windows 11 Pro for Workstations", "", "en-US", Release::Windows11}};
const std::vector<Edition> server_disc{
    {1, "Windows Server 2022 Standard Evaluation", "ServerStandardEval"},
    {2, "Windows Server 2022 Standard Evaluation (Desktop Experience)", "ServerStandardEval", "en-US",
     Release::Server2022},
    {4, "Windows Server 2022 Datacenter Evaluation (Desktop Experience)", "", "en-US", Release::Server2022}};

/// Returns the chosen edition's index, or the text of the refusal.
std::string chosen(const std::vector<Edition>& disc, const std::string& wanted) {
    try {
        return std::to_string(choose_edition(disc, wanted, "disc.iso").index);
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(windows_media)

BOOST_AUTO_TEST_CASE(an_edition_is_chosen_as_people_name_it) {
    for (const char* pro : {"6", "Pro", "windows  11 PRO ", "11 pro\r"}) {
        BOOST_TEST(chosen(client_disc, pro) == "6");
    }
    BOOST_TEST(chosen(client_disc, "workstations") == "10");
    BOOST_TEST(chosen(server_disc, "standard") == "2");
    BOOST_TEST(chosen({server_disc[0], server_disc[1]}, "") == "2");
    BOOST_TEST(chosen(client_disc, "").starts_with("disc.iso has several editions."));
    BOOST_TEST(chosen(client_disc, "Windows 11").starts_with("disc.iso has several editions like"));
    BOOST_TEST(chosen(client_disc, "Pr").starts_with("disc.iso has no edition \"Pr\""));
    BOOST_TEST(chosen(server_disc, "1").starts_with("A screen needs"));
    BOOST_TEST(chosen({server_disc[0]}, "").starts_with("A screen needs"));
}

BOOST_AUTO_TEST_CASE(only_releases_with_a_desktop_are_supported) {
    BOOST_TEST((images::release_of("Client", 26200) == Release::Windows11));
    BOOST_TEST((images::release_of("Server", 20348) == Release::Server2022));
    BOOST_TEST((images::release_of("Server", 26100) == Release::Server2025));
    BOOST_TEST((!images::release_of("Client", 19045) && !images::release_of("Server", 17763) &&
                !images::release_of("Server Core", 26100)));
}

BOOST_AUTO_TEST_CASE(a_damaged_list_of_editions_never_gives_more_than_it_held) {
    const std::u16string whole = utf8::utf8to16(std::string(
        "<WIM><IMAGE INDEX='2'><WINDOWS><ARCH>12</ARCH><INSTALLATIONTYPE>Client</INSTALLATIONTYPE><VERSION>"
        "<BUILD>26100</BUILD></VERSION></WINDOWS><NAME>ARM</NAME><DISPLAYNAME>Für "
        "Arm</DISPLAYNAME></IMAGE></WIM>"));
    const std::string bytes(reinterpret_cast<const char*>(whole.data()), whole.size() * 2);
    BOOST_TEST(images::parse_editions(bytes).at(0).name == "Für Arm");
    BOOST_TEST(!images::parse_editions(bytes).at(0).release);
    std::mt19937 random(6);
    for (int i = 0; i < 2000; ++i) {
        std::string damaged = bytes;
        damaged[random() % damaged.size()] = static_cast<char>(random());
        damaged.resize(i % 2 == 0 ? damaged.size() : random() % damaged.size());
        BOOST_TEST_REQUIRE(images::parse_editions(damaged).size() <= 1U);
    }
}

BOOST_AUTO_TEST_CASE(text_in_the_answer_file_stays_text) {
    const std::string hostile = "</Value><Value a=\"&amp;\">{key}]]>é";
    const std::string text = images::answer_file({.index = 6, .language = hostile}, hostile, hostile);
    pugi::xml_document document;
    BOOST_TEST_REQUIRE(static_cast<bool>(document.load_string(text.c_str())));
    for (const char* place : {"//ProductKey/Key", "//AutoLogon/Password/Value",
                              "//LocalAccount/Password/Value", "//UserLocale"}) {
        BOOST_TEST(document.select_node(place).node().child_value() == hostile);
    }
    BOOST_TEST(document.select_node("//MetaData/Value").node().text().as_int() == 6);
    BOOST_TEST(text.find(std::string("-FileSystemLabel ") + images::payload_label + ")") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(an_evaluation_gets_no_key_at_all) {
    BOOST_TEST(product_key_for(server_disc[1], "") == "");
    BOOST_TEST(answer_file(server_disc[1], "", "password").find("ProductKey") == std::string::npos);
    BOOST_TEST(product_key_for(client_disc[1], "").size() == 29U);
}

BOOST_AUTO_TEST_CASE(each_scan_code_leads_back_to_its_key) {
    using namespace wire::desktop;
    std::size_t count = 0;
    for (const KeyInfo& info : all_keys()) {
        if (const auto code = scan_code_of(info.key); code != 0) {
            BOOST_TEST(key_with_scan_code(code) == info.key);
            ++count;
        }
    }
    BOOST_TEST(count >= 104U);
    BOOST_TEST(scan_code_of(106) == 0xe04d);
}

BOOST_AUTO_TEST_SUITE_END()
