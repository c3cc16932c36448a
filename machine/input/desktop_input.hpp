#pragma once

#include "machine/input/application_watch.hpp"
#include "machine/input/live_keys.hpp"

namespace screenhost::machine {

/// Sends input through QEMU's devices, and waits for the helper program in the guest to acknowledge it.
class DesktopInput final : public Input {
public:
    /// Finds the desktop's size without the guest's help.
    using Measure = std::function<Size(const Budget&)>;

    DesktopInput(qmp::Monitor& monitor, DesktopLink& desktop, Clipboard& clipboard, DevToolsBrowser& browser,
                 Measure measure)
        : monitor_(monitor),
          desktop_(desktop),
          clipboard_(clipboard),
          application_(desktop, browser),
          measure_(std::move(measure)) {}

    // pointer.cpp defines these.
    void move(Point to, const Budget& budget) override;
    void click(std::optional<Point> at, Button button, int count, const qmp::Chord& modifiers,
               const Budget& budget) override;
    void drag(const std::vector<Point>& path, Button button, const qmp::Chord& modifiers,
              const Budget& budget) override;
    void scroll(std::optional<Point> at, int dx, int dy, const qmp::Chord& modifiers,
                const Budget& budget) override;
    void set_button(Button button, bool down, const Budget& budget) override;
    Size desktop_size(const Budget& budget) override;
    Point locate(const Budget& budget) override;
    display::Pointer pointer() override { return desktop_.pointer(); }

    // keyboard.cpp defines these.
    void tap(const qmp::Chord& chord, const Budget& budget) override;
    void set_keys(const qmp::Chord& chord, bool down, const Budget& budget) override;
    void type(std::u32string_view text, Millis delay, std::size_t& typed, const Budget& budget) override;
    void paste(const std::string& text, const Budget& budget) override;

    // live_input.cpp defines relay().
    void relay(const live::Event& event, const Budget& budget) override;

    bool await_handled(const Budget& budget) override { return application_.await_handled(budget); }
    Readiness await_readiness(const Budget& budget) override { return application_.await_readiness(budget); }
    void release_all(const Budget& budget) override;

private:
    struct Call {
        InputStream& stream;
        KeyPlanner& planner;
        /// If set, this receives the number of characters that were typed, however the call ends.
        std::size_t* typed = nullptr;
    };
    /// For each keysym that set_keys() holds down, the keys that were pressed to produce it.
    using Held = std::map<qmp::Keysym, std::vector<Key>>;

    /// Runs `steps`. On failure, releases what they pressed and throws the errors that Input documents.
    void run(const Budget& budget, const std::function<void(Call&)>& steps);
    void release_strays(InputStream& stream, const Budget& budget);

    /// Holds the modifiers down while `steps` sends pointer events.
    void with_modifiers(Call& call, const qmp::Chord& modifiers, const std::function<void()>& steps);
    void turn_wheel(Call& call, Wheel wheel, int notches, const Budget& budget);
    /// Moves the pointer to `at`. Without a point, the next click lands where the pointer is.
    void aim(Call& call, std::optional<Point> at, const Budget& budget);

    /// Returns the key presses that the strokes need, leaving out keys that are already down.
    std::vector<KeyMove> presses(std::span<const wire::desktop::Stroke> strokes) const;
    void tap(Call& call, std::span<const wire::desktop::Stroke> strokes);
    /// Runs `steps` with held keys released, so text is not read as shortcuts. Then presses modifiers again.
    void without_held_keys(Call& call, const std::function<void()>& steps);

    void relay(InputStream& stream, const live::Key& event, const Budget& budget);
    void relay(InputStream& stream, const live::Pointer& event, const Budget& budget);
    void relay(InputStream& stream, live::LetGo event, const Budget& budget);
    void relay(InputStream& stream, live::PasteCopy event, const Budget& budget);
    void keep_pace(InputStream& stream, Millis pace);

    qmp::Monitor& monitor_;
    DesktopLink& desktop_;
    Clipboard& clipboard_;
    ApplicationWatch application_;
    Measure measure_;
    Pressed pressed_;
    Held held_;
    LiveKeys live_keys_;
    /// True once the guest has failed to acknowledge a live-view event in time. Later waits are kept short.
    bool helper_is_silent_ = false;
    /// The link session in which `pressed_` was last synchronized with the guest. Zero means no session.
    std::optional<wire::Session> synced_session_;
    /// Keys that may be down in the guest although `pressed_` does not list them.
    std::vector<Key> strays_;
};

std::vector<KeyMove> releases_of(std::span<const KeyMove> presses);

}  // namespace screenhost::machine
