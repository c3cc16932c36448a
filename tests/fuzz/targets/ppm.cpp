#include "display/ppm.hpp"

#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {

bool ppm(std::string_view bytes) {
    return accepts({Code::ScreenUnavailable}, [&] {
        const Fd file = file_of(bytes);
        const display::FramePtr frame = display::read_ppm(file);
        const std::string as_qemu_writes =
            "P6\n" + std::to_string(frame->size.width) + " " + std::to_string(frame->size.height) + "\n";
        require(display::ppm_starts_like(file, 0, *frame) == bytes.starts_with(as_qemu_writes),
                "a dump starts like its own frame");
        require(!frame->rgb.empty() && frame->rgb.size() == display::rgb_bytes(frame->size),
                "a frame is whole");
        std::size_t at = 0;
        for (int y = 0; y < frame->size.height; ++y) {
            const std::string_view row(reinterpret_cast<const char*>(frame->pixel(0, y)),
                                       display::rgb_bytes(frame->size.width));
            at = bytes.find(row, at);
            require(at != std::string::npos, "each row is in the file, in order");
            at += row.size();
        }
    });
}

}  // namespace screenhost::fuzz
