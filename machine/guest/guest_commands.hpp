#pragma once

#include "guest/wire/commands.hpp"
#include "machine/commands.hpp"
#include "machine/guest/link.hpp"

namespace screenhost::machine {

/// Runs commands through the guest's helper. guest/wire/commands.hpp describes how a command starts.
class GuestCommands final : public Commands {
public:
    /// Asks qemu-ga to start a program. Even if the launcher throws, the program may still start later.
    using Launcher = std::function<void(const std::vector<std::string>& argv, const Budget& budget)>;

    /// The new object becomes the link's listener.
    GuestCommands(Link& link, Launcher launcher);
    ~GuestCommands() override { link_.listen({}); }

    void start(const std::string& id, const CommandSpec& spec, Watcher watcher,
               const Budget& budget) override;
    void follow(const std::string& id, Watcher watcher) override;
    void kill(const std::string& id, Signal signal, const Budget& budget) override;
    void forget(const std::string& id) override;

private:
    struct Followed {
        Watcher watcher;
        /// The watcher has had each stream's output up to here.
        wire::FollowCommand position;
        /// No wrapper has claimed the command yet, so a FollowCommand request would withdraw it.
        bool starting = false;
        bool ended = false;
        bool out_of_memory = false;
        /// At most one update waits for the watcher, since the next is requested only after delivery.
        std::optional<wire::CommandNews> news;
    };

    wire::Prepared prepare(const std::string& id, const std::string& command, wire::Session session,
                           const Budget& budget);
    /// Returns nothing once a wrapper has claimed the command, and otherwise what went wrong.
    std::optional<Error> launch(const wire::Prepared& prepared, const Followed& command,
                                wire::Session session, const Budget& budget);

    void on_session(bool open);
    void on_event(const wire::Frame& event);
    void deliver(const std::stop_token& stop);

    Link& link_;
    const Launcher launcher_;

    std::mutex mutex_;
    std::condition_variable_any claimed_;
    std::condition_variable_any has_news_;
    std::map<std::string, std::shared_ptr<Followed>> followed_;
    std::deque<std::shared_ptr<Followed>> with_news_;
    /// These commands were forgotten while the link was down, so the guest has yet to be told.
    std::vector<std::string> to_forget_;
    /// Watchers run on this thread, so that a slow watcher holds up no reply on the link.
    std::jthread delivery_thread_;
};

}  // namespace screenhost::machine
