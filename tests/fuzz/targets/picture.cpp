// A screenshot of a small desktop of any size, with any pointer.

#include "display/picture.hpp"

#include "display/change.hpp"
#include "display/crop.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/support/pixels.hpp"

namespace screenhost::fuzz {
namespace {

display::Pointer chosen_pointer(Choices& choices) {
    display::PointerShape shape{{choices.next(0, 20), choices.next(0, 20)},
                                {choices.next(0, 20), choices.next(0, 20)}};
    shape.argb.assign(shape.size.width * shape.size.height + choices.next(0, 7) / 7,
                      0x01010100U * choices.next(0, 255) + choices.next(0, 255));
    return {{choices.next(0, 90), choices.next(0, 210)}, std::make_shared<display::PointerShape>(shape)};
}

}  // namespace

bool picture(std::string_view bytes) {
    Choices choices{bytes};
    const Size size{choices.next(1, 80), choices.next(1, 200)};
    const Rect source{choices.next(0, size.width), choices.next(0, size.height),
                      size.width - choices.next(0, size.width), size.height - choices.next(0, size.height)};
    display::PictureOptions options{source,
                                    {choices.next(0, 100), choices.next(0, 200)},
                                    static_cast<display::Format>(choices.next(0, 2)),
                                    choices.next(1, 100)};
    if (const int limit = choices.next(0, 255); limit > 0) {
        options.max_bytes = 8 * limit;
    }
    // Wide enough for a PNG of several bands, which is slow.
    options.size.width *= choices.next(0, 255) == 255 ? 10 : 1;
    const display::Pointer pointer = chosen_pointer(choices);
    const display::Pointer moved{{choices.next(0, 90), choices.next(0, 210)}};
    const int changed_byte = choices.next(0, static_cast<int>(display::rgb_bytes(size)) - 1);
    const std::vector<std::uint8_t> rgb = repeated(choices.rest, display::rgb_bytes(size));
    const display::Frame frame{size, rgb};
    const display::Frame drawn = display::with_pointer(frame, pointer);
    display::is_painted(frame);
    display::visibly_differs(frame, drawn);

    return accepts({Code::InvalidArgument}, [&] {
        const display::Picture made = display::render(frame, pointer, options);
        const test::Pixels decoded = test::decode_image(made.bytes);
        require(decoded.size == made.size && made.bytes.size() <= options.max_bytes.value_or(SIZE_MAX),
                "a picture is of the size that it says, and fits");
        const bool exact =
            made.format == display::Format::Png && made.size == Size{source.width(), source.height()};
        const std::size_t row = display::rgb_bytes(source.width());
        for (int y = 0; exact && y < source.height(); ++y) {
            const std::uint8_t* wanted = drawn.pixel(source.x0, source.y0 + y);
            require(std::equal(wanted, wanted + row, &decoded.rgb[y * row]), "a PNG at full size is exact");
        }

        std::vector<std::uint8_t> later = rgb;
        later[changed_byte] ^= 0xff;
        require(display::render({size, later}, moved, options, &made).bytes ==
                    display::render({size, later}, moved, options).bytes,
                "an earlier picture makes no difference");
    });
}

}  // namespace screenhost::fuzz
