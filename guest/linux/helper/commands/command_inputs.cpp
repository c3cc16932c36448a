#include "guest/linux/helper/commands/command_inputs.hpp"

#include <poll.h>
#include <sys/ioctl.h>

#include "common/system/fd_passing.hpp"
#include "common/system/socket.hpp"
#include "guest/linux/helper/places.hpp"

namespace screenhost::guest {

class CommandInputs::Input final : public Sink {
public:
    explicit Input(Fd file) : file_(std::move(file)) {}

    std::size_t write_some(std::string_view bytes) override {
        const std::lock_guard lock(mutex_);
        const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EAGAIN) {
            throw wire::input_is_closed();
        }
        return std::max<ssize_t>(count, 0);
    }

    void await_room() override {
        std::unique_lock lock(mutex_);
        pollfd room{file_.get(), POLLOUT, 0};
        lock.unlock();
        if (::poll(&room, 1, patience_ms) > 0 && (room.revents & POLLHUP) != 0) {
            throw wire::input_is_closed();
        }
    }

    void resize(wire::TerminalSize size) {
        const winsize window{size.rows, size.columns};
        const std::lock_guard lock(mutex_);
        ::ioctl(file_.get(), TIOCSWINSZ, &window);
    }

    void close() {
        const std::lock_guard lock(mutex_);
        file_ = Fd();
    }

private:
    std::mutex mutex_;
    Fd file_;
};

CommandInputs::CommandInputs(Server& server, ChannelService& channels) : resizing_(server) {
    channels.serve<wire::OpenCommandInput>([this](const wire::OpenCommandInput& request, Channel& channel) {
        const std::shared_ptr<Input> input = borrow(request.id);
        channel.accept(wire::Done{});
        channel.pour_into(*input);
        channel.finish();
    });
    resizing_.handle<wire::ResizeTerminal>([this](const wire::ResizeTerminal& request) {
        borrow(request.id)->resize(request.size);
        return wire::Done{};
    });
}

std::shared_ptr<CommandInputs::Input> CommandInputs::borrow(const std::string& id) {
    const Fd wrapper = unix_socket(::connect, places::input_socket(id));
    constexpr int patience_ms = 20'000;
    if (pollfd answer{wrapper.get(), POLLIN, 0}; wrapper && ::poll(&answer, 1, patience_ms) == 0) {
        throw wire::Refusal(wire::Fault::Unavailable, "The guest is too busy to take the input. Try again.");
    }
    std::vector<Fd> files = receive_fds(wrapper);
    if (files.empty()) {
        throw wire::input_is_closed();
    }
    const std::lock_guard lock(mutex_);
    std::erase_if(borrowed_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Input> input = borrowed_[id].lock();
    if (!input) {
        borrowed_[id] = input = std::make_shared<Input>(std::move(files.front()));
    }
    return input;
}

void CommandInputs::close(const std::string& id) {
    const std::lock_guard lock(mutex_);
    if (const auto found = borrowed_.find(id); found != borrowed_.end()) {
        if (const std::shared_ptr<Input> input = found->second.lock()) {
            input->close();
        }
    }
}

}  // namespace screenhost::guest
