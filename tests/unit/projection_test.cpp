#include <boost/test/unit_test.hpp>

#include "display/project.hpp"
#include "tests/unit/frames.hpp"

using namespace screenhost;
using namespace screenhost::test;

BOOST_AUTO_TEST_SUITE(projections)

BOOST_AUTO_TEST_CASE(a_display_that_is_turned_left_gives_an_upright_desktop) {
    std::mt19937 random(1);
    const display::FramePtr shown = frame_of(noise(random, {8, 5}));
    const display::FramePtr desktop = display::to_desktop(*shown, {.display = {8, 5},
                                                                   .desktop = {5, 8},
                                                                   .shown = {0, 0, 5, 8},
                                                                   .transposed = true,
                                                                   .x_reversed = true});
    BOOST_TEST((desktop->size == Size{5, 8}));
    BOOST_TEST(std::equal(desktop->pixel(0, 0), desktop->pixel(1, 0), shown->pixel(0, 4)));
    BOOST_TEST(std::equal(desktop->pixel(3, 6), desktop->pixel(4, 6), shown->pixel(6, 1)));
}

BOOST_AUTO_TEST_CASE(a_part_of_the_display_gives_the_same_pixels_as_the_whole) {
    std::mt19937 random(2);
    const auto any_size = [&] { return Size{between(random, 1, 40), between(random, 1, 40)}; };
    for (int round = 0; round < 500; ++round) {
        const display::FramePtr shown = frame_of(noise(random, any_size()));
        const Projection projection{shown->size,       any_size(),        any_rect_in(random, {50, 50}),
                                    random() % 2 == 0, random() % 2 == 0, random() % 2 == 0};
        BOOST_TEST_REQUIRE(display::is_sound(projection));
        const display::FramePtr whole = display::to_desktop(*shown, projection);
        const Rect area = any_rect_in(random, shown->size);
        const display::DesktopPixels part = display::to_desktop(
            {area, shown->pixel(area.x0, area.y0), display::rgb_bytes(shown->size.width), 3}, projection);
        std::vector<std::uint8_t> expected;
        for (int y = part.area.y0; y < part.area.y1; ++y) {
            expected.insert(expected.end(), whole->pixel(part.area.x0, y), whole->pixel(part.area.x1, y));
        }
        BOOST_TEST_REQUIRE(part.bytes == expected);
    }
}

BOOST_AUTO_TEST_CASE(sizes_that_no_frame_can_have_are_not_sound) {
    BOOST_TEST(!display::is_sound({{8, 5}, {16000, 16000}, {0, 0, 8, 5}}));
    BOOST_TEST(!display::is_sound({{8, 5}, {8, 5}, {0, 0, 0, 5}}));
    BOOST_TEST(!display::is_sound({{8, 5}, {8, 5}, {INT32_MIN, 0, INT32_MAX, 5}}));
}

BOOST_AUTO_TEST_SUITE_END()
