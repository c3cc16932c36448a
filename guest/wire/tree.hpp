#pragma once

#include <algorithm>

#include "guest/wire/window_list.hpp"

// The accessibility tree, in the same terms for every system. Roles have AT-SPI's names.
namespace screenhost::wire {

enum class Trait : std::uint8_t {
    // Callers see these as states.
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
    /// Part of a web page.
    Web,
    /// Scrolled out of sight.
    Offscreen,
    /// In a menu or list that is closed.
    Closed,
    MultiLine,
    /// Its value is a number.
    Numeric,
};

struct Node {
    /// The guest's own name for it, for as long as it exists.
    std::string handle;
    /// The index of an earlier node; -1 for a root.
    std::int32_t parent = -1;
    std::string role;
    std::string name;
    std::string description;
    /// Never a password's.
    std::optional<std::string> value;
    std::uint32_t traits = 0;
    std::vector<std::string> actions;
    std::optional<Rect> box;
    /// Items of its closed menu, and children of a list that is too long, which are left out.
    std::uint32_t closed_items = 0;
    std::uint32_t unlisted_children = 0;

    bool is(Trait trait) const { return (traits >> static_cast<int>(trait) & 1) != 0; }
    void set(Trait trait, bool holds = true) { traits |= std::uint32_t{holds} << static_cast<int>(trait); }
};

// In characters.
constexpr std::size_t max_name_length = 1000;
constexpr std::size_t max_value_length = 500;
constexpr std::size_t max_terminal_length = 2000;

/// Text to look for in any letter case. The host spells both out, so that a guest needs no locale.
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

/// Why a tree is not whole. Only the host gives InputPending.
enum class Cut : std::uint8_t { None, Timeout, ElementCap, RowCap, AppUnresponsive, SizeCap, InputPending };

constexpr std::size_t max_tree_rows = 4000;

struct Tree {
    std::string app;
    /// False if the window could not be told from its application's others, so that all of them were read.
    bool window_scoped = true;
    /// Each before its children.
    std::vector<Node> nodes;
    Cut cut = Cut::None;
    /// How many more are known.
    std::uint32_t left = 0;
};

/// Unsupported if the window's application offers no tree.
struct ReadTree {
    static constexpr Tag tag = 140;
    using Reply = Tree;
    Window window;
    /// A node must have one of these, if there are any.
    std::vector<Term> terms;
    std::optional<Rect> region;
    std::uint32_t max_elements = 0;
    std::uint32_t budget_ms = 0;
};

/// The element as it is now, with all of its actions, and then its descendants if they are wanted. Empty if
/// it has gone.
struct InspectElement {
    static constexpr Tag tag = 141;
    using Reply = std::vector<Node>;
    std::string handle;
    bool descendants = false;
    std::uint32_t budget_ms = 0;
};

enum class Effect : std::uint8_t { Done, Impossible, Unanswered };

/// Nothing reaches the application later than this after the request, so nothing lands after a take-over.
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
    /// The element's, from InspectElement.
    std::vector<std::string> actions;
    std::uint32_t budget_ms = 0;
};

}  // namespace screenhost::wire
