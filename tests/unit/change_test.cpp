#include "display/change.hpp"

#include <boost/test/unit_test.hpp>

#include "display/repaint.hpp"
#include "tests/unit/frames.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

constexpr Colour paper = 0xFAFAFA;
constexpr Colour ink = 0x101010;

/// A line of text in 9x18 cells. `|` is a bar caret and `#` a block; `B` is a block over a letter.
Pixels text_line(std::string_view text, Point at = {20, 20}) {
    Pixels page = Pixels::filled({200, 120}, paper);
    for (const char letter : text) {
        const auto stroke = [&](Rect part, Colour colour) {
            page.fill({at.x + part.x0, at.y + part.y0, at.x + part.x1, at.y + part.y1}, colour);
        };
        const Colour pen = letter == 'B' ? paper : ink;
        if (letter == '#' || letter == 'B') {
            stroke({0, 0, 9, 18}, ink);
        }
        if (letter == '|') {
            stroke({0, 0, 1, 18}, ink);
        } else if (letter == '.') {
            stroke({3, 13, 5, 15}, ink);
        } else if (letter == 'l') {
            stroke({3, 3, 4, 15}, ink);
            stroke({4, 3, 5, 15}, 0x909090);
        } else if (letter == 'b' || letter == 'B') {
            stroke({1, 3, 2, 15}, pen);
            stroke({1, 7, 7, 8}, pen);
            stroke({6, 7, 7, 15}, pen);
        }
        at.x += 9;
    }
    return page;
}

bool differs(const Pixels& before, const Pixels& after) {
    const bool forwards = display::visibly_differs(*frame_of(before), *frame_of(after));
    BOOST_TEST(forwards == display::visibly_differs(*frame_of(after), *frame_of(before)));
    return forwards;
}

/// Shows each line once, and then the last two in turn.
std::function<display::FramePtr()> play(const std::vector<std::string>& lines, std::size_t& shown) {
    return [lines, &shown] {
        const std::size_t index = shown++;
        return frame_of(
            text_line(lines[index < lines.size() ? index : lines.size() - 2 + (index - lines.size()) % 2]));
    };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(changes)

BOOST_AUTO_TEST_CASE(a_blinking_caret_is_no_change_anywhere) {
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        const Point at = round == 0 ? Point{0, 0} : Point{between(random, 0, 173), between(random, 0, 102)};
        BOOST_TEST(!differs(text_line("bb", at), text_line("bb", at)));
        BOOST_TEST(!differs(text_line("", at), text_line("|", at)));
        BOOST_TEST(!differs(text_line("bb", at), text_line("bb|", at)));
        BOOST_TEST(!differs(text_line("bb", at), text_line("bb#", at)));
        BOOST_TEST(!differs(text_line("bbb", at), text_line("bBb", at)));
    }
}

