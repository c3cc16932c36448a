#include "tests/rules/fake_channels.hpp"

#include <sys/socket.h>

namespace screenhost::test {

class FakeChannels::FakeChannel final : public machine::Channel {
public:
    FakeChannel(Fd socket, FakeChannels& all) : socket_(std::move(socket)), all_(all) { ++all_.count_; }
    ~FakeChannel() override { --all_.count_; }

    std::optional<std::string_view> receive() override {
        const std::optional<std::string_view> bytes = duplex_.receive();
        return aborted_ ? throw unavailable("The fake's channel was aborted.") : bytes;
    }

    std::size_t send(std::string_view bytes) override {
        const std::size_t count = duplex_.send(bytes);
        sent_ += count;
        return count;
    }

    void finish() override { duplex_.finish(); }
    std::optional<pollfd> prepare_wait(Want want) override { return duplex_.prepare_wait(want); }
    void flush(const Budget& /*budget*/) override { finish(); }

    void abort() override {
        all_.aborted += aborted_.exchange(true) ? 0 : 1;
        ::shutdown(socket_.get(), SHUT_RDWR);
    }

    std::optional<std::uint64_t> close(const Budget& /*budget*/) override { return sent_; }

private:
    const Fd socket_;
    SocketDuplex duplex_{socket_};
    FakeChannels& all_;
    std::atomic<bool> aborted_ = false;
    std::uint64_t sent_ = 0;
};

std::unique_ptr<machine::Channel> FakeChannels::open() {
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    auto channel = std::make_unique<FakeChannel>(Fd(ends[0]), *this);
    {
        const std::scoped_lock lock(mutex_);
        waiting_.emplace_back(ends[1]);
    }
    opened_.notify();
    return channel;
}

Fd FakeChannels::accept() {
    Fd end;
    opened_.wait(Budget(60s), [&] {
        const std::scoped_lock lock(mutex_);
        if (!waiting_.empty()) {
            end = std::move(waiting_.front());
            waiting_.pop_front();
        }
        return static_cast<bool>(end);
    });
    return end ? std::move(end) : throw std::runtime_error("The server has opened no channel.");
}

std::string read_until(const Fd& socket, std::string_view ending) {
    std::string bytes;
    for (char byte = 0; !bytes.ends_with(ending); bytes += byte) {
        pollfd wanted{socket.get(), POLLIN, 0};
        if (::poll(&wanted, 1, 60'000) != 1 || ::read(socket.get(), &byte, 1) != 1) {
            throw std::runtime_error("The stream ended after '" + bytes + "'");
        }
    }
    return bytes;
}

}  // namespace screenhost::test
