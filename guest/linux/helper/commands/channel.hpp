#pragma once

#include "common/system/fd.hpp"
#include "guest/linux/helper/session.hpp"

namespace screenhost::guest {

/// A wrapper sends this message first. The daemon either hangs up, or sends the command's pieces and then a
/// Launch.
struct Claim {
    static constexpr wire::Tag tag = 50;
    std::string id;
};

struct Launch {
    static constexpr wire::Tag tag = 51;
    UserSession session;
    /// These folders are the daemon's control group in each hierarchy.
    std::vector<std::string> cgroups;
};

/// Connects the daemon with the wrapper of one command.
class Channel {
public:
    explicit Channel(Fd socket);

    int descriptor() const { return socket_.get(); }

    /// If the peer does not read the message soon, the channel hangs up, which receive() then reports on both
    /// sides.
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