BOOST_AUTO_TEST_CASE(one_typed_letter_is_a_change_in_any_phase_of_the_caret) {
    for (const std::string caret : {"|", "#"}) {
        for (const std::string typed : {"b", "l", ".", "blb"}) {
            for (const std::string& before : {std::string(), caret}) {
                for (const std::string& after : {typed, typed + caret}) {
                    BOOST_TEST(differs(text_line(before), text_line(after)), before << " to " << after);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_moved_caret_a_ticked_box_and_a_new_size_are_changes) {
    BOOST_TEST(differs(text_line("#"), text_line(" #")));
    BOOST_TEST(differs(text_line("|"), text_line("|", {20, 38 + 1})));
    Pixels ticked = text_line("");
    ticked.fill({50, 50, 64, 64}, 0x3584E4);
    BOOST_TEST(differs(text_line(""), ticked));
    BOOST_TEST(differs(Pixels::filled({20, 10}, paper), Pixels::filled({10, 20}, paper)));
}

BOOST_AUTO_TEST_CASE(a_caret_hides_no_other_change) {
    std::mt19937 random(2);
    for (int round = 0; round < 200; ++round) {
        Pixels after = text_line(round % 2 == 0 ? "|" : "#");
        const Point dot{between(random, 0, 199), between(random, 50, 119)};
        after.fill({dot.x, dot.y, dot.x + 1, dot.y + 1}, ink);
        BOOST_TEST(differs(text_line(""), after));
    }
}

BOOST_AUTO_TEST_CASE(only_a_desktop_counts_as_painted) {
    Pixels screen = Pixels::filled({800, 600}, 0);
    BOOST_TEST(!display::is_painted(*frame_of(screen)));
    for (int y = 0; y < 600; y += 16) {
        for (int x = 0; x < 790; x += 8) {
            screen.fill({x, y, x + 3, y + 8}, 0xAAAAAA);
        }
    }
    BOOST_TEST(!display::is_painted(*frame_of(screen)), "a console full of text");
    screen.fill({0, 0, 800, 26}, 0x2B2B2B);
    BOOST_TEST(display::is_painted(*frame_of(screen)), "a terminal under a dark panel");
    BOOST_TEST(!display::is_painted(*frame_of(Pixels::filled({800, 600}, 0x204060))));
}

BOOST_AUTO_TEST_CASE(black_is_unfinished_only_just_after_a_change_of_size) {
    display::RepaintWatch watch(8s);
    const auto unfinished = [&](int width, int lit_width, Seconds at) {
        Pixels screen = Pixels::filled({width, 48}, 0x000001);
        screen.fill({0, 0, lit_width, 48}, paper);
        return watch.is_unfinished(*frame_of(screen), Budget::Steady::time_point(at));
    };
    BOOST_TEST(unfinished(100, 0, 0s), "the size may have changed before the first frame");
    BOOST_TEST(!unfinished(100, 100, 1s));
    BOOST_TEST(!unfinished(100, 10, 9s), "black at the same size");
    BOOST_TEST(!unfinished(200, 20, 10s), "as black before the change");
    BOOST_TEST(!unfinished(200, 200, 20s));
    BOOST_TEST(unfinished(400, 0, 21s));
    BOOST_TEST(unfinished(400, 200, 22s));
    BOOST_TEST(!unfinished(400, 400, 23s));
    BOOST_TEST(unfinished(100, 0, 40s));
    BOOST_TEST(!unfinished(100, 0, 50s), "black for good");
}

BOOST_AUTO_TEST_CASE(settling_outlasts_typing_but_not_a_caret) {
    std::size_t shown = 0;
    const auto settled = display::settle(play({"|", "b|", "bl|", "blb|", "blb"}, shown), 120ms, Budget(1min));
    BOOST_TEST(settled.quiet);
    BOOST_TEST(shown >= 5U);
    BOOST_TEST(!display::visibly_differs(*settled.frame, *frame_of(text_line("blb"))));
}

BOOST_AUTO_TEST_CASE(a_desktop_that_keeps_changing_is_returned_unsettled) {
    std::size_t shown = 0;
    const auto settled = display::settle(play({"b", "l"}, shown), 60ms, Budget(200ms));
    BOOST_TEST(!settled.quiet);
    BOOST_TEST((settled.frame != nullptr));
}

BOOST_AUTO_TEST_CASE(a_spent_budget_still_gives_one_frame) {
    std::stop_source stop;
    stop.request_stop();
    for (const Budget& budget : {Budget(0ms), Budget(1min, stop.get_token())}) {
        std::size_t shown = 0;
        const auto settled = display::settle(play({"b", "b"}, shown), 300ms, budget);
        BOOST_TEST((settled.frame && !settled.quiet));
        BOOST_TEST(shown == 1U);
    }
}

BOOST_AUTO_TEST_CASE(a_desktop_that_is_said_to_be_still_is_captured_only_to_end_the_wait) {
    for (const auto& [frames, captures] :
         {std::pair<std::vector<std::string>, std::size_t>{{"b"}, 2}, {{"b", "bl", "bl"}, 3}}) {
        std::size_t made = 0;
        const std::vector<std::string>& script = frames;
        const auto capture = [&] { return frame_of(text_line(script[std::min(made++, script.size() - 1)])); };
        const auto settled = display::settle(capture, 160ms, Budget(1min), [] { return true; });
        BOOST_TEST(settled.quiet);
        BOOST_TEST(made == captures);
        BOOST_TEST(!display::visibly_differs(*settled.frame, *frame_of(text_line(script.back()))));
    }
}

BOOST_AUTO_TEST_SUITE_END()
