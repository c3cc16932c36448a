#pragma once

#include <deque>
#include <list>

#include "screens/pool/spare.hpp"
#include "screens/registry.hpp"

namespace screenhost::screens {

/// Works ahead of creates, with the memory that screens leave over. It makes the boot saves that screens
/// start from, and keeps a VM ready for each of the latest creates, since more of the same tend to follow.
class Pool {
public:
    struct Taken {
        /// The new screen takes this id.
        std::string id;
        /// This is null if the guest stands still.
        std::shared_ptr<machine::Machine> machine;
    };

    struct Counts {
        int ready = 0;
        int preparing = 0;
    };

    /// Removes what an earlier server's pool has left.
    Pool(const Context& context, const Registry& registry);
    ~Pool();

    /// Notes a create, and returns a VM if one is ready. The caller stores a screen or calls give_back().
    std::optional<Taken> take(const ScreenSpec& spec);
    void give_back(const std::string& id);
    void want_boot_save(const ScreenSpec& spec);

    /// Gives up VMs until the rest fit beside what is promised.
    void yield_to(std::vector<Resources> promised);
    /// Gives up all VMs and waits a little for them to go. Returns false instead, if that would not free
    /// enough memory to cure the refusal.
    bool empty_for(const Error& refusal);
    /// Gives up a VM that has ended or rebooted by itself.
    void distrust(const std::string& id);
    /// Gives up the VMs that hold a deleted template's files, and waits a little for them to go.
    void forget_template(const std::string& id);

    Counts counts() const;

    /// Has the pool do what is due by now. Call this a few times a second.
    void tick();

private:
    enum class Phase { Preparing, Ready, Taken, Over };

    struct Wish {
        ScreenSpec spec;
        Time due;
    };

    struct Spare {
        std::string id;
        ScreenSpec spec;
        /// The save that the VM starts from, or makes.
        std::string save;
        bool makes_save = false;
        Phase phase = Phase::Preparing;
        std::shared_ptr<machine::Machine> machine;
        std::jthread worker;

        bool is_live() const { return phase == Phase::Preparing || phase == Phase::Ready; }
    };

    void run(const std::stop_token& stop);
    /// Tries to remove every spare that has ended, and only then throws the last failure.
    void remove_ended();
    void rest(Millis time, const Budget& budget);
    Time now() const { return context_.steady.now(); }
    void work_on(Spare& spare, const std::stop_token& stop);
    std::optional<std::string> save_for(const ScreenSpec& spec) const;

    // The caller of each method below must hold `mutex_`.
    void end(Spare& spare);
    void put_off(const ScreenSpec& spec, Seconds delay);
    void end_unwanted();
    void begin_wanted();
    void begin(const ScreenSpec& spec, const std::string& save, bool makes_save);
    void wake();

    const Context& context_;
    const Registry& registry_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    bool woken_ = false;
    Time next_round_;
    /// Each place in the pool has one wish. The oldest wish comes first.
    std::deque<Wish> wishes_;
    std::deque<ScreenSpec> boot_wishes_;
    /// Only the pool's thread adds and removes spares.
    std::list<Spare> spares_;
    std::jthread thread_;
};

}  // namespace screenhost::screens
