#include <fmt/format.h>

#include "api/rfb/update.hpp"
#include "common/text.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {
namespace {

/// What a view would send, in the terms that its client has asked for.
std::string update_for(const api::rfb::PixelFormat& format, const api::rfb::Abilities& abilities) {
    const std::vector<std::uint8_t> rgb = repeated("\xff\x01\x80\x7f", display::rgb_bytes(Size{3, 2}));
    api::rfb::Update update(format, abilities);
    update.add_patch({{1, 1}, {{3, 2}, rgb}});
    update.add_cursor({{1, 1}, {}, {0x80ff4001}});
    return std::move(update).finish();
}

std::string described(const api::rfb::Message& message) {
    using namespace api::rfb;
    if (const auto* format = std::get_if<PixelFormat>(&message)) {
        return update_for(*format, Abilities());
    }
    if (const auto* encodings = std::get_if<SetEncodings>(&message)) {
        return update_for({}, Abilities(*encodings));
    }
    if (const auto* key = std::get_if<KeyEvent>(&message)) {
        return fmt::format("key {} {}", key->keysym, key->down);
    }
    if (const auto* pointer = std::get_if<PointerEvent>(&message)) {
        return fmt::format("pointer {} {} {}", pointer->at.x, pointer->at.y, pointer->mask);
    }
    if (const auto* cut = std::get_if<CutText>(&message)) {
        require(valid_utf8(cut->text) == cut->text && cut->text.find('\0') == std::string::npos,
                "clipboard text is UTF-8 with no NUL");
        return cut->text;
    }
    return std::to_string(message.index());
}

std::pair<bool, std::vector<std::string>> rfb_messages_in(const std::vector<std::string_view>& pieces) {
    std::vector<std::string> messages;
    const bool valid = accepts({Code::InvalidArgument}, [&] {
        api::rfb::Reader reader;
        for (const std::string_view piece : pieces) {
            reader.add(piece);
            while (const auto message = reader.next()) {
                messages.push_back(described(*message));
            }
        }
    });
    return {valid, messages};
}

}  // namespace

bool rfb(std::string_view bytes) {
    const auto whole = rfb_messages_in({bytes});
    require(whole == rfb_messages_in(pieces_of(bytes, 12)), "pieces give the same messages");
    return whole.first && !whole.second.empty();
}

}  // namespace screenhost::fuzz
