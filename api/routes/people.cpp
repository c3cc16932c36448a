#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "api/identity.hpp"
#include "api/routes/common.hpp"
#include "api/streams/conversations.hpp"
#include "screens/live/handover.hpp"

namespace screenhost::api {
namespace {

constexpr const char* view_protocol = "kubi.v1";

Json link_json(const screens::ViewLink& link) {
    return Json::object({{"mode", name_of(link.mode)},
                         {"expires_at", time_json(link.expires_at)},
                         {"session_expires_at", time_json(link.ends_at)}});
}

Reply create_viewer(Call& call) {
    const auto mode = call.body["mode"].choice<screens::ViewMode>().value_or(screens::ViewMode::View);
    call.summarize("make a view link");
    const auto [link, ticket] = call.service.views.make_link(call.pass, mode);
    // The ticket goes in the URL's fragment, which is never sent, so proxies and link previews cannot see it.
    const std::string url =
        fmt::format("{}/view/{}#t={}", base_url(call.service.context.settings, call.request),
                    call.path.at("screen_id"), ticket);
    return json_reply(link_json(link).set("url", url), 201);
}

Reply check_viewer(Call& call) {
    const std::string ticket = call.body.require("ticket").text().value();
    const screens::ViewLink link = call.service.views.check(call.path.at("screen_id"), ticket);
    return json_reply(link_json(link).set("screen_name", link.screen_name));
}

Reply open_viewer(Call& call) {
    const Request& request = call.request;
    refuse_other_origins(call.service.context.settings, request);
    std::string ticket;
    bool has_protocol = false;
    for (const std::string& part : split(request.header("sec-websocket-protocol"), ',')) {
        const std::string offer = boost::trim_copy(part);
        has_protocol = has_protocol || offer == view_protocol;
        ticket = offer.starts_with("vt_") ? offer : ticket;
    }
    if (ticket.empty() || !has_protocol) {
        throw screens::unauthenticated(
            "missing",
            "Open a WebSocket that offers two subprotocols: kubi.v1, and the ticket of a view link.");
    }
    require_websocket(request);
    return {.status = 101,
            .headers = {{"Sec-WebSocket-Protocol", view_protocol}},
            .conversation = converse_as_view(call.service.views.open(call.path.at("screen_id"), ticket))};
}

Reply get_control(Call& call) {
    const Seconds wait = wait_of(call.query);
    const std::optional<bool> seen = call.query["held"].boolean();
    return json_reply(control_json(screens::Control::await_change(call.pass, seen, wait)));
}

Reply get_handover(Call& call) {
    const Seconds wait = wait_of(call.query);
    const Field given = call.query["cursor"];
    const std::optional<std::int64_t> cursor = parse_int(given.text().value_or(""));
    if (given && !cursor) {
        throw given.error(Problem::Malformed, "must be the 'cursor' of an earlier reply");
    }
    const screens::Handover handover = screens::await_handover(call.service.history, call.pass, cursor, wait);
    const std::optional<store::HistoryRow>& ending = handover.ending;
    return json_reply(Json::object({{"status", name_of(handover.status)},
                                    {"summary", ending ? Json(ending->summary) : Json()},
                                    {"ended_at", ending ? time_json(ending->at) : Json()},
                                    {"cursor", std::to_string(handover.cursor)}}));
}

Reply take_control(Call& call) {
    return json_reply(control_json(call.service.control.take(call.pass)));
}

Reply release_control(Call& call) {
    call.service.control.release(call.pass);
    return json_reply(control_json(call.pass.screen().row().hold));
}

}  // namespace

Handlers people_handlers() {
    return {{"createViewer", create_viewer},    {"openViewer", open_viewer},   {"checkViewer", check_viewer},
            {"getControl", get_control},        {"getHandover", get_handover}, {"takeControl", take_control},
            {"releaseControl", release_control}};
}

}  // namespace screenhost::api
