#pragma once

#include "guest/wire/commands.hpp"
#include "machine/commands.hpp"
#include "machine/guest/guest_channel.hpp"

namespace screenhost::machine {

/// Runs commands through the helper program in the guest. guest/wire/commands.hpp explains how they start.
class GuestCommands final : public Commands {
public:
    /// Asks qemu-ga to start a program. Even if the launcher throws, the program may still start later.
    using Launcher = std::function<void(const std::vector<std::string>& argv, const Budget& budget)>;

    GuestCommands(Link& link, GuestChannels& channels, Launcher launcher);

    void start(const std::string& id, const CommandSpec& spec, Watcher watcher,
               const Budget& budget) override;
    void follow(const std::string& id, Watcher watcher) override;
    void kill(const std::string& id, Signal signal, const Budget& budget) override;
    std::unique_ptr<Channel> open_input(const std::string& id, const Budget& budget) override;
    void close_input(const std::string& id, const Budget& budget) override;
    void resize(const std::string& id, Size terminal, const Budget& budget) override;
    void pause_output(const std::string& id, bool paused) override;
    void forget(const std::string& id) override;

private:
    struct Followed {
        Watcher watcher;
        /// The stdout and stderr offsets up to which output has been delivered to the watcher.
        wire::FollowCommand position;
        /// True until the guest starts the command. A FollowCommand sent before then would cancel it.
        bool starting = false;
        bool ended = false;
        bool out_of_memory = false;
        bool paused = false;
        /// The next update has not been requested, because the output is paused.
        bool is_unrequested = false;
        /// The update awaiting delivery. There is at most one, as the next is requested only afterwards.
        std::optional<wire::CommandNews> news;
    };

    wire::Prepared prepare(const std::string& id, const std::string& command, wire::Session session,
                           const Budget& budget);
    /// Has qemu-ga start the wrapper process. Returns nothing once it has claimed the command, or the error.
    std::optional<Error> launch(const wire::Prepared& prepared, const Followed& command,
                                wire::Session session, const Budget& budget);

    void on_session(bool open);
    void on_event(const wire::Frame& event);
    void deliver(const std::stop_token& stop);

    Link& link_;
    GuestChannels& channels_;
    const Launcher launcher_;

    std::mutex mutex_;
    std::condition_variable_any claimed_;
    std::condition_variable_any has_news_;
    std::map<std::string, std::shared_ptr<Followed>> followed_;
    std::deque<std::shared_ptr<Followed>> with_news_;
    /// The ids passed to forget() while the link was down. The guest is told when the link is back.
    std::vector<std::string> to_forget_;
    /// Watchers run on this thread, so that a slow watcher holds up no reply on the link.
    std::jthread delivery_thread_;
    const std::shared_ptr<void> listening_;
};

}  // namespace screenhost::machine
