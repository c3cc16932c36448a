#pragma once

#include "common/system/fd.hpp"
#include "guest/linux/helper/session.hpp"

namespace screenhost::guest {

/// The first message from a command's wrapper process to the helper daemon, asking for the command to run.
/// The daemon either hangs up, or sends any PrepareInput, the PrepareCommand pieces and then a Launch.
struct Claim {
    static constexpr wire::Tag tag = 50;
    std::string id;
};

struct Launch {
    static constexpr wire::Tag tag = 51;
    UserSession session;
    /// The folders of the daemon's control group, one for each cgroup hierarchy.
    std::vector<std::string> cgroups;
};

/// Tells a wrapper that the host's session has ended, so that its command no longer waits for that host.
struct HostLeft {
    static constexpr wire::Tag tag = 52;
};

/// A socket connection between the helper daemon and the wrapper process that runs one command.
class WrapperLink {
public:
    explicit WrapperLink(Fd socket);

    int descriptor() const { return socket_.get(); }

    /// Sends a message. If that blocks for 5 seconds, the link hangs up, and receive() then returns false
    /// on both sides.
    template <typename Message>
    bool send(const Message& message) {
        return write(wire::make_frame({.tag = Message::tag}, message));
    }

    /// Blocks for one read. Returns false when the peer has gone.
    bool receive();
    /// Returns the next received message, which stays valid until the next receive().
    std::optional<wire::Frame> next() { return reader_.next(); }
    void hang_up();

private:
    bool write(std::string_view bytes);

    Fd socket_;
    wire::FrameReader reader_;
};

/// Returns an empty Fd, with errno set, if the path is taken.
Fd listen_at(const std::string& path);

}  // namespace screenhost::guest
