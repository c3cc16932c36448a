#include "api/routes/tree.hpp"

#include <charconv>

#include <fmt/format.h>

#include "common/text.hpp"

namespace screenhost::api {
namespace {

using wire::Trait;

Json& set_box(Json& json, const std::optional<Rect>& box) {
    const auto side = [&](int value) { return box ? Json(value) : Json(); };
    const Rect at = box.value_or(Rect());
    return json.set("x", side(at.x0))
        .set("y", side(at.y0))
        .set("width", side(at.width()))
        .set("height", side(at.height()));
}

std::vector<std::string_view> states_of(const wire::Node& node) {
    std::vector<std::string_view> states;
    for (std::size_t i = 0; i < names_of(Trait{}).size(); ++i) {
        if (node.is(static_cast<Trait>(i))) {
            states.push_back(name_of(static_cast<Trait>(i)));
        }
    }
    return states;
}

Json element_json(const screens::Element& element, bool with_window) {
    const wire::Node& node = element.node;
    Json json = Json::object({{"id", element.id ? Json(fmt::format("e{}", *element.id)) : Json()},
                              {"role", node.role},
                              {"name", node.name},
                              {"value", node.value},
                              {"states", Json::array_of(states_of(node), std::identity())},
                              {"depth", element.depth},
                              {"parent", node.parent < 0 ? Json() : Json(node.parent)},
                              {"web", node.is(Trait::Web)}});
    const auto set_if = [&](bool present, const char* name, const Json& value) {
        if (present) {
            json.set(name, value);
        }
    };
    set_if(!node.description.empty(), "description", node.description);
    set_if(!node.actions.empty(), "actions", Json::array_of(node.actions, std::identity()));
    set_if(node.is(Trait::Offscreen), "offscreen", true);
    set_if(node.closed_items > 0, "closed_items", node.closed_items);
    set_if(node.unlisted_children > 0, "unlisted_children", node.unlisted_children);
    set_if(with_window, "window", screens::window_name(element.window));
    return set_box(json, node.box);
}

/// Formats an element as one line. Text from the guest is quoted, so that it cannot fake another line.
std::string element_row(const screens::Element& element) {
    const wire::Node& node = element.node;
    const auto plain = [](std::string text) {
        std::erase_if(text, [](unsigned char byte) { return byte < ' '; });
        return text;
    };
    std::string row(2 * static_cast<std::size_t>(element.depth), ' ');
    row += (element.id ? fmt::format("[e{}] ", *element.id) : "") + plain(node.role) + " " +
           Json(node.name).dump();
    row += node.value ? " = " + Json(*node.value).dump() : "";
    if (element.id && node.box && !node.is(Trait::Offscreen)) {
        row +=
            fmt::format(" @{},{} {}x{}", node.box->x0, node.box->y0, node.box->width(), node.box->height());
    }
    const std::vector<std::string_view> states = states_of(node);
    std::vector<std::string> notes(states.begin(), states.end());
    const auto note_if = [&](bool holds, const std::string& note) {
        notes.insert(notes.end(), holds ? 1 : 0, note);
    };
    note_if(node.is(Trait::Offscreen), "offscreen");
    note_if(node.closed_items > 0, fmt::format("{} closed items", node.closed_items));
    note_if(node.unlisted_children > 0, fmt::format("{} more items", node.unlisted_children));
    note_if(node.name.empty() && !node.description.empty(), Json(node.description).dump());
    note_if(!node.actions.empty(), plain(fmt::format("actions: {}", fmt::join(node.actions, ", "))));
    return row + (notes.empty() ? "\n" : fmt::format(" ({})\n", fmt::join(notes, ", ")));
}

std::string outline_text(const screens::Outline& outline, bool several) {
    std::string text;
    std::optional<std::uint32_t> window;
    for (const screens::Element& element : outline.elements) {
        if (several && std::exchange(window, element.window) != element.window) {
            text += "window " + screens::window_name(element.window) + "\n";
        }
        text += element_row(element);
    }
    return text;
}

}  // namespace

std::optional<int> read_numbered(const Field& field, char letter) {
    const std::optional<std::string> text = field.text();
    if (!text) {
        return std::nullopt;
    }
    const std::int64_t number =
        lower_case(*text).starts_with(letter) ? parse_int(text->substr(1)).value_or(-1) : -1;
    if (number < 0 || number > screens::ElementIds::max_id) {
        throw field.error(Problem::Malformed, fmt::format("must be an id such as \"{}12\"", letter));
    }
    return static_cast<int>(number);
}

std::optional<std::uint32_t> read_window(const Field& field) {
    if (!field) {
        return std::nullopt;
    }
    const std::string text = lower_case(field.text().value());
    const char* end = text.data() + text.size();
    std::uint32_t id = 0;
    if (!text.starts_with("win_") ||
        std::from_chars(text.data() + 4, end, id, 16) != std::from_chars_result{end, {}}) {
        throw field.error(Problem::Malformed, "must be a window's id, such as \"win_3a00007\"");
    }
    return id;
}

screens::TreeOptions read_tree_options(const Field& fields) {
    screens::TreeOptions options;
    options.query = fields["query"].text().value_or("");
    options.max_elements = fields["max_elements"].integer().value_or(options.max_elements);
    options.budget = fields["budget_ms"].millis();
    return options;
}

Json window_json(const wire::Window& window) {
    Json json = Json::object({{"id", screens::window_name(window.id)},
                              {"title", window.title},
                              {"app", window.app},
                              {"active", window.active},
                              {"state", name_of(window.state)}});
    return set_box(json, window.box);
}

Json mark_json(const screens::Element& element) {
    Json json = Json::object({{"id", fmt::format("e{}", element.id.value())},
                              {"role", element.node.role},
                              {"name", clip(element.node.name, 200)}});
    return set_box(json, element.node.box);
}

Json outline_json(const screens::Outline& outline, TreeFormat format) {
    const std::vector<screens::Element>& elements = outline.elements;
    const bool several = !outline.window && outline.app.empty();
    Json json = Json::object(
        {{"screenshot_id", outline.screenshot_id},
         {"space", Json::array({outline.space.width, outline.space.height})},
         {"window", outline.window ? window_json(*outline.window) : Json()},
         {"windows", Json::array_of(outline.windows, window_json)},
         {"app", outline.app},
         {"window_scoped", outline.window_scoped},
         {"elements", format == TreeFormat::Text ? Json::array()
                                                 : Json::array_of(elements,
                                                                  [&](const screens::Element& each) {
                                                                      return element_json(each, several);
                                                                  })},
         {"complete", outline.cut == wire::Cut::None},
         {"truncated", outline.cut == wire::Cut::None ? Json()
                                                      : Json::object({{"reason", name_of(outline.cut)},
                                                                      {"listed", elements.size()},
                                                                      {"left", outline.left}})},
         {"read_ms", outline.time.count()}});
    return format == TreeFormat::Elements ? json : json.set("text", outline_text(outline, several));
}

}  // namespace screenhost::api
