#pragma once

#include <algorithm>

#include "guest/wire/window_list.hpp"

// These messages describe the accessibility tree in the same terms for every system. Roles have AT-SPI's
// names.
namespace screenhost::wire {

enum class Trait : std::uint8_t {
    // The API shows the traits of this first group as states.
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
    /// The guest knows the element by this handle for as long as the element exists.
    std::string handle;
    /// The parent is the index of an earlier node, or -1 for a root.
    std::int32_t parent = -1;
    std::string role;
    std::string name;
    std::string description;
    /// The guest never reads the value of a password field.
    std::optional<std::string> value;
    std::uint32_t traits = 0;
    std::vector<std::string> actions;
    std::optional<Rect> box;
    /// These two count what the tree leaves out: the items of the node's closed menu, and the children of a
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

/// A Term is text to look for in any letter case. The host sends both cases of each letter, so that the guest
/// needs no locale.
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
    /// This is false if the guest could not tell the window from the application's other windows, and so read
    /// them all.
    bool window_scoped = true;
    /// Each node comes before its children.
    std::vector<Node> nodes;
    Cut cut = Cut::None;
    /// The guest found this many more nodes than fit.
    std::uint32_t left = 0;
};

/// Fails with Unsupported if the window's application offers no tree.
struct ReadTree {
    static constexpr Tag tag = 140;
    using Reply = Tree;
    Window window;
    /// If there are terms, a node must contain at least one of them.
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

/// The guest starts no action later than this after the request, so that no action lands after a person has
/// taken control.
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
