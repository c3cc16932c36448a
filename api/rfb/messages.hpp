#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "common/geometry.hpp"

// What an RFB 3.8 client sends (RFC 6143).
namespace screenhost::api::rfb {

/// True colour.
struct PixelFormat {
    int bytes = 4;
    bool big_endian = false;
    /// For red, green and blue.
    std::array<int, 3> max{255, 255, 255};
    std::array<int, 3> shift{16, 8, 0};
};

struct SetEncodings {
    std::set<std::int32_t> offered;
};

struct UpdateRequest {
    bool incremental = false;
};

struct KeyEvent {
    std::uint32_t keysym = 0;
    bool down = false;
};

struct PointerEvent {
    Point at;
    unsigned mask = 0;
};

struct CutText {
    /// UTF-8.
    std::string text;
};

/// A message of an extension that this server does not offer, such as a request to resize.
struct Ignored {};

using Message =
    std::variant<PixelFormat, SetEncodings, UpdateRequest, KeyEvent, PointerEvent, CutText, Ignored>;

/// Finds the messages in bytes that come in any pieces. Throws INVALID_ARGUMENT, after which the rest
/// has no meaning.
class Reader {
public:
    void add(std::string_view bytes);
    /// For the handshake. Nothing until that many bytes are here.
    std::optional<std::string> take(std::size_t count);
    /// Nothing until a whole message is here.
    std::optional<Message> next();

private:
    std::string bytes_;
    std::size_t done_ = 0;
};

}  // namespace screenhost::api::rfb
