#pragma once

#include "screens/streams/connections.hpp"

namespace screenhost::screens {

using store::PortAccess;
using store::PortRow;

/// Keeps the ports that have a URL. A port's visitors count as the key or the person that opened it, so it
/// ends when that key or account does.
class Ports {
public:
    static constexpr std::size_t max_open = 64;
    static constexpr std::size_t secret_length = 26;

    Ports(const Context& context, Credentials& credentials, Connections& connections)
        : context_(context), credentials_(credentials), connections_(connections) {}

    struct Opened {
        PortRow row;
        bool is_new = false;
    };

    Opened open(const Pass& pass, int port, PortAccess access);
    std::vector<PortRow> list(const Pass& pass);
    /// get() and close() throw NOT_FOUND if the port is not open.
    PortRow get(const Pass& pass, int port);
    void close(const Pass& pass, int port);

    /// Looks a port up for a visitor, who has yet to show its secret.
    std::optional<PortRow> find(const std::string& screen_id, int port);
    /// Connects a visitor. The connection ends when the port is closed.
    std::unique_ptr<GuestStream> connect(const PortRow& row);
    /// Forgets the ports of deleted screens.
    void prune();

private:
    bool has_ended(const PortRow& row);

    const Context& context_;
    Credentials& credentials_;
    Connections& connections_;
    /// Held while a row is checked and then changed, or checked and then connected to.
    std::mutex mutex_;
    /// By row id, for the ports that have had a visitor.
    std::map<std::string, std::stop_source> closings_;
};

}  // namespace screenhost::screens
