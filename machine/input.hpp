#pragma once

#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "common/budget.hpp"
#include "common/names.hpp"
#include "display/frame.hpp"
#include "qmp/chord.hpp"

namespace screenhost::machine {

enum class Button { Left, Right, Middle, Back, Forward };

constexpr auto names_of(Button /*tag*/) {
    return make_names("left", "right", "middle", "back", "forward");
}

/// The events that a person sends from the live view.
namespace live {

/// A key press or release, identified by its meaning on the person's keyboard: `@`, not Shift and 2.
struct Key {
    qmp::Keysym key = 0;
    bool down = false;
};

struct Pointer {
    Point at;
    Size desktop;
    std::set<Button> buttons;
    /// How many notches the wheel turns. Positive is right and down.
    Point wheel;
};

/// Releases every key and button.
struct LetGo {};

/// Pastes from the guest's own clipboard, by pressing the focused window's paste shortcut.
struct PasteCopy {
    bool plain = false;
};

using Event = std::variant<Key, Pointer, LetGo, PasteCopy>;

}  // namespace live

/// Whether the focused application is ready for input.
enum class Readiness {
    Ready,
    /// The application has not handled earlier input, or is still loading.
    Behind,
    /// A browser is loading a page and would drop input. Reported once per page; after that it is Behind.
    Loading,
};

/// A guest's keyboard and mouse. One caller at a time may send input.
///
/// Points are in desktop pixels. A call returns once the desktop has received its events. A call that fails
/// or times out releases the keys and buttons that it pressed, and no others. It then throws
/// SCREEN_UNAVAILABLE if nothing had been sent, and OUTCOME_UNKNOWN otherwise.
class Input {
public:
    virtual ~Input() = default;

    virtual void move(Point to, const Budget& budget) = 0;
    /// Without a point, the click lands where the pointer is.
    virtual void click(std::optional<Point> at, Button button, int count, const qmp::Chord& modifiers,
                       const Budget& budget) = 0;
    virtual void drag(const std::vector<Point>& path, Button button, const qmp::Chord& modifiers,
                      const Budget& budget) = 0;
    /// `dx` and `dy` count wheel notches. Positive is right and down.
    virtual void scroll(std::optional<Point> at, int dx, int dy, const qmp::Chord& modifiers,
                        const Budget& budget) = 0;
    virtual void set_button(Button button, bool down, const Budget& budget) = 0;

    /// Presses and releases the keys in one step, so that the guest cannot auto-repeat them.
    virtual void tap(const qmp::Chord& chord, const Budget& budget) = 0;
    virtual void set_keys(const qmp::Chord& chord, bool down, const Budget& budget) = 0;
    /// Types any text exactly, whatever the layout and lock keys. `typed` gets the number of characters that
    /// the desktop has received, even if the call throws.
    virtual void type(std::u32string_view text, Millis delay, std::size_t& typed, const Budget& budget) = 0;
    /// Puts the text on the clipboard and presses the focused window's paste keys. Throws OUTCOME_UNKNOWN
    /// unless the application then fetches the text.
    virtual void paste(const std::string& text, const Budget& budget) = 0;

    /// Waits until the focused application has handled all input so far, and returns false on a timeout.
    /// Returns at once if the answer is already known, or cannot be found out. Any thread may call.
    virtual bool await_handled(const Budget& budget) = 0;
    /// If a browser has the focus, waits until its page would not drop input. Other applications are Ready.
    virtual Readiness await_readiness(const Budget& budget) = 0;

    /// Sends one event from a person in the live view, and returns when the next may follow, usually within a
    /// few hundredths of a second. It needs the guest's helper only for a character that the guest's layout
    /// lacks, and waits for the application only on a paste.
    virtual void relay(const live::Event& event, const Budget& budget) = 0;

    /// Releases every key and button, including any that an earlier server process left down.
    virtual void release_all(const Budget& budget) = 0;

    /// Blocks only if the guest's helper is unavailable and a frame must be captured. Any thread may call.
    virtual Size desktop_size(const Budget& budget) = 0;
    /// Returns the pointer's position, even if a guest program has just moved it. Any thread may call.
    virtual Point locate(const Budget& /*budget*/) { return pointer().at; }
    /// Returns the pointer's last known place and shape, without waiting on the guest. Any thread may call.
    virtual display::Pointer pointer() = 0;
};

struct ClipboardText {
    std::string text;
    bool truncated = false;
};

constexpr std::size_t max_clipboard_characters = 100'000;

class Clipboard {
public:
    virtual ~Clipboard() = default;
    virtual ClipboardText read(const Budget& budget) = 0;
    /// An empty text clears the clipboard.
    virtual void write(const std::string& text, const Budget& budget) = 0;

    /// Returns the serial number (from 1) of the copy on the clipboard, or zero if no guest application put
    /// it there. Each copy notifies the listeners of Machine::watch(). Does not block. Thread-safe.
    virtual std::uint64_t latest_copy() = 0;
    /// Sets the point in time that clear_since_mark() refers to. Does not block.
    virtual void mark() = 0;
    /// Empties the clipboard and the primary selection, except for text that write() put there before mark().
    virtual void clear_since_mark(const Budget& budget) = 0;
};

}  // namespace screenhost::machine
