#include "api/rfb/session.hpp"

#include "display/crop.hpp"

namespace screenhost::api::rfb {
namespace {

/// RFB's security type "None". The view link's ticket has already authenticated the client.
constexpr char no_security = 1;

}  // namespace

void Session::receive(std::string_view bytes) {
    reader_.add(bytes);
    while (phase_ != Phase::Messages) {
        if (!shake_hands()) {
            return;
        }
    }
    while (const std::optional<Message> message = reader_.next()) {
        std::visit([this](const auto& one) { handle(one); }, *message);
    }
}

bool Session::shake_hands() {
    const std::optional<std::string> answer = reader_.take(phase_ == Phase::Version ? 12 : 1);
    if (!answer) {
        return false;
    }
    if (phase_ == Phase::Version) {
        if (answer != "RFB 003.008\n") {
            throw Error(Code::InvalidArgument, "This server speaks RFB 3.8 only.");
        }
        handshake_.append({1, no_security});
        phase_ = Phase::Security;
    } else if (phase_ == Phase::Security) {
        if (answer->front() != no_security) {
            throw Error(Code::InvalidArgument, "The only security type is 1, None.");
        }
        handshake_.append(4, '\0');
        phase_ = Phase::Init;
    } else {
        // Ignore ClientInit's shared flag: no client can have the desktop exclusively.
        handshake_ += server_init(size_ = view_.size(), title_ = view_.title());
        phase_ = Phase::Messages;
    }
    return true;
}

void Session::handle(const UpdateRequest& request) {
    update_wanted_ = true;
    if (!request.incremental) {
        view_.invalidate();
    }
}

void Session::handle(const KeyEvent& event) {
    if (event.keysym != 0) {
        view_.send(machine::live::Key{event.keysym, event.down});
    }
}

void Session::handle(const PointerEvent& event) {
    using enum machine::Button;
    // RFB reports each notch of a scroll wheel as a press of one of the buttons 4 to 7.
    const unsigned pressed = event.mask & ~std::exchange(button_mask_, event.mask);
    const auto notch = [&](int bit) { return static_cast<int>(pressed >> bit & 1); };
    machine::live::Pointer pointer{
        .at = {std::min(event.at.x, size_.width - 1), std::min(event.at.y, size_.height - 1)},
        .desktop = size_,
        .wheel = {notch(6) - notch(5), notch(4) - notch(3)}};
    for (const auto& [bit, button] : {std::pair(0, Left), {1, Middle}, {2, Right}, {7, Back}}) {
        if ((event.mask >> bit & 1) != 0) {
            pointer.buttons.insert(button);
        }
    }
    view_.send(std::move(pointer));
}

std::string Session::output() {
    if (!handshake_.empty() || !update_wanted_) {
        return std::exchange(handshake_, {});
    }
    std::string bytes = update();
    update_wanted_ = bytes.empty();
    has_begun_ = has_begun_ || !bytes.empty();
    return bytes;
}

std::string Session::update() {
    const screens::ViewUpdate changed = view_.next_update(abilities_.cursor);
    Update update(format_, abilities_);
    if (abilities_.title && std::exchange(title_, changed.title) != changed.title) {
        update.add_title(title_);
    }
    const bool same_cursor = cursor_ && changed.own_pointer ? cursor_->shape == changed.own_pointer->shape
                                                            : cursor_ == changed.own_pointer;
    if (abilities_.cursor && !same_cursor) {
        cursor_ = changed.own_pointer;
        update.add_cursor(cursor_ ? display::shape_of(*cursor_) : display::PointerShape());
    }
    if (changed.size == size_) {
        for (const display::Patch& patch : changed.patches) {
            update.add_patch(patch);
        }
    } else if (abilities_.resize) {
        update.add_size(size_ = changed.size);
        view_.invalidate();
    } else {
        throw Error(Code::InvalidArgument,
                    "The desktop has changed size, and the client does not offer DesktopSize.");
    }
    return std::move(update).finish();
}

}  // namespace screenhost::api::rfb
