#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

// AT-SPI defines the numbers and names in this file.
namespace screenhost::guest::atspi {

constexpr const char* interface_prefix = "org.a11y.atspi.";
constexpr const char* root_path = "/org/a11y/atspi/accessible/root";
constexpr std::uint32_t screen_coordinates = 0;
constexpr std::uint32_t scroll_anywhere = 6;
constexpr std::int32_t labelled_by = 2;

enum class State {
    Active = 1,
    Checked = 4,
    Defunct = 6,
    Editable = 7,
    Enabled = 8,
    Expandable = 9,
    Expanded = 10,
    Focusable = 11,
    Focused = 12,
    Modal = 16,
    MultiLine = 17,
    Pressed = 20,
    Selectable = 22,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
    Visible = 30,
    ManagesDescendants = 31,
    Indeterminate = 32,
    Required = 33,
    InvalidEntry = 36,
    ReadOnly = 43,
};

inline std::string_view role_name(std::uint32_t role) {
    // clang-format off
    static constexpr auto names = std::to_array<std::string_view>({
        "invalid", "accelerator label", "alert", "animation", "arrow", "calendar", "canvas", "check box",
        "check menu item", "color chooser", "column header", "combo box", "date editor", "desktop icon",
        "desktop frame", "dial", "dialog", "directory pane", "drawing area", "file chooser", "filler",
        "focus traversable", "font chooser", "frame", "glass pane", "html container", "icon", "image",
        "internal frame", "label", "layered pane", "list", "list item", "menu", "menu bar", "menu item",
        "option pane", "page tab", "page tab list", "panel", "password text", "popup menu", "progress bar",
        "push button", "radio button", "radio menu item", "root pane", "row header", "scroll bar",
        "scroll pane", "separator", "slider", "spin button", "split pane", "status bar", "table",
        "table cell", "table column header", "table row header", "tearoff menu item", "terminal", "text",
        "toggle button", "tool bar", "tool tip", "tree", "tree table", "unknown", "viewport", "window",
        "extended", "header", "footer", "paragraph", "ruler", "application", "autocomplete", "editbar",
        "embedded", "entry", "chart", "caption", "document frame", "heading", "page", "section",
        "redundant object", "form", "link", "input method window", "table row", "tree item",
        "document spreadsheet", "document presentation", "document text", "document web", "document email",
        "comment", "list box", "grouping", "image map", "notification", "info bar", "level bar", "title bar",
        "block quote", "audio", "video", "definition", "article", "landmark", "log", "marquee", "math",
        "rating", "timer", "static", "math fraction", "math root", "subscript", "superscript",
        "description list", "description term", "description value", "footnote", "content deletion",
        "content insertion", "mark", "suggestion", "push button menu", "switch"});
    // clang-format on
    return role < names.size() ? names.at(role) : "unknown";
}

inline bool is_one_of(std::string_view role, std::initializer_list<std::string_view> roles) {
    return std::find(roles.begin(), roles.end(), role) != roles.end();
}

}  // namespace screenhost::guest::atspi
