#include "api/route.hpp"

#include <fmt/format.h>

#include "api/masking.hpp"

namespace screenhost::api {
namespace {

/// A paste or a clipboard can be twenty times as long, and history keeps rows for weeks.
constexpr std::size_t recorded_characters = 5000;

Json for_history(const Json& value, const screens::Mask& secrets) {
    if (value.is_string()) {
        return clip(screens::masked_if_whole(value.as_string(), secrets), recorded_characters);
    }
    if (value.is_array()) {
        return Json::array_of(value.items(), [&](const Json& item) { return for_history(item, secrets); });
    }
    if (!value.is_object()) {
        return value;
    }
    Json copy = Json::object();
    for (const auto& [name, member] : value.members()) {
        copy.set(screens::masked_if_whole(name, secrets), for_history(member, secrets));
    }
    return copy;
}

std::optional<RouteMatch> match_path(const Route& route, const std::vector<std::string>& segments) {
    const std::vector<std::string> pattern = split(std::string_view(route.path).substr(1), '/');
    if (pattern.size() != segments.size()) {
        return std::nullopt;
    }
    RouteMatch match{&route};
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i].starts_with('{')) {
            (pattern[i] == "{screen_id}" ? match.screen_id : match.item_id) = segments[i];
        } else if (pattern[i] != lower_case(segments[i])) {
            return std::nullopt;
        }
    }
    return match;
}

}  // namespace

void Call::accept() {
    query.finish();
    body.finish();
    record_parameters();
}

void Call::record_parameters() {
    Json given = body.json().size() > 0 ? body.json() : query.json();
    if (body.json().size() > 0 && query.json().size() > 0) {
        given = given.deep_copy().set("query", query.json());
    }
    const bool needs_mask = !screen_id.empty() && given.size() > 0;
    Json params = for_history(given, needs_mask ? service.secrets.of(screen_id) : screens::Mask());
    if (params.has("stdin")) {
        params.set("stdin", "[hidden]");
    }
    for (const auto& [name, value] : params["env"].members()) {
        params["env"].set(name, "[hidden]");
    }
    note.row.params = params.dump();
}

const Routes& all_routes() {
    static const Routes routes = [] {
        Routes all;
        add_account_routes(all);
        add_screen_routes(all);
        add_save_routes(all);
        add_screenshot_routes(all);
        add_action_routes(all);
        add_reading_routes(all);
        add_tool_routes(all);
        add_mcp_routes(all);
        add_secret_routes(all);
        add_command_routes(all);
        add_file_routes(all);
        add_people_routes(all);
        add_history_routes(all);
        add_key_routes(all);
        add_host_routes(all);
        add_operator_routes(all);
        std::ranges::for_each(all, mask_replies_of);
        return all;
    }();
    return routes;
}

RouteMatch match_route(const std::string& method, const std::vector<std::string>& segments) {
    // Where probes, Prometheus and MCP clients look unless they are told otherwise.
    static const std::map<std::string, std::string> usual = {
        {"healthz", "health"}, {"readyz", "ready"}, {"metrics", "metrics"}, {"mcp", "mcp"}};
    if (segments.size() == 1 && usual.contains(segments[0])) {
        return match_route(method, {"v1", usual.at(segments[0])});
    }
    for (const Route& route : all_routes()) {
        // Uptime monitors send HEAD.
        const bool probe = method == "HEAD" && route.method == "GET" &&
                           route.access.callers == screens::Callers::Anyone && route.payload == Payload::Json;
        if (const auto match = route.method == method || probe ? match_path(route, segments) : std::nullopt) {
            return *match;
        }
    }
    std::vector<std::string> methods;
    for (const Route& route : all_routes()) {
        if (match_path(route, segments)) {
            methods.push_back(route.method);
        }
    }
    const std::string path = clip(fmt::format("/{}", fmt::join(segments, "/")), 200);
    throw Error(Code::NotFound,
                methods.empty() ? fmt::format("There is no route {}. /v1/openapi.json lists them all.", path)
                                : fmt::format("{} takes {}, not {}.", path, fmt::join(methods, " or "),
                                              clip(method, 20)));
}

}  // namespace screenhost::api
