#include "display/picture.hpp"

#include <climits>
#include <cmath>
#include <future>
#include <numeric>

#include <boost/test/unit_test.hpp>

#include "common/error.hpp"
#include "tests/unit/frames.hpp"

using namespace screenhost;
using namespace screenhost::test;
using display::Format;

namespace {

constexpr std::array every_format{Format::Png, Format::Jpeg, Format::Webp};

display::PictureOptions whole(const Pixels& desktop, Size size) {
    return {.source = {0, 0, desktop.size.width, desktop.size.height}, .size = size};
}

display::Picture picture_of(const Pixels& desktop, const display::PictureOptions& options,
                            const std::optional<display::Pointer>& pointer = {}) {
    return display::render({desktop.size, desktop.rgb}, pointer, options);
}

Pixels rendered(const Pixels& desktop, const display::PictureOptions& options,
                const std::optional<display::Pointer>& pointer = {}) {
    return decode_image(picture_of(desktop, options, pointer).bytes);
}

/// Where the blue channel's weight lies, as a fraction of each side.
std::pair<double, double> centre_of_light(const Pixels& pixels) {
    double total = 0;
    double across = 0;
    double down = 0;
    for (int y = 0; y < pixels.size.height; ++y) {
        for (int x = 0; x < pixels.size.width; ++x) {
            const double light = pixels.at({x, y}) & 0xFF;
            total += light;
            across += light * (x + 0.5);
            down += light * (y + 0.5);
        }
    }
    return {across / total / pixels.size.width, down / total / pixels.size.height};
}

display::Pointer square_pointer(Point at, std::uint32_t argb) {
    return {at, std::make_shared<display::PointerShape>(
                    display::PointerShape{{8, 8}, {3, 2}, std::vector<std::uint32_t>(64, argb)})};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(pictures)

BOOST_AUTO_TEST_CASE(an_unscaled_png_holds_exactly_the_pixels_of_its_region) {
    std::mt19937 random(1);
    for (int round = 0; round < 150; ++round) {
        const int most = round % 10 == 0 ? 900 : 40;
        Pixels desktop = noise(random, {between(random, 1, most), between(random, 1, most)});
        // Few values make the ties on which PNG's predictor depends; flat parts use its other filters.
        for (std::uint8_t& byte : desktop.rgb) {
            byte &= round % 2 == 0 ? 0xFF : 0x83;
        }
        desktop.fill(any_rect_in(random, desktop.size), 0x336699);
        const Rect source = round % 20 == 0 ? whole(desktop, {}).source : any_rect_in(random, desktop.size);
        Pixels expected = Pixels::filled({source.width(), source.height()}, 0);
        for (int y = 0; y < source.height(); ++y) {
            for (int x = 0; x < source.width(); ++x) {
                expected.fill({x, y, x + 1, y + 1}, desktop.at({source.x0 + x, source.y0 + y}));
            }
        }
        BOOST_TEST(!rendered(desktop, {.source = source, .size = expected.size}).difference(expected));
    }
}

BOOST_AUTO_TEST_CASE(a_picture_that_builds_on_the_last_equals_one_made_afresh) {
    std::mt19937 random(7);
    Pixels desktop = noise(random, {700, 500});
    display::PictureOptions options = whole(desktop, desktop.size);
    std::optional<display::Pointer> pointer;
    display::Picture last;
    for (int round = 0; round < 200; ++round) {
        const Point at{between(random, 0, 699), between(random, 0, 499)};
        switch (between(random, 0, 9)) {
            case 0:
                options.size = {between(random, 500, 1400), between(random, 150, 600)};
                options.source.y0 = between(random, 0, 1) * 37;
                options.format = between(random, 0, 4) == 0 ? Format::Jpeg : Format::Png;
                options.max_bytes = between(random, 0, 4) == 0 ? std::optional(90'000U) : std::nullopt;
                break;
            case 1:
            case 2:
                pointer = square_pointer(at, random() | 0xFF000000);
                break;
            case 3:
                break;
            default:
                // Only one row changes, which a mistake at the edge of a band would miss.
                desktop.fill({at.x, at.y, 700, at.y + 1}, random() & 0xFFFFFF);
        }
        const display::FramePtr frame = frame_of(desktop);
        last = display::render(*frame, pointer, options, &last);
        BOOST_TEST_REQUIRE((last.bytes == display::render(*frame, pointer, options).bytes),
                           "round " << round);
    }
}

BOOST_AUTO_TEST_CASE(a_flat_region_keeps_its_exact_colour_at_any_size) {
    std::mt19937 random(2);
    for (int round = 0; round < 300; ++round) {
        Pixels desktop = noise(random, {between(random, 1, 150), between(random, 1, 150)});
        const Rect source = any_rect_in(random, desktop.size);
        const Colour colour = round % 3 == 0 ? 0xFFFFFF : random() & 0xFFFFFF;
        desktop.fill(source, colour);
        const Size size{between(random, 1, 150), between(random, 1, 150)};
        BOOST_TEST(
            !rendered(desktop, {.source = source, .size = size}).difference(Pixels::filled(size, colour)));
    }
}

BOOST_AUTO_TEST_CASE(a_small_target_in_any_corner_is_hit_from_the_default_picture) {
    for (const Size size : {Size{1920, 1080}, Size{1367, 769}, Size{1080, 1920}, Size{3840, 2160}}) {
        for (const int x : {0, size.width - 6}) {
            for (const int y : {0, size.height - 6}) {
                Pixels desktop = Pixels::filled(size, 0);
                desktop.fill({x, y, x + 6, y + 6}, 0xFF0000);
                const Pixels seen = rendered(desktop, whole(desktop, display::default_picture_size(size)));
                const Rect found = seen.find(0xFF0000, 60).value_or(Rect{});
                BOOST_REQUIRE(!found.empty());
                const Point aim{(found.x0 + found.x1) / 2 * size.width / seen.size.width,
                                (found.y0 + found.y1) / 2 * size.height / seen.size.height};
                BOOST_TEST(desktop.at(aim) == 0xFF0000U);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(scaling_up_or_down_moves_nothing) {
    std::mt19937 random(3);
    for (int round = 0; round < 100; ++round) {
        Pixels desktop = Pixels::filled({between(random, 60, 200), between(random, 60, 200)}, 0);
        const int x = between(random, 4, desktop.size.width - 10);
        const int y = between(random, 4, desktop.size.height - 10);
        desktop.fill({x, y, x + 6, y + 6}, 0xFFFFFF);
        const Size size{between(random, 100, 500), between(random, 100, 500)};
        const auto [across, down] = centre_of_light(rendered(desktop, whole(desktop, size)));
        BOOST_TEST(std::abs(across * desktop.size.width - (x + 3)) < 0.15);
        BOOST_TEST(std::abs(down * desktop.size.height - (y + 3)) < 0.15);
    }
}

BOOST_AUTO_TEST_CASE(a_thin_stroke_keeps_its_weight_wherever_it_falls) {
    for (const int width : {80, 57, 40, 23}) {
        for (int x = 0; x < 120; ++x) {
            Pixels desktop = Pixels::filled({120, 1}, 0);
            desktop.fill({x, 0, x + 1, 1}, 0x0000FF);
            const Pixels seen = rendered(desktop, whole(desktop, {width, 1}));
            BOOST_TEST(std::abs(std::accumulate(seen.rgb.begin(), seen.rgb.end(), 0) - 255 * width / 120) <=
                       5);
        }
    }
}

BOOST_AUTO_TEST_CASE(every_format_shows_the_right_colours_at_any_size) {
    for (const Format format : every_format) {
        for (const Size size : {Size{1, 1}, Size{3, 1}, Size{1, 777}, Size{333, 77}, Size{3839, 2160}}) {
            const Pixels desktop = Pixels::filled(size, 0xC08020);
            auto options = whole(desktop, size);
            options.format = format;
            const display::Picture picture = picture_of(desktop, options);
            const Pixels seen = decode_image(picture.bytes);
            BOOST_TEST((seen.size == size && picture.size == size));
            BOOST_TEST(picture.quality.has_value() == (format != Format::Png));
            BOOST_TEST(colour_distance(seen.at({size.width - 1, size.height - 1}), 0xC08020) <= 5);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_pointer_is_drawn_once_at_its_hotspot_and_clipped_to_the_region) {
    std::mt19937 random(4);
    const Pixels desktop = Pixels::filled({40, 30}, 0x102030);
    for (int round = 0; round < 400; ++round) {
        const Point at{between(random, -10, 50), between(random, -10, 40)};
        const Rect source = round % 2 == 0 ? Rect{0, 0, 40, 30} : any_rect_in(random, desktop.size);
        Pixels expected = Pixels::filled({source.width(), source.height()}, 0x102030);
        const Point corner{at.x - 3 - source.x0, at.y - 2 - source.y0};
        expected.fill({std::max(corner.x, 0), std::max(corner.y, 0), std::min(corner.x + 8, source.width()),
                       std::min(corner.y + 8, source.height())},
                      0xEE0011);
        const Pixels seen =
            rendered(desktop, {.source = source, .size = expected.size}, square_pointer(at, 0xFFEE0011));
        BOOST_TEST(!seen.difference(expected));
    }
}

BOOST_AUTO_TEST_CASE(a_translucent_pointer_is_blended_and_scaled_with_the_desktop) {
    const Pixels desktop = Pixels::filled({40, 40}, 0x0000FF);
    const Pixels seen = rendered(desktop, whole(desktop, {20, 20}), square_pointer({13, 22}, 0x80800000));
    BOOST_TEST((seen.find(0x80007F) == Rect{5, 10, 9, 14}));
}

BOOST_AUTO_TEST_CASE(an_arrow_stands_in_for_a_missing_or_broken_pointer_shape) {
    const Pixels desktop = Pixels::filled({60, 60}, 0x808080);
    const auto broken = std::make_shared<display::PointerShape>(display::PointerShape{{64, 64}, {}, {1, 2}});
    for (const display::Pointer& pointer : {display::Pointer{{20, 30}}, display::Pointer{{20, 30}, broken}}) {
        const Pixels seen = rendered(desktop, whole(desktop, desktop.size), pointer);
        BOOST_TEST((seen.difference(desktop) == Rect{20, 30, 32, 49}));
    }
    const auto far_away = square_pointer({INT_MIN, INT_MAX}, 0xFFFFFFFF);
    BOOST_TEST(!rendered(desktop, whole(desktop, desktop.size), far_away).difference(desktop));
}

BOOST_AUTO_TEST_CASE(max_bytes_lowers_the_quality_before_the_size) {
    std::mt19937 random(5);
    const Pixels desktop = noise(random, {200, 100});
    for (const Format format : {Format::Jpeg, Format::Webp}) {
        auto options = whole(desktop, desktop.size);
        options.format = format;
        options.quality = 95;
        display::Picture picture = picture_of(desktop, options);
        for (const int quality : {80, 70, 60, 50}) {
            options.max_bytes = picture.bytes.size() - 1;
            picture = picture_of(desktop, options);
            BOOST_TEST(picture.quality.value_or(0) == quality);
            BOOST_TEST(picture.size.width == 200);
        }
        options.max_bytes = picture.bytes.size() - 1;
        picture = picture_of(desktop, options);
        BOOST_TEST(picture.quality.value_or(0) == 50);
        BOOST_TEST((picture.size.width < 200 && picture.size.width > 170));

        options.quality = 20;
        options.max_bytes = 1000;
        BOOST_TEST(picture_of(desktop, options).quality.value_or(0) == 20);
    }
}

BOOST_AUTO_TEST_CASE(any_picture_fits_in_max_bytes_and_keeps_its_shape) {
    std::mt19937 random(6);
    for (int round = 0; round < 60; ++round) {
        const Size size = round < 3 ? Size{4000, 1} : Size{between(random, 1, 400), between(random, 1, 400)};
        const Pixels desktop = noise(random, size);
        auto options = whole(desktop, size);
        options.format = every_format.at(round % 3);
        options.max_bytes = round < 12 ? 1000 : between(random, 1000, 40'000);
        const display::Picture picture = picture_of(desktop, options);
        BOOST_TEST(picture.bytes.size() <= options.max_bytes.value_or(0));
        BOOST_TEST((decode_image(picture.bytes).size == picture.size));
        BOOST_TEST(std::abs(picture.size.width * size.height - picture.size.height * size.width) <=
                   size.width + size.height);
    }
}

BOOST_AUTO_TEST_CASE(impossible_pictures_are_refused) {
    const Pixels desktop = Pixels::filled({10, 10}, 0);
    for (const display::PictureOptions& options :
         std::vector<display::PictureOptions>{{.source = {0, 0, 11, 10}, .size = {5, 5}},
                                              {.source = {0, -1, 10, 10}, .size = {5, 5}},
                                              {.source = {4, 4, 4, 8}, .size = {5, 5}},
                                              {.source = {0, 0, 10, 10}, .size = {0, 5}},
                                              {.source = {0, 0, 10, 10}, .size = {20'000, 5}},
                                              {.source = {0, 0, 10, 10}, .size = {5, 5}, .max_bytes = 10}}) {
        BOOST_CHECK_EXCEPTION(picture_of(desktop, options), Error,
                              [](const Error& error) { return error.code() == Code::InvalidArgument; });
    }
}

BOOST_AUTO_TEST_CASE(threads_never_see_each_others_pixels) {
    const auto renders_exactly = [](unsigned seed) {
        std::mt19937 random(seed);
        const Pixels desktop = noise(random, {300, 200});
        bool exact = true;
        for (int round = 0; round < 25; ++round) {
            exact = exact && rendered(desktop, whole(desktop, desktop.size)).rgb == desktop.rgb;
        }
        return exact;
    };
    std::vector<std::future<bool>> threads;
    for (const unsigned seed : {1, 2, 3, 4, 5, 6}) {
        threads.push_back(std::async(std::launch::async, renders_exactly, seed));
    }
    for (auto& thread : threads) {
        BOOST_TEST(thread.get());
    }
}

BOOST_AUTO_TEST_CASE(the_default_size_keeps_the_ratio_within_the_area_of_720p) {
    using display::default_picture_size;
    BOOST_TEST((default_picture_size({1920, 1080}) == Size{1280, 720}));
    BOOST_TEST((default_picture_size({3840, 2160}) == Size{1280, 720}));
    BOOST_TEST((default_picture_size({1080, 1920}) == Size{720, 1280}));
    BOOST_TEST((default_picture_size({1600, 1200}) == Size{1108, 831}));
    BOOST_TEST((default_picture_size({1024, 768}) == Size{1024, 768}));
}

BOOST_AUTO_TEST_CASE(a_zoom_fills_its_bounds_up_to_the_limit) {
    using display::zoomed_size;
    BOOST_TEST((zoomed_size({100, 100}, {1280, 720}, {}) == Size{720, 720}));
    BOOST_TEST((zoomed_size({100, 50}, {1280, 720}, 2.5) == Size{250, 125}));
    BOOST_TEST((zoomed_size({1920, 300}, {1280, 720}, 4) == Size{1280, 200}));
    BOOST_TEST((zoomed_size({3840, 1}, {640, 480}, {}) == Size{640, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
