#include "api/route.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "common/embedded.hpp"

namespace screenhost {
std::span<const EmbeddedFile> openapi_files();
}

namespace screenhost::api {
namespace {

/// The limit for public routes, such as sign-in, and for routes that expect no body.
constexpr BodyLimit small_body{16 << 10, 100};
/// The default limit. It fits a list of 1,000 screen ids, or an egress allow-list.
constexpr BodyLimit medium_body{128 << 10, 2000};

/// Returns the node with each {"$ref": "#/components/SECTION/NAME"} replaced by the component it refers to.
Json resolved(Json node, const Json& components) {
    if (node.has("$ref")) {
        const std::vector<std::string> path = split(node["$ref"].as_string(), '/');
        return resolved(components[path.at(2)][path.at(3)], components);
    }
    if (node.is_array()) {
        return Json::array_of(node.items(), [&](const Json& item) { return resolved(item, components); });
    }
    for (const auto& [name, member] : node.members()) {
        node.set(name, resolved(member, components));
    }
    return node;
}

const Json& openapi() {
    static const Json file = [] {
        const Json parsed = Json::parse(openapi_text());
        return resolved(parsed, parsed["components"]);
    }();
    return file;
}

Json schema_without_fields() {
    return Json::object({{"type", "object"},
                         {"additionalProperties", false},
                         {"properties", Json::object()},
                         {"required", Json::array()}});
}

screens::Access read_access(const Field& entry, bool names_screen) {
    using namespace screens;
    Access access{.permission = entry["x-permission"].choice<Permission>()};
    if (entry["security"]) {
        access.callers = Callers::Anyone;
        return access;
    }
    access.callers = entry["x-people-only"] ? Callers::People : Callers::KeysAndPeople;
    access.target = entry["x-needs"].choice<Target>().value_or(names_screen ? Target::Screen : Target::None);
    if (entry.require("x-hold").is("allowed")) {
        access.in_hold = InHold::Allowed;
    } else if (access.permission == Permission::Read) {
        access.in_hold = InHold::RefusedForKeys;
    }
    return access;
}

void read_parameters(const Field& entry, Route& route) {
    route.query_schema = schema_without_fields();
    for (const Json& parameter : entry.json()["parameters"].items()) {
        if (parameter["name"] == "Idempotency-Key") {
            route.repeats = entry["x-repeats"].choice<Repeats>().value_or(Repeats::Replayed);
        } else if (parameter["in"] == "query") {
            route.query_schema["properties"].set(parameter["name"].as_string(), parameter["schema"]);
            if (parameter["required"] == true) {
                route.query_schema["required"].push(parameter["name"]);
            }
        }
    }
}

Route read_route(const std::string& method, const std::string& path, const Field& entry, Handler handler) {
    Route route{std::move(handler), boost::to_upper_copy(method), {"/v1" + path}};
    if (const std::optional<std::string> other = entry["x-also-at"].text()) {
        route.paths.push_back(*other);
    }
    route.access = read_access(entry, route.names_screen_in_path());
    const bool changes_screen = method != "get" && route.access.target != screens::Target::None;
    route.recorded =
        entry["x-history"].choice<Recorded>().value_or(changes_screen ? Recorded::Always : Recorded::Never);
    route.signs_in = static_cast<bool>(entry["x-signs-in"]);
    route.relays = static_cast<bool>(entry["x-relays"]);
    route.runs_on_any_host = static_cast<bool>(entry["x-any-host"]);
    read_parameters(entry, route);

    const Field body = entry["requestBody"];
    route.body_schema = body ? body.json()["content"]["application/json"]["schema"] : schema_without_fields();
    route.body_limit = body && route.access.callers != screens::Callers::Anyone ? medium_body : small_body;
    if (const Field limit = entry["x-body-limit"]) {
        route.body_limit.bytes = static_cast<std::size_t>(limit["kib"].integer().value()) << 10;
        route.body_limit.values = limit["values"].integer().value();
    }
    route.reply_schema =
        entry["responses"].json().members().front().second["content"]["application/json"]["schema"];
    return route;
}

std::vector<Route> read_routes() {
    std::map<std::string, Handler> handlers;
    for (const Handlers& of_file :
         {account_handlers(), action_handlers(), browser_handlers(), command_handlers(), file_handlers(),
          folder_handlers(), history_handlers(), key_handlers(), mcp_handlers(), model_handlers(),
          network_handlers(), operator_handlers(), people_handlers(), reading_handlers(), save_handlers(),
          screen_handlers(), screenshot_handlers(), secret_handlers(), turn_handlers()}) {
        for (const Handler& handler : of_file) {
            handlers[handler.operation] = handler;
        }
    }
    std::vector<Route> routes;
    for (const auto& [path, methods] : openapi()["paths"].members()) {
        for (const auto& [method, entry] : methods.members()) {
            if (method == "parameters") {
                continue;
            }
            const std::string operation = entry["operationId"].as_string();
            const auto handler = handlers.extract(operation);
            if (!handler) {
                throw Error(Code::Internal, "No file of api/routes/ has a handler for " + operation + ".");
            }
            routes.push_back(
                read_route(method, path, Field(entry, Notation::Json, operation), handler.mapped()));
        }
    }
    if (!handlers.empty()) {
        throw Error(Code::Internal, "api/openapi.yaml has no operation " + handlers.begin()->first + ".");
    }
    return routes;
}

}  // namespace

std::string_view openapi_text() {
    return openapi_files().front().bytes;
}

Json error_reply_schema() {
    return openapi()["components"]["responses"]["Error"]["content"]["application/json"]["schema"];
}

const std::vector<Route>& all_routes() {
    static const std::vector<Route> routes = read_routes();
    return routes;
}

const Route& route_of(std::string_view operation) {
    const auto found = std::ranges::find(all_routes(), operation, &Route::operation);
    return all_routes().at(found - all_routes().begin());
}

}  // namespace screenhost::api
