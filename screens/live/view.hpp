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
struct Sight {
    Size size;
    /// The screen's name, with a notice while the picture is withheld.
    std::string title;
    std::vector<display::Patch> patches;
    /// For a viewer who draws the pointer at their own mouse. Otherwise it is in the patches.
    std::optional<display::Pointer> own_pointer;
};

/// What the viewer's own input has led to.
struct InputNews {
    /// The number of a copy that was made in the guest while the viewer had control.
    std::optional<std::uint64_t> copy;
    /// Some of their input did not reach the guest.
    bool lost = false;
};

/// One open live view. It decides what its viewer may see and send, whatever protocol carries that.
/// It is for one thread, except for end() and ending().
class View {
public:
    /// Waits for the display's first picture. Throws SCREEN_UNAVAILABLE.
    View(const Context& context, Pass pass, ViewMode mode);

    const Caller& caller() const { return pass_.caller(); }
    Size size() const { return size_; }
    std::string title() const;
    /// An eventfd that is raised when look(), input_news(), ending() or wants_input() may have something new.
    const Fd& signal() const { return signal_; }

    /// All that has changed since the last call.
    Sight look(bool can_draw_pointer);
    /// Makes the next look() give the whole picture.
    void forget();

    /// Dropped unless the view is interactive, and its person has control.
    void send(LiveInput::Item item);
    /// Restarts the person's timer, for input that is not for the guest yet.
    void keep_control();
    /// All that has happened since the last call.
    InputNews input_news();
    bool is_interactive() const { return input_.has_value(); }
    /// False while the guest is far behind.
    bool wants_input() const { return !input_ || !input_->is_full(); }

    void end(ViewEnd why);
    std::optional<ViewEnd> ending() const { return ending_; }

private:
    using OnStop = std::stop_callback<std::function<void()>>;

    void raise() const;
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
    /// The guest's latest copy from before the viewer had control, and the latest that they were told of.
    std::uint64_t foreign_copy_ = pass_.machine().clipboard().latest_copy();
    std::uint64_t reported_copy_ = 0;
    std::optional<LiveInput> input_;
};

}  // namespace screenhost::screens
