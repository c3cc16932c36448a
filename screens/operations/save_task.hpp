#pragma once

#include "screens/operations/task.hpp"

namespace screenhost::screens {

/// Saves a screen as a snapshot, as a template, or as the beginning of a fork. The screen's state stays as it
/// is.
class SaveTask final : public Task {
public:
    using Task::Task;

private:
    void work() override;
    void fail(const Error& error) override;

    void require_fork() const;
    void mark_ready() const;

    const std::string save_id_ = start_.operation.value().save_id.value();
};

}  // namespace screenhost::screens
