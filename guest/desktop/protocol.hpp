#pragma once

#include <chrono>

#include "common/geometry.hpp"
#include "guest/wire/frame.hpp"

// The messages on the port org.screenhost.desktop.0. The host sends input through QEMU's devices;
// the desktop process says what arrived, and which keys to press.
namespace screenhost::wire::desktop {

/// A key by its place, as Linux numbers it. Zero is none.
using Key = std::uint16_t;
/// A key by its meaning, as X numbers it.
using Keysym = std::uint32_t;

struct Arrival {
    /// Buttons have no number, since a guest may swap them.
    enum class Kind : std::uint8_t { KeyDown, KeyUp, ButtonDown, ButtonUp, Motion, Notch };

    Kind kind = Kind::Motion;
    Key key = 0;
    bool operator==(const Arrival&) const = default;
};

/// Event: what the desktop has received from its devices, in order.
struct Arrivals {
    static constexpr Tag tag = 101;
    std::vector<Arrival> events;
};

constexpr std::chrono::milliseconds heartbeat{500};

/// Event: sent at each change and each heartbeat.
struct Status {
    static constexpr Tag tag = 102;
    Size size;
    /// Left out if the pointer moved while it was read.
    std::optional<Point> pointer;
    /// Whether the desktop has the keyboard and tablet. A text console takes them away.
    bool listening = false;
};

constexpr int max_cursor_side = 256;

/// Event: the pointer's picture, as premultiplied 0xAARRGGBB pixels.
struct Cursor {
    static constexpr Tag tag = 103;
    Size size;
    Point hotspot;
    std::vector<std::uint32_t> argb;
};

/// A key, and the modifier keys to hold round it.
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

/// Event: the layout, for the host to go on with should this process hang or die.
struct LayoutNews {
    static constexpr Tag tag = 104;
    std::vector<Binding> bindings;
    bool caps_lock = false;
};

struct Wanted {
    Keysym keysym = 0;
    /// What it types; zero if nothing.
    std::uint32_t character = 0;
};

enum class Purpose : std::uint8_t {
    /// Lock keys are lifted until RestoreKeys.
    Text,
    Keys,
    /// Keys with Ctrl, Alt or Super, which applications also match in the layout's other groups.
    Shortcut,
};

struct KeyPlan {
    /// For as many of the wanted keys as fit at once. None while an application may still need the
    /// keys that were borrowed before: AwaitApplication frees them. In a text, a stroke with no key stands
    /// for a character that TypeText has to type.
    std::vector<Stroke> strokes;
    /// Whether the keyboard needs a RestoreKeys.
    bool changed = false;
};

/// Finds keys on the layout, and borrows spare ones for what it lacks.
struct PlanKeys {
    static constexpr Tag tag = 110;
    using Reply = KeyPlan;
    Purpose purpose = Purpose::Text;
    std::vector<Wanted> wanted;
};

/// Undoes PlanKeys, once the application has read its keys.
struct RestoreKeys {
    static constexpr Tag tag = 111;
    using Reply = Done;
};

/// Answered once an application has read all the input that has arrived.
struct AwaitApplication {
    enum class Which : std::uint8_t { Focused, UnderPointer };

    static constexpr Tag tag = 112;
    using Reply = Done;
    Which which = Which::Focused;
};

/// Whether the focused application has read all the input that has arrived, by the end of the budget. True at
/// once for one that cannot be asked. Unlike AwaitApplication, it leaves other waits and borrowed keys alone.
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

/// For Windows, which has no keys to borrow. The text is UTF-8.
struct TypeText {
    static constexpr Tag tag = 116;
    using Reply = Done;
    std::string text;
};

/// One notch. X11 reports its arrival as it does a device's; Windows does not.
struct TurnSideWheel {
    static constexpr Tag tag = 117;
    using Reply = Done;
    bool right = false;
};

/// Enough for one character more than the clipboard's limit.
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

/// Event: the clipboard has changed. It has no text, which the host reads only if someone may see it.
struct ClipboardNews {
    static constexpr Tag tag = 127;
    /// An application has copied something. Otherwise the clipboard is empty, or has the host's text.
    bool copied = false;
};

/// Answered when the focused application next fetches the text of the last WriteClipboard. A fetch from
/// before this request, as by a clipboard manager, is no paste.
struct AwaitPaste {
    static constexpr Tag tag = 122;
    using Reply = Done;
};

/// How often the focused application has fetched the text since the last AwaitPaste. Only X11 can tell.
struct CountFetches {
    static constexpr Tag tag = 128;
    using Reply = std::uint32_t;
};

/// What kind of application has the focus, as far as input depends on it.
struct ClassifyFocus {
    enum class Kind : std::uint8_t { Other, Terminal, Chromium };

    static constexpr Tag tag = 123;
    using Reply = Kind;
};

/// Event: another window has the focus.
struct FocusNews {
    static constexpr Tag tag = 109;
    std::uint32_t window = 0;
    ClassifyFocus::Kind kind = ClassifyFocus::Kind::Other;
    bool operator==(const FocusNews&) const = default;
};

}  // namespace screenhost::wire::desktop
