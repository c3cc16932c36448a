#pragma once

#include "api/rfb/messages.hpp"
#include "display/mirror.hpp"

// What an RFB 3.8 server sends.
namespace screenhost::api::rfb {

/// The encodings and extensions that the client has listed in SetEncodings.
struct Abilities {
    explicit Abilities(const SetEncodings& message = {});

    bool png = false;
    bool jpeg = false;
    bool cursor = false;
    bool resize = false;
    bool title = false;
};

/// Returns the ServerInit message, which announces the default PixelFormat.
std::string server_init(Size size, const std::string& title);

/// Builds one FramebufferUpdate message.
class Update {
public:
    Update(const PixelFormat& format, const Abilities& abilities) : format_(format), abilities_(abilities) {}

    void add_patch(const display::Patch& patch);
    /// An empty shape hides the client's own pointer.
    void add_cursor(const display::PointerShape& shape);
    void add_title(const std::string& title);
    /// Announces a new desktop size. Nothing may be added to the update after this.
    void add_size(Size size);

    /// Returns the message, or an empty string if nothing was added.
    std::string finish() &&;

private:
    void begin_rectangle(Point at, Size size, std::int32_t encoding);
    void add_picture(Point at, const display::Frame& pixels);
    void add_pixels(std::span<const std::uint8_t> rgb);

    const PixelFormat& format_;
    const Abilities& abilities_;
    std::string bytes_ = std::string(4, '\0');
    int rectangles_ = 0;
};

}  // namespace screenhost::api::rfb
