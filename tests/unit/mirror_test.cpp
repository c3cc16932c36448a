#include "display/mirror.hpp"

#include <climits>
#include <thread>

#include <boost/test/unit_test.hpp>

#include "tests/unit/frames.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

/// Pixels as QEMU sends them, with rubbish in the fourth byte and after each row.
struct GuestRows {
    GuestRows(const Pixels& pixels, std::mt19937& random)
        : stride(4 * (pixels.size.width + between(random, 0, 3))),
          bytes(stride * pixels.size.height, static_cast<std::uint8_t>(random())) {
        const std::uint8_t* rgb = pixels.rgb.data();
        for (int y = 0; y < pixels.size.height; ++y) {
            for (int x = 0; x < pixels.size.width; ++x, rgb += 3) {
                std::reverse_copy(rgb, rgb + 3, &bytes[y * stride + 4 * x]);
            }
        }
    }

    std::size_t stride;
    std::vector<std::uint8_t> bytes;
};

void paste_clipped(Pixels& onto, Point at, const display::Frame& part) {
    const int from = std::max(0, -at.x);
    const int to = std::min(part.size.width, onto.size.width - at.x);
    for (int y = std::max(0, -at.y); from < to && y < std::min(part.size.height, onto.size.height - at.y);
         ++y) {
        std::copy_n(part.pixel(from, y), 3 * (to - from),
                    &onto.rgb[3 * ((at.y + y) * onto.size.width + at.x + from)]);
    }
}

/// A mirror, and what it should show.
struct PaintedMirror {
    explicit PaintedMirror(unsigned seed = 1) : random(seed) {}

    void replace(const Pixels& pixels) {
        const GuestRows rows(pixels, random);
        mirror.replace(pixels.size, rows.bytes.data(), rows.stride);
        truth = pixels;
    }

    void paint(Point at, const Pixels& pixels) {
        const GuestRows rows(pixels, random);
        mirror.paint({at.x, at.y, at.x + pixels.size.width, at.y + pixels.size.height}, rows.bytes.data(),
                     rows.stride);
        paste_clipped(truth, at, *frame_of(pixels));
    }

    void change_at_random() {
        if (truth.rgb.empty() || between(random, 0, 40) == 0) {
            replace(noise(random, {between(random, 1, 300), between(random, 1, 200)}));
        } else if (between(random, 0, 80) == 0) {
            mirror.clear();
            truth = {};
        } else {
            const int side = between(random, 0, 3) == 0 ? 120 : 4;
            paint({between(random, -40, truth.size.width + 9), between(random, -40, truth.size.height + 9)},
                  noise(random, {between(random, 1, side), between(random, 1, side)}));
        }
    }

    std::vector<Rect> areas(display::Mirror::Version since, const std::vector<Rect>& also = {}) const {
        std::vector<Rect> found;
        for (const auto& [at, pixels] : mirror.changes(since, also).patches) {
            found.push_back({at.x, at.y, at.x + pixels.size.width, at.y + pixels.size.height});
        }
        return found;
    }

    display::Mirror::Version version() const { return mirror.changes(0).version; }

    std::mt19937 random;
    display::Mirror mirror;
    Pixels truth;
};

struct MirrorReader {
    void catch_up(const display::Mirror& mirror, const std::vector<Rect>& also = {}) {
        const auto changes = mirror.changes(version, also);
        if (changes.size != seen.size) {
            seen = Pixels::filled(changes.size, 0);
        }
        std::vector<Rect> earlier;
        for (const auto& [at, pixels] : changes.patches) {
            const Rect area{at.x, at.y, at.x + pixels.size.width, at.y + pixels.size.height};
            tidy = tidy && !area.empty() && area.x0 >= 0 && area.y0 >= 0 && area.x1 <= seen.size.width &&
                   area.y1 <= seen.size.height;
            for (const Rect& other : earlier) {
                tidy = tidy && (area.x1 <= other.x0 || other.x1 <= area.x0 || area.y1 <= other.y0 ||
                                other.y1 <= area.y0);
            }
            earlier.push_back(area);
            paste_clipped(seen, at, pixels);
        }
        version = changes.version;
        held = changes.patches;
    }

    bool shows(const Pixels& truth) const { return tidy && seen.size == truth.size && seen.rgb == truth.rgb; }

