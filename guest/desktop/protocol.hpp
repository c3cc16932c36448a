#pragma once

#include <chrono>

#include "common/geometry.hpp"
#include "guest/wire/frame.hpp"

// These messages travel on the port org.screenhost.desktop.0. The host sends input through QEMU's devices,
// and the desktop process reports which input arrived and which keys the host should press.
namespace screenhost::wire::desktop {

/// A Key names a key by its place, with Linux's number. Zero means no key.
using Key = std::uint16_t;
/// A Keysym names a key by its meaning, with X's number.
using Keysym = std::uint32_t;

struct Arrival {
    /// Button events do not say which button, since a guest may swap the buttons.
    enum class Kind : std::uint8_t { KeyDown, KeyUp, ButtonDown, ButtonUp, Motion, Notch };

    Kind kind = Kind::Motion;
    Key key = 0;
    bool operator==(const Arrival&) const = default;
};

/// This event lists the input that the desktop has received from its devices, in order.
struct Arrivals {
    static constexpr Tag tag = 101;
    std::vector<Arrival> events;
};

constexpr std::chrono::milliseconds heartbeat{500};

/// The desktop process sends this event at each change and each heartbeat.
struct Status {
    static constexpr Tag tag = 102;
    Size size;
    /// The position is left out if the pointer moved while the position was being read.
    std::optional<Point> pointer;
    /// The desktop has the keyboard and the tablet. A text console takes both away.
    bool listening = false;
};

constexpr int max_cursor_side = 256;

/// This event carries the pointer's picture, as premultiplied 0xAARRGGBB pixels.
struct Cursor {
    static constexpr Tag tag = 103;
    Size size;
    Point hotspot;
    std::vector<std::uint32_t> argb;
};

/// A Stroke is a key, and the modifier keys to hold while pressing it.
struct Stroke {
    Key key = 0;
    Key shift = 0;
    Key alt_gr = 0;
    bool operator==(const Stroke&) const = default;
};

struct Binding {
    Keysym keysym = 0;
    Stroke stroke;
};

/// This event carries the keyboard layout, so that the host can still type if the desktop process hangs or
/// dies.
struct LayoutNews {
    static constexpr Tag tag = 104;
    std::vector<Binding> bindings;
    bool caps_lock = false;
};

struct Wanted {
    Keysym keysym = 0;
    /// The keysym types this Unicode character. Zero means that it types nothing.
    std::uint32_t character = 0;
};

enum class Purpose : std::uint8_t {
    /// The helper turns lock keys off until RestoreKeys.
    Text,
    Keys,
    /// The keys go with Ctrl, Alt or Super. Applications match such keys in the layout's other groups too.
    Shortcut,
};

struct KeyPlan {
    /// The strokes cover as many of the wanted keys as fit at once. The list is empty while an application
    /// may still need the keys that were borrowed before; AwaitApplication frees those keys. In a text, a
    /// stroke with no key stands for a character that TypeText has to type.
    std::vector<Stroke> strokes;
    /// The helper has changed the keyboard, so the host must send RestoreKeys.
    bool changed = false;
};

/// Finds the wanted keys on the layout, and borrows spare keys for those that the layout lacks.
struct PlanKeys {
    static constexpr Tag tag = 110;
    using Reply = KeyPlan;
    Purpose purpose = Purpose::Text;
    std::vector<Wanted> wanted;
};

/// Undoes the changes of PlanKeys, once the application has read the planned keys.
struct RestoreKeys {
    static constexpr Tag tag = 111;
    using Reply = Done;
};

/// The reply comes once the application has read all the input that has arrived.
struct AwaitApplication {
    enum class Which : std::uint8_t { Focused, UnderPointer };

    static constexpr Tag tag = 112;
    using Reply = Done;
    Which which = Which::Focused;
};

/// Replies whether the focused application reads all the input that has arrived within the budget. The reply
/// is true at once if the application cannot be asked. Unlike AwaitApplication, this request leaves other
/// waits and borrowed keys alone.
struct ConfirmInput {
    static constexpr Tag tag = 118;
    using Reply = bool;
    std::uint32_t budget_ms = 0;
};

struct ListKeysDown {
    static constexpr Tag tag = 113;
    using Reply = std::vector<Key>;
};

struct LocatePointer {
    static constexpr Tag tag = 114;
    using Reply = Point;
};

/// Makes sure that the application under the pointer counts the first notch of a wheel.
struct PrepareWheel {
    static constexpr Tag tag = 115;
    using Reply = Done;
    bool horizontal = false;
};

/// Types UTF-8 text on Windows, which has no keys to borrow.
struct TypeText {
    static constexpr Tag tag = 116;
    using Reply = Done;
    std::string text;
};

/// Turns the horizontal wheel by one notch. X11 reports the notch as an Arrival, and Windows does not.
struct TurnSideWheel {
    static constexpr Tag tag = 117;
    using Reply = Done;
    bool right = false;
};

/// This is room for one character more than the clipboard's limit.
constexpr std::size_t max_clipboard_bytes = 400'004;

/// The reply is UTF-8, cut at `max_clipboard_bytes`.
struct ReadClipboard {
    static constexpr Tag tag = 120;
    using Reply = std::string;
};

struct WriteClipboard {
    static constexpr Tag tag = 121;
    using Reply = Done;
    std::string text;
};

/// Empties the clipboard, and on X11 the other selections and the cut buffer too.
struct ClearClipboard {
    static constexpr Tag tag = 126;
    using Reply = Done;
    /// The text of the last WriteClipboard stays, unless an application has replaced it.
    bool keep_written = false;
};

/// This event says that the clipboard has changed. It carries no text, since the host reads the text only
/// when someone is allowed to see it.
struct ClipboardNews {
    static constexpr Tag tag = 127;
    /// An application has copied something. Otherwise the clipboard is empty, or has the host's text.
    bool copied = false;
};

/// The reply comes when the focused application next fetches the text of the last WriteClipboard. A fetch
/// before this request, as by a clipboard manager, does not count as a paste.
struct AwaitPaste {
    static constexpr Tag tag = 122;
    using Reply = Done;
};

/// Counts how often the focused application has fetched the text since the last AwaitPaste. Only X11 can
/// answer.
struct CountFetches {
    static constexpr Tag tag = 128;
    using Reply = std::uint32_t;
};

/// Asks what kind of application has the focus. The kinds are only those that need different input.
struct ClassifyFocus {
    enum class Kind : std::uint8_t { Other, Terminal, Chromium };

    static constexpr Tag tag = 123;
    using Reply = Kind;
};

/// This event says that another window has the focus.
struct FocusNews {
    static constexpr Tag tag = 109;
    std::uint32_t window = 0;
    ClassifyFocus::Kind kind = ClassifyFocus::Kind::Other;
    bool operator==(const FocusNews&) const = default;
};

}  // namespace screenhost::wire::desktop
