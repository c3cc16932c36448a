#pragma once

#include "api/rfb/update.hpp"
#include "screens/live/view.hpp"

namespace screenhost::api::rfb {

/// Speaks RFB for one live view, with no socket of its own. The client's bytes never reach the VM: they are
/// parsed into events, which the View filters. receive() and output() throw INVALID_ARGUMENT to end it.
class Session {
public:
    explicit Session(screens::View& view) : view_(view) {}

    void receive(std::string_view bytes);
    /// Returns the bytes that are due to be sent now, which may be none.
    std::string output();
    /// Returns true once the first picture has been sent.
    bool has_begun() const { return has_begun_; }

private:
    enum class Phase { Version, Security, Init, Messages };

    /// Takes one step of the handshake. Returns false if the step needs more bytes.
    bool shake_hands();
    std::string update();

    void handle(const PixelFormat& format) { format_ = format; }
    void handle(const SetEncodings& message) { abilities_ = Abilities(message); }
    void handle(const UpdateRequest& request);
    void handle(const KeyEvent& event);
    void handle(const PointerEvent& event);
    void handle(const CutText& message) { view_.send(message.text); }
    void handle(Ignored /*message*/) {}

    screens::View& view_;
    Reader reader_;
    Phase phase_ = Phase::Version;
    std::string handshake_ = "RFB 003.008\n";
    PixelFormat format_;
    Abilities abilities_;
    bool update_wanted_ = false;
    bool has_begun_ = false;
    unsigned button_mask_ = 0;

    // The size, title and cursor that were last sent to the client.
    Size size_;
    std::string title_;
    std::optional<display::Pointer> cursor_;
};

}  // namespace screenhost::api::rfb
