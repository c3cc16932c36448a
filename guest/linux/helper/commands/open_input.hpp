#pragma once

#include <array>

#include "common/system/fd_passing.hpp"
#include "guest/linux/helper/commands/wrapper_link.hpp"
#include "guest/linux/helper/places.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {

/// A wrapper's end of an interactive command's pipe or terminal. It lends that to the daemon's CommandInputs.
class OpenInput {
public:
    /// Starts to listen. This must come before the host hears that the command has started.
    void listen(const std::string& id) {
        path_ = places::input_socket(id);
        listener_ = listen_at(path_);
    }

    void hold(Fd file) { file_ = std::move(file); }

    /// Call lend() when this descriptor is readable. It is negative while there is no input to lend.
    int listener() const { return listener_.get(); }

    void lend() const {
        const Fd borrower(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
        send_with_fds(borrower, "+", std::array{file_.get()});
    }

    void close() {
        if (std::exchange(listener_, Fd())) {
            ::unlink(path_.c_str());
        }
        file_ = Fd();
    }

private:
    std::string path_;
    Fd listener_;
    Fd file_;
};

}  // namespace screenhost::guest
