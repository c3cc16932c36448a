#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "common/geometry.hpp"

// The messages that a client sends in RFB 3.8, the VNC protocol (RFC 6143).
namespace screenhost::api::rfb {

/// Only true-colour formats are supported.
struct PixelFormat {
    int bytes = 4;
    bool big_endian = false;
    /// Both arrays are in the order red, green, blue.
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
    /// The text has been converted to UTF-8.
    std::string text;
};

/// A message of an extension that this server does not offer, such as a request to resize.
struct Ignored {};

using Message =
    std::variant<PixelFormat, SetEncodings, UpdateRequest, KeyEvent, PointerEvent, CutText, Ignored>;

/// Parses messages from bytes that arrive in pieces of any size. A bad message throws INVALID_ARGUMENT, after
/// which the reader must not be used.
class Reader {
public:
    void add(std::string_view bytes);
    /// Takes raw bytes for the handshake. Returns nullopt until that many have arrived.
    std::optional<std::string> take(std::size_t count);
    /// Returns nullopt until a whole message has arrived.
    std::optional<Message> next();

private:
    std::string bytes_;
    std::size_t done_ = 0;
};

}  // namespace screenhost::api::rfb
