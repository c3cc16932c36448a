#pragma once

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "common/crypto.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "machine/commands.hpp"

namespace screenhost::images {

inline void expect_same(const std::string& what, const std::string& got, const std::string& wanted) {
    if (got != wanted) {
        throw Error(Code::Internal, fmt::format("{} is \"{}\", not \"{}\".", what, clip(got, 200), wanted));
    }
}

/// A command that runs in the guest, with the output that it has written so far.
class Command {
public:
    static std::shared_ptr<Command> start(machine::Commands& commands, const machine::CommandSpec& spec,
                                          const Budget& budget) {
        auto run = std::make_shared<Command>();
        commands.start(
            run->id, spec,
            [run](const machine::CommandUpdate& update) {
                const std::scoped_lock lock(run->mutex_);
                run->out_ += update.out.bytes.substr(0, machine::kept_output_bytes - run->out_.size());
                run->err_ = clip(run->err_ + update.err.bytes, 600);
                run->last_ = update;
                run->changed_.notify_all();
            },
            budget);
        return run;
    }

    const std::string id = new_id("probe");

    /// Waits for the next line of output. Throws, with the command's errors, if none comes.
    std::string line(const std::string& otherwise, const Budget& budget) {
        std::unique_lock lock(mutex_);
        budget.wait(changed_, lock, [&] { return has_ended() || out_.find('\n') != std::string::npos; });
        const std::size_t end = out_.find('\n');
        if (end == std::string::npos) {
            throw Error(Code::Internal, boost::trim_copy(otherwise + " " + err_));
        }
        std::string line = boost::trim_copy(out_.substr(0, end));
        out_.erase(0, end + 1);
        return line;
    }

    std::optional<std::int64_t> exit_code(const Budget& budget) {
        std::unique_lock lock(mutex_);
        budget.wait(changed_, lock, [&] { return has_ended(); });
        return last_.exit_code;
    }

private:
    bool has_ended() const { return last_.status != machine::CommandStatus::Running; }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::string out_;
    std::string err_;
    machine::CommandUpdate last_;
};

}  // namespace screenhost::images
