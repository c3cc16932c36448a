#include "qmp/chord.hpp"

#include <random>

#include <boost/test/unit_test.hpp>

#include "common/error.hpp"
#include "common/text.hpp"

using namespace screenhost;

namespace {

std::string x_names_of(std::string_view text) {
    std::string names;
    for (const qmp::Keysym key : qmp::parse_chord(text)) {
        names += (names.empty() ? "" : " ") + qmp::keysym_name(key);
    }
    return names;
}

const std::vector<std::pair<std::string, std::string>> key_spellings{
    {"ctrl", "Control_L"},
    {"ControlRight", "Control_R"},
    {"shift", "Shift_L"},
    {"option", "Alt_L"},
    {"cmd", "Super_L"},
    {"enter", "Return"},
    {"esc", "Escape"},
    {"ArrowLeft", "Left"},
    {"Page_Down", "Next"},
    {"PageUp", "Prior"},
    {"F5", "F5"},
    {"Backspace", "BackSpace"},
    {"KeyQ", "q"},
    {"Digit7", "7"},
    {"Numpad3", "KP_3"},
    {"KP_Enter", "KP_Enter"},
    {"s", "s"},
    {"+", "plus"},
    {"minus", "minus"},
    {"/", "slash"},
    {"Space", "space"},
    {"BracketLeft", "bracketleft"},
    {"é", "eacute"},
    {"XF86AudioMute", "XF86AudioMute"},
};

}  // namespace

BOOST_AUTO_TEST_SUITE(key_names)

BOOST_AUTO_TEST_CASE(case_and_spaces_do_not_change_a_chord) {
    std::mt19937 random(1);
    auto keys = key_spellings;
    for (int round = 0; round < 1000; ++round) {
        std::shuffle(keys.begin(), keys.end(), random);
        std::string text;
        std::string expected;
        for (std::size_t i = 0, count = 2 + random() % 4; i < count; ++i) {
            text += std::string(i > 0 ? "+" : "") + std::string(random() % 2, ' ');
            for (const char letter : keys[i].first) {
                text += random() % 2 == 0 && letter >= 'a' ? static_cast<char>(std::toupper(letter)) : letter;
            }
            text += std::string(random() % 2, ' ');
            expected += (i > 0 ? " " : "") + keys[i].second;
        }
        BOOST_TEST_INFO(text);
        BOOST_TEST(x_names_of(text) == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_character_alone_is_itself) {
    BOOST_TEST(x_names_of("A") == "A");
    BOOST_TEST(x_names_of("+") == "plus");
    BOOST_TEST(x_names_of(" ") == "space");
    BOOST_TEST(x_names_of("\n") == "Return");
    BOOST_TEST(x_names_of("東") == "U6771");
    BOOST_TEST(x_names_of("ctrl+CTRL+plus") == "Control_L plus");
}

BOOST_AUTO_TEST_CASE(a_bad_chord_is_refused_with_its_cause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ctrl+nokey", "'nokey'"}, {"", "missing"},
        {"ctrl+", "missing"},      {"hello world", "type"},
        {"\x01", "Unknown"},       {"a+b+c+d+e+f+g+h+i", "At most"},
        {"0x7fffffff", "Unknown"}, {std::string("Tab\0x", 5), "Unknown"}};
    for (const auto& bad : cases) {
        BOOST_TEST_INFO(bad.first);
        BOOST_CHECK_EXCEPTION(qmp::parse_chord(bad.first), Error, [&](const Error& error) {
            return error.code() == Code::InvalidArgument &&
                   std::string(error.what()).find(bad.second) != std::string::npos;
        });
    }
}

BOOST_AUTO_TEST_CASE(any_text_gives_keys_or_an_invalid_argument) {
    std::mt19937 random(2);
    const std::u32string alphabet = U"++  _aF1U0x東\t";
    for (int round = 0; round < 3000; ++round) {
        std::u32string text(random() % 7, U' ');
        for (char32_t& letter : text) {
            letter = alphabet[random() % alphabet.size()];
        }
        try {
            const qmp::Chord chord = qmp::parse_chord(to_utf8(text));
            BOOST_TEST((!chord.empty() && std::count(chord.begin(), chord.end(), 0) == 0));
        } catch (const Error& error) {
            BOOST_TEST((error.code() == Code::InvalidArgument));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
