#pragma once

#include "screens/actions/action_runner.hpp"

namespace screenhost::screens {

/// Notes which window each input of a batch goes to, and how the windows have changed by the batch's end.
/// Input does not depend on the guest's helper, so if that does not answer soon, the notes are left out.
class WindowNotes {
public:
    WindowNotes(const ActionServices& services, const Pass& pass, bool wanted)
        : services_(services), pass_(pass), wanted_(wanted && !pass.caller().is_person()) {}

    /// Call this before each action, and after_input() after each that is input.
    void before_action() { look(); }
    void after_input(const ActionRunner& runner);
    void conclude(BatchResult& result);

private:
    /// Updates `latest_`. Returns false if the guest has not said, now or earlier in the batch.
    bool look();
    std::optional<wire::Window> receiver_of(const ActionRunner& runner) const;

    const ActionServices& services_;
    const Pass& pass_;
    bool wanted_;
    std::optional<std::vector<wire::Window>> first_;
    std::vector<wire::Window> latest_;
};

}  // namespace screenhost::screens