    Pixels seen;
    display::Mirror::Version version = 0;
    /// The reader holds its last patches, so that the mirror can share them with other readers.
    std::vector<display::Patch> held;
    bool tidy = true;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(mirror)

BOOST_AUTO_TEST_CASE(readers_at_any_pace_converge_on_the_painted_picture) {
    for (unsigned seed = 1; seed <= 12; ++seed) {
        PaintedMirror desk(seed);
        std::array<MirrorReader, 5> readers;
        for (int step = 0; step < 300; ++step) {
            desk.change_at_random();
            int pace = 0;
            for (MirrorReader& reader : readers) {
                if (between(desk.random, 0, pace) == 0) {
                    // A viewer asks for such an area to rub out the pointer that it drew.
                    std::vector<Rect> also;
                    if (!reader.seen.rgb.empty() && between(desk.random, 0, 3) == 0) {
                        also.push_back(any_rect_in(desk.random, reader.seen.size));
                        reader.seen.fill(also.back(), 0xFF00FF);
                    }
                    reader.catch_up(desk.mirror, also);
                    BOOST_TEST_REQUIRE(reader.shows(desk.truth), "seed " << seed << ", step " << step);
                }
                pace = pace * 3 + 1;
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(readers_on_other_threads_converge_too) {
    PaintedMirror desk;
    std::array<MirrorReader, 3> readers;
    {
        std::vector<std::jthread> threads;
        threads.reserve(readers.size());
        for (MirrorReader& reader : readers) {
            threads.emplace_back([&](const std::stop_token& stop) {
                while (!stop.stop_requested()) {
                    const auto subscription = desk.mirror.subscribe([] {});
                    reader.catch_up(desk.mirror);
                    std::this_thread::yield();
                }
            });
        }
        for (int step = 0; step < 500; ++step) {
            desk.change_at_random();
        }
    }
    for (MirrorReader& reader : readers) {
        reader.catch_up(desk.mirror);
        BOOST_TEST(reader.shows(desk.truth));
    }
}

BOOST_AUTO_TEST_CASE(there_is_nothing_before_the_first_picture) {
    PaintedMirror desk;
    desk.paint({0, 0}, Pixels::filled({8, 8}, 1));
    desk.mirror.clear();
    BOOST_TEST(desk.version() == 0U);
    BOOST_TEST(desk.areas(0, {{0, 0, 9, 9}}).empty());
}

BOOST_AUTO_TEST_CASE(only_tiles_whose_pixels_differ_count_as_changed) {
    PaintedMirror desk;
    Pixels page = noise(desk.random, {200, 100});
    desk.replace(page);
    const auto first = desk.version();
    int calls = 0;
    const auto subscription = desk.mirror.subscribe([&] { ++calls; });
    desk.paint({0, 0}, page);
    desk.replace(page);
    BOOST_TEST(desk.version() == first);
    BOOST_TEST(calls == 0);

    page.fill({199, 40, 200, 41}, 0x123456);
    desk.replace(page);
    BOOST_TEST((desk.areas(first) == std::vector<Rect>{{192, 32, 200, 64}}));
    BOOST_TEST(calls == 1);
}

BOOST_AUTO_TEST_CASE(a_new_size_is_one_whole_patch) {
    PaintedMirror desk;
    desk.replace(Pixels::filled({200, 100}, 0));
    const auto first = desk.version();
    desk.replace(Pixels::filled({100, 200}, 0));
    BOOST_TEST((desk.areas(first) == std::vector<Rect>{{0, 0, 100, 200}}));
}

BOOST_AUTO_TEST_CASE(scattered_changes_become_few_patches) {
    PaintedMirror desk;
    desk.replace(Pixels::filled({1280, 640}, 0));
    MirrorReader reader;
    reader.catch_up(desk.mirror);
    for (int y = 0; y < 640; y += 64) {
        for (int x = 0; x < 1280; x += 96) {
            desk.paint({x, y}, Pixels::filled({1, 1}, 1));
        }
    }
    reader.catch_up(desk.mirror);
    BOOST_TEST(reader.held.size() == 10U);
    BOOST_TEST(reader.shows(desk.truth));
}

BOOST_AUTO_TEST_CASE(readers_that_keep_pace_share_one_copy) {
    PaintedMirror desk;
    desk.replace(noise(desk.random, {64, 64}));
    const auto first = desk.mirror.changes(0);
    BOOST_TEST((desk.mirror.changes(0).patches.at(0).pixels.owner == first.patches.at(0).pixels.owner));
}

BOOST_AUTO_TEST_CASE(absurd_sizes_and_areas_touch_no_memory) {
    PaintedMirror desk;
    for (const Size size :
         {Size{0, 9}, Size{9, -1}, Size{16384, 1}, Size{8000, 8000}, Size{INT_MAX, INT_MAX}}) {
        desk.replace(Pixels::filled({40, 40}, 0));
        desk.mirror.replace(size, nullptr, 0);
        BOOST_TEST((desk.mirror.changes(0).size == Size{}));
    }
    desk.replace(Pixels::filled({40, 40}, 0));
    const auto first = desk.version();
    for (const Rect area : {Rect{INT_MAX, INT_MAX, INT_MIN, INT_MIN}, Rect{INT_MIN, 0, 0, 9},
                            Rect{0, 40, 9, INT_MAX}, Rect{9, 9, 3, 20}}) {
        desk.mirror.paint(area, nullptr, 0);
        BOOST_TEST(desk.areas(first, {area}).empty());
    }
    BOOST_TEST(
        (desk.areas(first, {{INT_MIN, INT_MIN, INT_MAX, INT_MAX}}) == std::vector<Rect>{{0, 0, 40, 40}}));
}

BOOST_AUTO_TEST_CASE(a_listener_is_called_only_while_its_subscription_lives) {
    int calls = 0;
    display::Mirror::Subscription outliving;
    display::Mirror mirror;
    outliving = mirror.subscribe([] {});
    auto subscription = mirror.subscribe([&] { ++calls; });
    mirror.wake();
    subscription.reset();
    mirror.wake();
    BOOST_TEST(calls == 1);
}

BOOST_AUTO_TEST_CASE(a_whole_frame_is_current_when_taken_and_never_changes) {
    PaintedMirror painted(9);
    display::FramePtr frame;
    Pixels then;
    for (int round = 0; round < 300; ++round) {
        painted.change_at_random();
        BOOST_TEST((!frame || std::ranges::equal(frame->rgb, then.rgb)));
        if (round % 3 == 0) {
            frame = painted.mirror.frame();
            then = painted.truth;
            BOOST_TEST((frame ? frame->size == then.size : then.rgb.empty()));
            BOOST_TEST(painted.mirror.frame() == frame);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
