#include "guest/desktop/outline.hpp"

#include <array>
#include <charconv>

namespace screenhost::guest {
namespace {

using wire::Cut;
using wire::Node;
using wire::Trait;

constexpr std::size_t max_tree_bytes = wire::max_payload - 4096;
constexpr std::size_t bytes_beside_text = 64;
/// The bytes reserved in the reply for a node's action names. Outside web pages, these are read only after
/// the nodes have been chosen.
constexpr std::size_t bytes_for_actions = 48;

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}

class Chooser {
public:
    Chooser(std::vector<Node> nodes, const wire::ReadTree& request)
        : nodes_(std::move(nodes)), request_(request), telling_(nodes_.size()), chosen_(nodes_.size()) {
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            if (node.parent >= 0 && !telling_[node.parent]) {
                node.parent = nodes_[node.parent].parent;
            }
            telling_[i] = tells(node);
        }
    }

    wire::Tree choose() {
        for (const bool offscreen : {false, true}) {
            for (std::size_t i = 0; i < nodes_.size(); ++i) {
                if (telling_[i] && nodes_[i].is(Trait::Offscreen) == offscreen && is_wanted(nodes_[i])) {
                    tree_.left += take(static_cast<int>(i)) ? 0 : 1;
                }
            }
        }
        gather();
        return std::move(tree_);
    }

private:
    /// Returns whether the node is informative enough to list. A plain container is not, and neither is text
    /// that repeats the name of the button or link around it.
    bool tells(const Node& node) const {
        if (node.parent < 0 || node.is(Trait::Actionable) || node.value || node.unlisted_children > 0) {
            return true;
        }
        const Node& parent = nodes_[node.parent];
        return node.name.find_first_not_of(" \n") != std::string::npos && node.name != parent.name &&
               node.name != parent.value;
    }

    bool is_wanted(const Node& node) const {
        if (request_.region &&
            (!node.box || node.is(Trait::Offscreen) || node.box->within(*request_.region).empty())) {
            return false;
        }
        const auto has = [&](const wire::Term& term) {
            return contains(node.name, term) || contains(node.role, term) ||
                   contains(node.description, term) || (node.value && contains(*node.value, term));
        };
        return request_.terms.empty() ? !node.is(Trait::Closed)
                                      : std::any_of(request_.terms.begin(), request_.terms.end(), has);
    }

    bool take(int index) {
        if (index < 0 || chosen_[index]) {
            return true;
        }
        const Node& node = nodes_[index];
        if (tree_.cut != Cut::None || !take(node.parent)) {
            return false;
        }
        elements_ += node.is(Trait::Actionable) ? 1 : 0;
        bytes_ += bytes_beside_text +
                  (node.is(Trait::Actionable) && !node.is(Trait::Web) ? bytes_for_actions : 0) +
                  node.handle.size() + node.role.size() + node.name.size() + node.description.size() +
                  (node.value ? node.value->size() : 0);
        tree_.cut = elements_ > request_.max_elements ? Cut::ElementCap
                    : ++rows_ > wire::max_tree_rows   ? Cut::RowCap
                    : bytes_ > max_tree_bytes         ? Cut::SizeCap
                                                      : Cut::None;
        chosen_[index] = tree_.cut == Cut::None;
        return chosen_[index];
    }

    void gather() {
        // `places` maps each node to its index in the result, or else to the index of its nearest chosen
        // ancestor.
        std::vector<int> places(nodes_.size(), -1);
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            const bool parent_is_chosen = node.parent >= 0 && chosen_[node.parent];
            places[i] = node.parent = node.parent < 0 ? -1 : places[node.parent];
            if (chosen_[i]) {
                places[i] = static_cast<int>(tree_.nodes.size());
                tree_.nodes.push_back(std::move(node));
            } else if (parent_is_chosen && node.is(Trait::Closed) && node.is(Trait::Actionable)) {
                ++tree_.nodes[node.parent].closed_items;
            }
        }
    }

    std::vector<Node> nodes_;
    const wire::ReadTree& request_;
    std::vector<bool> telling_;
    std::vector<bool> chosen_;
    std::size_t elements_ = 0;
    std::size_t rows_ = 0;
    std::size_t bytes_ = 0;
    wire::Tree tree_;
};

}  // namespace

wire::Tree choose_nodes(std::vector<Node> nodes, const wire::ReadTree& request) {
    return Chooser(std::move(nodes), request).choose();
}

std::string start_of(std::string text, std::size_t length) {
    std::size_t seen = 0;
    text.erase(std::find_if(text.begin(), text.end(),
                            [&](char byte) { return starts_character(byte) && ++seen > length + 1; }),
               text.end());
    return text;
}

std::string terminal_text(std::string text) {
    text.erase(text.find_last_not_of("\r\n") + 1);
    std::size_t seen = 0;
    const auto first = std::find_if(text.rbegin(), text.rend(), [&](char byte) {
        return starts_character(byte) && ++seen == wire::max_terminal_length;
    });
    return first == text.rend() ? text : std::string(first.base() - 1, text.end());
}

std::string number_text(double number) {
    std::array<char, 32> digits{};
    // Print seven significant digits, since a web page's numbers have only the precision of a float.
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::general, 7)
                .ptr};
}

}  // namespace screenhost::guest
