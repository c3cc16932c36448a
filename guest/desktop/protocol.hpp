#pragma once

#include <chrono>

#include "common/geometry.hpp"
#include "guest/wire/frame.hpp"

// The messages between the host and the desktop process, which is the part of the helper that runs in the
// user's desktop session. They use the port org.screenhost.desktop.0. Input itself goes through QEMU's
// virtual devices. The desktop process tells the host which keys to press, and confirms which input arrived.
namespace screenhost::wire::desktop {

/// A physical keyboard key, as a Linux key code. Zero means no key.
using Key = std::uint16_t;
/// An X11 keysym: the symbol or function that a key produces.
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

/// The desktop process sends this event every `heartbeat`, and on X11 also when the size or devices change.
struct Status {
    static constexpr Tag tag = 102;
    Size size;
    /// The position is left out if the pointer moved while the position was being read.
    std::optional<Point> pointer;
    /// Whether the desktop is receiving keyboard and tablet input. False while a text console is active.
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
    /// The Unicode character that the keysym types, or zero if it types none.
    std::uint32_t character = 0;
};

enum class Purpose : std::uint8_t {
    /// The keys type text. The guest turns off lock keys such as Caps Lock until RestoreKeys.
    Text,
    Keys,
    /// The keys are pressed with Ctrl, Alt or Super. They may come from any of the keyboard's layouts (XKB
    /// groups), since applications match shortcuts in all of them.
    Shortcut,
};

struct KeyPlan {
    /// Strokes for the first wanted keys, as many as the spare keys allow at once. Empty if spare keys are
    /// needed but the application may not yet have read the previous plan's; send AwaitApplication and plan
    /// again. With Purpose::Text, a stroke whose key is zero is a character to send with TypeText.
    std::vector<Stroke> strokes;
    /// Whether the guest has remapped keys or turned off lock keys. If so, the host must send RestoreKeys.
    bool changed = false;
};

/// Asks which strokes type the wanted keys. Any that the layout lacks are temporarily mapped onto spare keys.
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

/// Replies whether the focused application has read all input so far, waiting up to `budget_ms`. Replies true
/// at once if the application cannot be asked. Unlike AwaitApplication, this does not cancel an earlier wait
/// or free the remapped spare keys for reuse.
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

/// Sent before scrolling, so that the application under the pointer does not ignore the wheel's first notch.
struct PrepareWheel {
    static constexpr Tag tag = 115;
    using Reply = Done;
    bool horizontal = false;
};

/// Types UTF-8 text directly. Used on Windows, where spare keys cannot be remapped to missing characters.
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

/// The API's clipboard limit of 100,000 characters plus one, at up to four bytes each. The extra character
/// lets the host detect a text that is too long.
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
    /// If set, the text of the last WriteClipboard is kept, unless an application has since replaced it.
    bool keep_written = false;
};

/// This event says that the clipboard has changed. It carries no text, since the host reads the text only
/// when someone is allowed to see it.
struct ClipboardNews {
    static constexpr Tag tag = 127;
    /// True if an application has copied something. False if the clipboard is empty or holds the host's text.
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

/// Asks what kind of application has the focus. Only kinds that need special input handling are told apart.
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
