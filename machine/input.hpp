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

/// What a person does in the live view, as it happens.
namespace live {

/// By what it means on the person's own keyboard: `@`, not Shift and 2.
struct Key {
    qmp::Keysym key = 0;
    bool down = false;
};

struct Pointer {
    Point at;
    Size desktop;
    std::set<Button> buttons;
    /// Wheel notches; positive is right and down.
    Point wheel;
};

/// Lets go of every key and button.
struct LetGo {};

/// Pastes what is on the guest's own clipboard, with the focused window's keys for that.
struct PasteCopy {
    bool plain = false;
};

using Event = std::variant<Key, Pointer, LetGo, PasteCopy>;

}  // namespace live

/// Whether the application in front is ready for input.
enum class Readiness {
    Ready,
    /// It has not handled earlier input, or is still loading.
    Behind,
    /// It is a browser that is loading a page, and would drop input. Said once for each page; then it is
    /// Behind.
    Loading,
};

/// A guest's keyboard and mouse. One caller at a time sends input; pointer() is for any thread.
///
/// Points are desktop pixels. A call returns once the desktop has its events. When it fails or its
/// budget ends, it sends nothing more except the releases of what it pressed itself, and throws
/// SCREEN_UNAVAILABLE if nothing had been sent, else OUTCOME_UNKNOWN.
class Input {
public:
    virtual ~Input() = default;

    virtual void move(Point to, const Budget& budget) = 0;
    /// With no point: where the pointer is.
    virtual void click(std::optional<Point> at, Button button, int count, const qmp::Chord& modifiers,
                       const Budget& budget) = 0;
    virtual void drag(const std::vector<Point>& path, Button button, const qmp::Chord& modifiers,
                      const Budget& budget) = 0;
    /// Wheel notches; positive is right and down.
    virtual void scroll(std::optional<Point> at, int dx, int dy, const qmp::Chord& modifiers,
                        const Budget& budget) = 0;
    virtual void set_button(Button button, bool down, const Budget& budget) = 0;

    /// Down and up, with no chance for the guest to repeat the key.
    virtual void tap(const qmp::Chord& chord, const Budget& budget) = 0;
    virtual void set_keys(const qmp::Chord& chord, bool down, const Budget& budget) = 0;
    /// Any text, exactly, whatever the layout and lock keys. `typed` counts the characters that the
    /// desktop has received, also when this throws.
    virtual void type(std::u32string_view text, Millis delay, std::size_t& typed, const Budget& budget) = 0;
    /// Puts the text on the clipboard and presses the focused window's paste keys. Throws OUTCOME_UNKNOWN
    /// unless the application then fetches the text.
    virtual void paste(const std::string& text, const Budget& budget) = 0;

    /// Waits until the application in front has handled all input so far. False if it has not in time. It
    /// returns at once if that is known already, or cannot be found out. For any thread.
    virtual bool await_handled(const Budget& budget) = 0;
    /// Waits until the application in front would not drop input. Only a browser is waited for.
    virtual Readiness await_readiness(const Budget& budget) = 0;

    /// Passes a person's event on at once, and returns when the next may follow, within a few hundredths
    /// of a second. Only a character that the guest's layout lacks needs the helper, and only a paste
    /// waits for the application.
    virtual void relay(const live::Event& event, const Budget& budget) = 0;

    /// Lets go of every key and button, including any that an earlier server process left down.
    virtual void release_all(const Budget& budget) = 0;

    /// The desktop's size now. For any thread; it waits only while the guest has no helper.
    virtual Size desktop_size(const Budget& budget) = 0;
    /// Where the pointer is now, even if a guest program has just moved it. For any thread.
    virtual Point locate(const Budget& /*budget*/) { return pointer().at; }
    /// The last known place and picture. It does not wait on the guest.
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
    /// Empty text clears it.
    virtual void write(const std::string& text, const Budget& budget) = 0;

    /// Applications' copies are numbered from 1. Zero if the clipboard holds none that was reported. A change
    /// wakes Machine::watch()'s mirror. It does not block, and is for any thread.
    virtual std::uint64_t latest_copy() = 0;
    /// Does not block.
    virtual void mark() = 0;
    /// Empties the clipboard and the primary selection, but for text that write() put there before mark().
    virtual void clear_since_mark(const Budget& budget) = 0;
};

}  // namespace screenhost::machine
