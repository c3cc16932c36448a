#pragma once

#include "common/system/fd.hpp"
#include "screens/live/live_input.hpp"

namespace screenhost::screens {

enum class ViewMode { View, Interactive };

constexpr auto names_of(ViewMode /*tag*/) {
    return make_names("view", "interactive");
}

enum class ViewEnd { TimeUp, Revoked, ScreenStopped, Displaced, ServerStopping };

/// What a viewer has to be sent to be up to date.
struct ViewUpdate {
    Size size;
    /// The screen's name. A notice is added while the picture is hidden because a person has control.
    std::string title;
    std::vector<display::Patch> patches;
    /// Set if the viewer draws the pointer itself. For other viewers it is drawn into the patches.
    std::optional<display::Pointer> own_pointer;
};

/// Feedback for the viewer on its own input.
struct InputStatus {
    /// The sequence number of a new clipboard copy, made in the guest while the viewer had control.
    std::optional<std::uint64_t> copy;
    /// Some of the viewer's input did not reach the guest.
    bool lost = false;
};

/// One open live view. The view decides what its viewer may see and send, whatever the protocol is.
/// Only end() and ending() may be called from another thread.
class View {
public:
    /// Waits for the display's first picture. Throws SCREEN_UNAVAILABLE.
    View(const Context& context, Pass pass, ViewMode mode);

    const Caller& caller() const { return pass_.caller(); }
    Size size() const { return size_; }
    std::string title() const;
    /// This eventfd becomes readable when next_update(), take_input_status(), ending() or wants_input() may
    /// have a new answer.
    const Fd& signal() const { return signal_; }

    /// Returns what has changed on the desktop since the last call.
    ViewUpdate next_update(bool can_draw_pointer);
    /// Makes the next next_update() give the whole picture.
    void invalidate();

    /// The item is dropped unless the view is interactive and its person has control.
    void send(LiveInput::Item item);
    /// Restarts the idle timer of the person's control, for activity that sends nothing to the guest yet.
    void keep_control();
    InputStatus take_input_status();
    bool is_interactive() const { return input_.has_value(); }
    /// Returns false while the guest is far behind with the viewer's input.
    bool wants_input() const { return !input_ || !input_->is_full(); }

    void end(ViewEnd why);
    std::optional<ViewEnd> ending() const { return ending_; }

private:
    using OnStop = std::stop_callback<std::function<void()>>;

    void wake() const;
    bool is_withheld(const ScreenRow& row) const { return row.hold && !caller().is_person(); }
    std::string title_of(const ScreenRow& row) const;

    const Context& context_;
    const Pass pass_;
    const Fd signal_;
    const std::shared_ptr<display::Mirror> mirror_;
    const display::Mirror::Subscription subscription_;
    std::atomic<std::optional<ViewEnd>> ending_{std::nullopt};
    const OnStop on_interruption_;
    std::optional<OnStop> on_change_of_control_;

    Size size_;
    display::Mirror::Version seen_ = 0;
    bool blanked_ = false;
    std::optional<display::Pointer> drawn_;
    /// The number of the guest's latest clipboard copy from a time when the viewer did not have control.
    std::uint64_t foreign_copy_ = pass_.machine().clipboard().latest_copy();
    std::uint64_t reported_copy_ = 0;
    std::optional<LiveInput> input_;
};

}  // namespace screenhost::screens
