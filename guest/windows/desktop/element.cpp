#include "guest/windows/desktop/element.hpp"

#include <array>
#include <span>

#include "guest/desktop/outline.hpp"

namespace screenhost::guest::uia {
namespace {

using wire::Trait;

/// The role name for each UI Automation control type, in order from `first_control_type`.
constexpr auto roles = std::to_array<std::string_view>(
    {"push button",    "calendar",     "check box",  "combo box", "entry",       "link",
     "image",          "list item",    "list",       "menu",      "menu bar",    "menu item",
     "progress bar",   "radio button", "scroll bar", "slider",    "spin button", "status bar",
     "page tab list",  "page tab",     "label",      "tool bar",  "tool tip",    "tree",
     "tree item",      "panel",        "grouping",   "filler",    "table",       "table cell",
     "document frame", "push button",  "frame",      "panel",     "header",      "column header",
     "table",          "title bar",    "separator"});

/// Holds one cached property of an element. A property that is absent, or of another type, reads as empty.
class Cached {
public:
    Cached(const Object& element, Property property) {
        cached_property(element, static_cast<int>(property), &value_);
    }
    Cached(const Cached&) = delete;
    ~Cached() { ::VariantClear(&value_); }

    bool flag() const { return value_.vt == VT_BOOL && value_.boolVal != VARIANT_FALSE; }
    int number() const { return value_.vt == VT_I4 ? value_.lVal : -1; }
    double real() const { return value_.vt == VT_R8 ? value_.dblVal : 0; }
    std::string text(std::size_t length = wire::max_name_length) const {
        return value_.vt == VT_BSTR
                   ? start_of(narrow({value_.bstrVal, ::SysStringLen(value_.bstrVal)}), length)
                   : "";
    }
    template <typename Item>
    std::span<const Item> items(VARTYPE type) const {
        return value_.vt == (VT_ARRAY | type) && value_.parray != nullptr
                   ? std::span(static_cast<const Item*>(value_.parray->pvData),
                               value_.parray->rgsabound[0].cElements)
                   : std::span<const Item>();
    }

private:
    VARIANT value_{};
};

std::string visible_text(const Object& element) {
    Object ranges;
    visible_ranges(pattern_of(element, long_text), ranges.GetAddressOf());
    std::wstring text;
    for (const Object& range : items_of(ranges)) {
        BSTR part = nullptr;
        get_text(range, 100'000, &part);
        // Remove the spaces with which the terminal pads each line.
        for (const wchar_t letter : std::wstring_view(part, ::SysStringLen(part))) {
            if (letter == L'\r' || letter == L'\n') {
                text.erase(text.find_last_not_of(L' ') + 1);
            }
            text.append(letter == L'\r' ? 0 : 1, letter);
        }
        ::SysFreeString(part);
    }
    return narrow(text);
}

void add_value(const Object& element, wire::Node& node) {
    using enum Property;
    const bool read_only = Cached(element, IsReadOnly).flag();
    if (Cached(element, IsPassword).flag()) {
        node.role = "password text";
        node.set(Trait::Editable);
    } else if (Cached(element, ClassName).text() == "TermControl" || node.name == "Text Area") {
        node.role = "terminal";
        node.value = terminal_text(visible_text(element));
    } else if (Cached(element, HasRange).flag()) {
        node.value = number_text(Cached(element, RangeValue).real());
        node.set(Trait::Numeric);
    } else if (Cached(element, HasValue).flag() &&
               (node.role == "entry" || node.role == "combo box" || !read_only)) {
        node.value = Cached(element, Value).text(wire::max_value_length);
        node.set(read_only ? Trait::ReadOnly : Trait::Editable);
        node.set(Trait::MultiLine, node.role == "document frame");
    }
}

}  // namespace

void add_properties(const Object& cache_request) {
    using enum Property;
    for (const Property property :
         {RuntimeId,   Box,        ControlType, Name,       HasFocus,   IsEnabled,  ClassName,
          HelpText,    IsPassword, IsOffscreen, Framework,  IsRequired, Expands,    Invokes,
          HasRange,    Selects,    Toggles,     HasValue,   Value,      IsReadOnly, RangeValue,
          ExpandState, IsModal,    IsSelected,  ToggleState}) {
        add_property(cache_request, static_cast<int>(property));
    }
}

wire::Node describe(const Object& element, const wire::Node* parent) {
    using enum Property;
    const auto type = static_cast<std::size_t>(Cached(element, ControlType).number() - first_control_type);
    wire::Node node{.role = std::string(type < roles.size() ? roles.at(type) : "panel"),
                    .name = Cached(element, Name).text(),
                    .description = Cached(element, HelpText).text()};
    const Cached id(element, RuntimeId);
    for (const int part : id.items<int>(VT_I4)) {
        node.handle += std::to_string(part) + ".";
    }
    const Cached box(element, Box);
    if (const std::span<const double> at = box.items<double>(VT_R8);
        at.size() == 4 && at[2] > 0 && at[3] > 0) {
        node.box = Rect{static_cast<int>(at[0]), static_cast<int>(at[1]), static_cast<int>(at[0] + at[2]),
                        static_cast<int>(at[1] + at[3])};
    }
    add_value(element, node);
    for (const auto& [property, trait] : {std::pair(HasFocus, Trait::Focused),
                                          {IsOffscreen, Trait::Offscreen},
                                          {IsRequired, Trait::Required},
                                          {IsModal, Trait::Modal}}) {
        node.set(trait, Cached(element, property).flag());
    }
    for (const auto& [property, action] :
         {std::pair(Invokes, "click"), {Toggles, "toggle"}, {Selects, "select"}, {Expands, "expand"}}) {
        if (Cached(element, property).flag()) {
            node.actions.emplace_back(action);
        }
    }
    if (Cached(element, Toggles).flag()) {
        node.set(Trait::Checked, Cached(element, ToggleState).number() == 1);
        node.set(Trait::Mixed, Cached(element, ToggleState).number() == 2);
    }
    if (Cached(element, Expands).flag()) {
        const int state = Cached(element, ExpandState).number();
        node.set(Trait::Collapsed, state == 0);
        node.set(Trait::Expanded, state == 1 || state == 2);
    }
    node.set(node.role == "radio button" ? Trait::Checked : Trait::Selected,
             Cached(element, IsSelected).flag());
    node.set(Trait::Disabled, !Cached(element, IsEnabled).flag());
    node.set(Trait::Actionable, !node.actions.empty() || node.is(Trait::Editable) || node.role == "slider" ||
                                    node.role == "terminal");
    if (node.role == "document frame" && Cached(element, Framework).text() == "Chrome") {
        node.role = "document web";
    }
    if (parent != nullptr) {
        node.set(Trait::Web, parent->is(Trait::Web) || parent->role == "document web");
        node.set(Trait::Closed,
                 parent->is(Trait::Closed) || (parent->is(Trait::Collapsed) && node.is(Trait::Offscreen)));
    }
    return node;
}

Object pattern_of(const Object& element, const Pattern& pattern) {
    Object found;
    current_pattern_as(element, pattern.id, &pattern.interface_id, found.GetAddressOf());
    return found;
}

std::vector<Object> items_of(const Object& array) {
    int length = 0;
    get_length(array, &length);
    std::vector<Object> items(length);
    for (int i = 0; i < length; ++i) {
        get_item(array, i, items[i].GetAddressOf());
    }
    return items;
}

}  // namespace screenhost::guest::uia
