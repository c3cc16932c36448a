#include "screens/streams/ports.hpp"

#include <fmt/format.h>

#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

std::string port_row_id(const std::string& screen_id, int port) {
    return fmt::format("{}:{}", screen_id, port);
}

}  // namespace

bool Ports::has_ended(const PortRow& row) {
    try {
        credentials_.stand_in_for(row.created_by);
        return false;
    } catch (const Error& error) {
        return error.code() == Code::Unauthenticated ? true : throw;
    }
}

Ports::Opened Ports::open(const Pass& pass, int port, PortAccess access) {
    if (access == PortAccess::Link && context_.settings.port_domain.empty()) {
        throw Error(
            Code::UnsupportedCapability,
            "A link needs a host name of its own, and this server has no domain for that. Start it with "
            "--port-domain, or use \"access\": \"token\".");
    }
    require_look(pass);
    const std::string& screen_id = pass.screen().id();
    std::unique_lock lock(mutex_);
    if (std::optional<PortRow> row = find(screen_id, port)) {
        if (row->access != access) {
            throw invalid(
                "access", Problem::Conflict,
                fmt::format("Port {} is open with the access '{}'. Close it first, which ends its URL.", port,
                            name_of(row->access)));
        }
        return {std::move(*row)};
    }
    if (list(pass).size() >= max_open) {
        throw Error(Code::QuotaExceeded,
                    fmt::format("This screen has its limit of {} open ports. Close one.", max_open));
    }
    const PortRow row{.id = port_row_id(screen_id, port),
                      .screen_id = screen_id,
                      .port = port,
                      .access = access,
                      .url_secret = random_text(secret_length),
                      .token_secret = random_text(secret_length),
                      .created_by = pass.caller().actor,
                      .created_at = context_.clock.now()};
    context_.store.ports.put(row);
    lock.unlock();
    context_.store.database.sync();
    return {row, true};
}

std::vector<PortRow> Ports::list(const Pass& pass) {
    std::vector<PortRow> rows = context_.store.ports_of(pass.screen().id());
    std::erase_if(rows, [this](const PortRow& row) { return has_ended(row); });
    return rows;
}

PortRow Ports::get(const Pass& pass, int port) {
    std::optional<PortRow> row = find(pass.screen().id(), port);
    if (!row) {
        throw Error(Code::NotFound,
                    fmt::format("Port {} of this screen is not open. Open it with PUT.", port));
    }
    return std::move(*row);
}

void Ports::close(const Pass& pass, int port) {
    std::unique_lock lock(mutex_);
    const std::string id = get(pass, port).id;
    context_.store.ports.erase(id);
    auto closing = closings_.extract(id);
    lock.unlock();
    if (closing) {
        closing.mapped().request_stop();
    }
    context_.store.database.sync();
}

std::optional<PortRow> Ports::find(const std::string& screen_id, int port) {
    std::optional<PortRow> row = context_.store.ports.find(port_row_id(screen_id, port));
    return row && !has_ended(*row) ? row : std::nullopt;
}

std::unique_ptr<GuestStream> Ports::connect(const PortRow& row) {
    std::unique_lock lock(mutex_);
    if (context_.store.ports.find(row.id).value_or(PortRow()).url_secret != row.url_secret) {
        throw no_such_port();
    }
    std::stop_token closed = closings_[row.id].get_token();
    lock.unlock();
    return connections_.to_port(credentials_.stand_in_for(row.created_by), row.screen_id,
                                static_cast<std::uint16_t>(row.port), std::move(closed));
}

void Ports::prune() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(closings_, [this](const auto& entry) { return !context_.store.ports.find(entry.first); });
}

}  // namespace screenhost::screens
