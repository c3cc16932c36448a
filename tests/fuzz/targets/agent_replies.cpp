// What qemu-ga says to each request, once it is in step.

#include "qmp/agent.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/peer.hpp"

namespace screenhost::fuzz {
namespace {

class LyingAgent {
public:
    std::filesystem::path replying(std::string_view reply) {
        const std::scoped_lock lock(mutex_);
        reply_ = std::string(reply) + "\n";
        return peer_.path();
    }

private:
    void serve(const Fd& stream) {
        std::string heard;
        const auto hear = [&] {
            std::array<char, 4096> bytes{};
            const ssize_t count = TEMP_FAILURE_RETRY(::read(stream.get(), bytes.data(), bytes.size()));
            heard.append(bytes.data(), std::max<ssize_t>(count, 0));
            return count > 0;
        };
        while (!heard.ends_with('}') && hear()) {
        }
        const Json token = object_in(heard.erase(0, 1))["arguments"]["id"];
        std::string said = "\xff" + Json::object({{"return", token}}).dump() + "\n";
        {
            const std::scoped_lock lock(mutex_);
            said += reply_ + reply_ + reply_;
        }
        Peer::send(stream, said);
        // So that a reply that never ends is not waited for.
        ::shutdown(stream.get(), SHUT_WR);
        while (hear()) {
        }
    }

    std::mutex mutex_;
    std::string reply_;
    Peer peer_{[this](const Fd& stream) { serve(stream); }};
};

}  // namespace

bool agent_replies(std::string_view bytes) {
    static LyingAgent guest;
    const std::filesystem::path path = guest.replying(bytes);
    const Budget budget(60s);
    const bool wrote =
        accepts({Code::ScreenUnavailable}, [&] { qmp::Agent(path).write_file("file", "x", budget); });
    const bool ran = accepts({Code::ScreenUnavailable}, [&] {
        qmp::Agent agent(path);
        agent.collect(agent.start({"true"}, budget), budget);
    });
    return wrote || ran;
}

}  // namespace screenhost::fuzz
