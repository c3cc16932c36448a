#include <fmt/format.h>

#include "api/identity.hpp"
#include "api/ports/port_address.hpp"
#include "api/routes/common.hpp"
#include "api/streams/conversations.hpp"

namespace screenhost::api {
namespace {

int read_port(const Call& call) {
    return Field(call.path.at("port"), Notation::Query, "port").integer(1, 65'535).value();
}

Json port_json(const Call& call, const screens::PortRow& row) {
    const screens::Settings& settings = call.service.context.settings;
    return Json::object({{"port", row.port},
                         {"access", name_of(row.access)},
                         {"url", port_url(settings, base_url(settings, call.request), row)},
                         {"token", row.access == screens::PortAccess::Token ? Json(port_token(row)) : Json()},
                         {"screen_id", row.screen_id},
                         {"created_at", time_json(row.created_at)}});
}

Reply open_port(Call& call) {
    const int port = read_port(call);
    const auto access =
        call.body["access"].choice<screens::PortAccess>().value_or(screens::PortAccess::Token);
    call.summarize(fmt::format("open port {} with a {}", port, name_of(access)));
    const screens::Ports::Opened opened = call.service.ports.open(call.pass, port, access);
    return json_reply(port_json(call, opened.row), opened.is_new ? 201 : 200);
}

Reply list_ports(Call& call) {
    return list_reply(Json::array_of(call.service.ports.list(call.pass),
                                     [&](const screens::PortRow& row) { return port_json(call, row); }));
}

Reply get_port(Call& call) {
    return json_reply(port_json(call, call.service.ports.get(call.pass, read_port(call))));
}

Reply close_port(Call& call) {
    const int port = read_port(call);
    call.summarize(fmt::format("close port {}", port));
    call.service.ports.close(call.pass, port);
    return {204};
}

Reply open_tunnel(Call& call) {
    const int port = read_port(call);
    call.summarize(fmt::format("open a tunnel to port {}", port));
    require_websocket(call.request);
    const HalfClose half_close =
        call.query["half_close"].boolean().value_or(false) ? HalfClose::Yes : HalfClose::No;
    std::unique_ptr<screens::GuestStream> guest = call.service.connections.to_port(
        call.pass.caller(), call.pass.screen().id(), static_cast<std::uint16_t>(port));
    return {.status = 101, .conversation = converse_as_tunnel(std::move(guest), half_close)};
}

}  // namespace

Handlers network_handlers() {
    return {{"openPort", open_port},
            {"listPorts", list_ports},
            {"getPort", get_port},
            {"closePort", close_port},
            {"openTunnel", open_tunnel}};
}

}  // namespace screenhost::api
