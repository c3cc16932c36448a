#include "api/rfb/messages.hpp"

#include <fmt/format.h>

#include "common/error.hpp"
#include "common/text.hpp"
#include "machine/input.hpp"

namespace screenhost::api::rfb {
namespace {

enum ClientMessage : std::uint8_t {
    SetPixelFormatType = 0,
    SetEncodingsType = 2,
    UpdateRequestType = 3,
    KeyEventType = 4,
    PointerEventType = 5,
    CutTextType = 6,
    ContinuousUpdatesType = 150,
    FenceType = 248,
    PowerType = 250,
    SetDesktopSizeType = 251,
    QemuType = 255,
};

/// Reads a big-endian number. Bytes that have not come yet read as zero.
std::uint32_t number_at(std::string_view bytes, std::size_t at, std::size_t size = 1) {
    std::uint32_t number = 0;
    for (std::size_t i = at; i < at + size; ++i) {
        number = number << 8 | (i < bytes.size() ? static_cast<std::uint8_t>(bytes[i]) : 0);
    }
    return number;
}

/// Returns a ClientCutText message's length field, which is negative in the Extended Clipboard format.
std::int64_t cut_text_length(std::string_view bytes) {
    return bytes.size() < 8 ? 0 : static_cast<std::int32_t>(number_at(bytes, 4, 4));
}

/// Returns the first message's length, which exceeds `bytes.size()` while the message is incomplete.
std::size_t message_length(std::string_view bytes) {
    switch (number_at(bytes, 0)) {
        case SetPixelFormatType:
            return 20;
        case SetEncodingsType:
            return 4 + 4 * number_at(bytes, 2, 2);
        case UpdateRequestType:
        case ContinuousUpdatesType:
            return 10;
        case KeyEventType:
            return 8;
        case PointerEventType:
            return 6;
        case CutTextType:
            if (std::cmp_greater(std::abs(cut_text_length(bytes)), machine::max_clipboard_characters)) {
                throw Error(Code::InvalidArgument, "The clipboard text is over 100,000 characters.");
            }
            return 8 + std::abs(cut_text_length(bytes));
        case FenceType:
            return 9 + number_at(bytes, 8);
        case PowerType:
            return 4;
        case SetDesktopSizeType:
            return 8 + 16 * number_at(bytes, 6);
        case QemuType:
            if (number_at(bytes, 1) == 0) {
                return 12;
            }
            [[fallthrough]];
        default:
            throw Error(Code::InvalidArgument,
                        fmt::format("RFB message type {} is not supported.", number_at(bytes, 0)));
    }
}

PixelFormat read_pixel_format(std::string_view bytes) {
    const int bits = static_cast<int>(number_at(bytes, 4));
    PixelFormat format{bits / 8, number_at(bytes, 6) != 0};
    bool usable = (bits == 8 || bits == 16 || bits == 32) && number_at(bytes, 7) != 0;
    for (std::size_t i = 0; i < 3; ++i) {
        format.max[i] = static_cast<int>(number_at(bytes, 8 + 2 * i, 2));
        format.shift[i] = static_cast<int>(number_at(bytes, 14 + i));
        usable = usable && format.shift[i] < bits;
    }
    if (!usable) {
        throw Error(Code::InvalidArgument, "The pixel format must be true colour, with 8, 16 or 32 bits.");
    }
    return format;
}

/// Converts the clipboard text from RFB's Latin-1 to UTF-8.
CutText read_cut_text(std::string_view bytes) {
    std::u32string text;
    for (const char byte : bytes.substr(8)) {
        text += static_cast<unsigned char>(byte);
    }
    std::erase(text, 0);
    return {to_utf8(text)};
}

Message read_message(std::string_view bytes) {
    const auto coordinate = [&](std::size_t at) { return static_cast<int>(number_at(bytes, at, 2)); };
    switch (number_at(bytes, 0)) {
        case SetPixelFormatType:
            return read_pixel_format(bytes);
        case SetEncodingsType: {
            SetEncodings message;
            for (std::size_t at = 4; at < bytes.size(); at += 4) {
                message.offered.insert(static_cast<std::int32_t>(number_at(bytes, at, 4)));
            }
            return message;
        }
        case UpdateRequestType:
            return UpdateRequest{number_at(bytes, 1) != 0};
        case KeyEventType:
            return KeyEvent{number_at(bytes, 4, 4), number_at(bytes, 1) != 0};
        case QemuType:
            return KeyEvent{number_at(bytes, 4, 4), number_at(bytes, 2, 2) != 0};
        case PointerEventType:
            return PointerEvent{{coordinate(2), coordinate(4)}, number_at(bytes, 1)};
        case CutTextType:
            return cut_text_length(bytes) < 0 ? Message(Ignored()) : read_cut_text(bytes);
        default:
            return Ignored();
    }
}

}  // namespace

void Reader::add(std::string_view bytes) {
    bytes_.erase(0, std::exchange(done_, 0));
    bytes_ += bytes;
}

std::optional<std::string> Reader::take(std::size_t count) {
    if (bytes_.size() - done_ < count) {
        return std::nullopt;
    }
    return bytes_.substr(std::exchange(done_, done_ + count), count);
}

std::optional<Message> Reader::next() {
    const std::optional<std::string> whole = take(message_length(std::string_view(bytes_).substr(done_)));
    return whole ? std::optional(read_message(*whole)) : std::nullopt;
}

}  // namespace screenhost::api::rfb
