#pragma once

#include <algorithm>

#include "guest/wire/window_list.hpp"

// These messages describe the accessibility tree in the same form on Linux and Windows. Roles use the names
// from AT-SPI, the Linux accessibility interface.
namespace screenhost::wire {

enum class Trait : std::uint8_t {
    // The traits from Disabled to Modal appear in the REST API as an element's states.
    Disabled,
    Focused,
    Checked,
    Selected,
    Pressed,
    Expanded,
    Collapsed,
    Mixed,
    Editable,
    ReadOnly,
    Required,
    Invalid,
    Modal,

    Actionable,
    /// The node is part of a web page.
    Web,
    /// The node is scrolled out of sight.
    Offscreen,
    /// The node is in a closed menu or list.
    Closed,
    MultiLine,
    /// The node's value is a number.
    Numeric,
};

struct Node {
    /// Identifies the element in later requests to the guest. Valid for as long as the element exists.
    std::string handle;
    /// The index of the parent, which comes earlier in the list of nodes, or -1 for a root.
    std::int32_t parent = -1;
    std::string role;
    std::string name;
    std::string description;
    /// The element's value, if any. Never read from a password field.
    std::optional<std::string> value;
    std::uint32_t traits = 0;
    std::vector<std::string> actions;
    std::optional<Rect> box;
    /// How many descendants were left out of the tree: items of this node's closed menu, and children of a
    /// list that is too long.
    std::uint32_t closed_items = 0;
    std::uint32_t unlisted_children = 0;

    bool is(Trait trait) const { return (traits >> static_cast<int>(trait) & 1) != 0; }
    void set(Trait trait, bool holds = true) { traits |= std::uint32_t{holds} << static_cast<int>(trait); }
};

// These three limits count characters, not bytes.
constexpr std::size_t max_name_length = 1000;
constexpr std::size_t max_value_length = 500;
constexpr std::size_t max_terminal_length = 2000;

/// One letter of a search Term, in both cases. The host supplies both so that the guest can match without
/// regard to case and needs no locale.
struct Letter {
    std::string lower;
    std::string upper;
};
using Term = std::vector<Letter>;

inline bool contains(std::string_view text, const Term& term) {
    for (std::size_t start = 0; start < text.size(); ++start) {
        std::string_view rest = text.substr(start);
        const auto take = [&](const std::string& form) {
            return rest.starts_with(form) && (rest.remove_prefix(form.size()), true);
        };
        if (std::all_of(term.begin(), term.end(),
                        [&](const Letter& letter) { return take(letter.lower) || take(letter.upper); })) {
            return true;
        }
    }
    return term.empty();
}

/// Says why a tree is incomplete. Only the host sets InputPending.
enum class Cut : std::uint8_t { None, Timeout, ElementCap, RowCap, AppUnresponsive, SizeCap, InputPending };

constexpr std::size_t max_tree_rows = 4000;

struct Tree {
    std::string app;
    /// Whether the tree covers only the requested window. False if the guest could not tell that window from
    /// the application's other windows, and so read them all.
    bool window_scoped = true;
    /// Each node comes before its children.
    std::vector<Node> nodes;
    Cut cut = Cut::None;
    /// How many matching nodes were left out because the tree had reached a size limit.
    std::uint32_t left = 0;
};

/// Reads a window's accessibility tree. Fails with Unsupported if the application offers none.
struct ReadTree {
    static constexpr Tag tag = 140;
    using Reply = Tree;
    Window window;
    /// Search terms. If any are given, only nodes that contain one are returned, with their ancestors.
    std::vector<Term> terms;
    std::optional<Rect> region;
    std::uint32_t max_elements = 0;
    std::uint32_t budget_ms = 0;
};

/// Reads the element as it is now, with all of its actions, followed by its descendants if the request asks
/// for them. The reply is empty if the element has gone.
struct InspectElement {
    static constexpr Tag tag = 141;
    using Reply = std::vector<Node>;
    std::string handle;
    bool descendants = false;
    std::uint32_t budget_ms = 0;
};

enum class Effect : std::uint8_t { Done, Impossible, Unanswered };

/// How soon after the request arrives the guest must start an action on an element. After that it refuses, so
/// that a delayed action cannot run once a person has taken control of the desktop.
constexpr std::uint32_t element_action_lead_ms = 800;

struct ActOnElement {
    enum class Verb : std::uint8_t {
        /// `text` is the name of an action.
        Invoke,
        SetText,
        SetNumber,
        Focus,
        /// `text` is the handle of an option.
        Choose,
        Toggle,
        Expand,
        Collapse,
        ScrollTo,
    };
    static constexpr Tag tag = 142;
    using Reply = Effect;
    std::string handle;
    Verb verb = Verb::Invoke;
    std::string text;
    /// These are the element's actions, as InspectElement listed them.
    std::vector<std::string> actions;
    std::uint32_t budget_ms = 0;
};

}  // namespace screenhost::wire
