#pragma once

#include "common/system/fd.hpp"
#include "guest/linux/helper/session.hpp"

namespace screenhost::guest {

/// A wrapper's first message. The daemon hangs up, or sends the command's pieces and then a Launch.
struct Claim {
    static constexpr wire::Tag tag = 50;
    std::string id;
};

struct Launch {
    static constexpr wire::Tag tag = 51;
    UserSession session;
    /// The daemon's control group, as a folder in each hierarchy.
    std::vector<std::string> cgroups;
};

/// A connection between the daemon and the wrapper of one command.
class Channel {
public:
    explicit Channel(Fd socket);

    int descriptor() const { return socket_.get(); }

    /// If the peer does not take it soon, this hangs up, which receive() then reports on both sides.
    template <typename Message>
    bool send(const Message& message) {
        return write(wire::make_frame({.tag = Message::tag}, message));
    }

    /// Blocks for one read. False when the peer has gone.
    bool receive();
    /// The next message that has been received. It is valid until the next receive().
    std::optional<wire::Frame> next() { return reader_.next(); }
    void hang_up();

private:
    bool write(std::string_view bytes);

    Fd socket_;
    wire::FrameReader reader_;
};

/// Empty, with errno set, if the path is taken.
Fd listen_at(const std::string& path);

}  // namespace screenhost::guest
