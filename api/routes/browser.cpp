#include "guest/wire/browser.hpp"

#include <fmt/format.h>

#include "api/http/http_relay.hpp"
#include "api/identity.hpp"
#include "api/routes/common.hpp"
#include "api/streams/conversation.hpp"

namespace screenhost::api {
namespace {

Reply start_browser(Call& call) {
    call.summarize("start the browser for DevTools");
    const screens::action::OnPage prepare{.step = {machine::PageOp::Prepare}, .relaunch = true};
    const screens::ActionResult result =
        screens::run_batch(call.service.action_services, call.pass, {.actions = {{"page", "", prepare}}})
            .results.front();
    call.pass.check();
    // A browser that is starting may be too busy to answer. Asking again does not start it a second time.
    if (result.error && result.error->code() != Code::OutcomeUnknown) {
        throw Error(*result.error);
    }
    if (result.error || !result.page.value().ready) {
        throw unavailable("The browser has been started, but is not ready yet. Ask again.").retry_after(1s);
    }
    const screens::DevToolsTicket ticket = call.service.connections.issue_ticket(call.pass);
    // This makes "ws" of "http", and "wss" of "https".
    const std::string origin = "ws" + base_url(call.service.context.settings, call.request).substr(4);
    return json_reply(Json::object({{"cdp_url", fmt::format("{}/v1/screens/{}/browser?ticket={}", origin,
                                                            call.pass.screen().id(), ticket.secret)},
                                    {"expires_at", time_json(ticket.expires_at)}}));
}

RequestHead request_to_browser(const std::string& path) {
    RequestHead head;
    head.method(boost::beast::http::verb::get);
    head.target(path);
    head.set("Host", fmt::format("127.0.0.1:{}", wire::devtools_port));
    return head;
}

Error no_devtools() {
    return {Code::PortUnreachable, "The program on the guest's debugging port does not speak DevTools."};
}

/// Returns the path of the browser's own WebSocket, which is new each time that it starts.
std::string find_browser_path(screens::GuestStream& browser, const Budget& budget) {
    const std::string version = fetch(browser, request_to_browser("/json/version"), budget).second;
    std::string url;
    try {
        url = Json::parse(version)["webSocketDebuggerUrl"].as_string();
    } catch (const Error&) {
        throw no_devtools();
    }
    const std::string id = url.substr(url.rfind('/') + 1);
    return made_of(id, "-") ? "/devtools/browser/" + id : throw no_devtools();
}

// The browser itself answers the WebSocket, so its messages pass with no limit on their size. The client's
// offer of compression is not passed on, because the commands have to be read.
Reply open_devtools(Call& call) {
    require_websocket(call.request);
    screens::Connections& connections = call.service.connections;
    std::unique_ptr<screens::GuestStream> browser =
        connections.to_devtools(call.path.at("screen_id"), call.query.require("ticket").text().value());
    RequestHead upgrade = request_to_browser(find_browser_path(*browser, call.pass.budget()));
    upgrade.set("Connection", "Upgrade");
    for (const char* name : {"upgrade", "sec-websocket-key", "sec-websocket-version"}) {
        upgrade.set(name, call.request.header(name));
    }
    const ResponseHead accepted = fetch(*browser, upgrade, call.pass.budget()).first;
    if (accepted.result_int() != 101) {
        throw no_devtools();
    }
    connections.watch_devtools(*browser);
    return {.status = 101,
            .headers = {{"Connection", "Upgrade"},
                        {"Upgrade", "websocket"},
                        {"Sec-WebSocket-Accept", std::string(accepted["sec-websocket-accept"])}},
            .relay = std::move(browser)};
}

}  // namespace

Handlers browser_handlers() {
    return {{"startBrowser", start_browser}, {"openDevTools", open_devtools}};
}

}  // namespace screenhost::api
