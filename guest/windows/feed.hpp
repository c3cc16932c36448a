#pragma once

#include <utility>

#include "guest/windows/pipe.hpp"

namespace screenhost::guest {

/// Writes to a pipe without blocking. Call advance() when event() is signalled, and after any other call.
class Feed {
public:
    Feed(const std::wstring& name, const std::wstring& user_id)
        : pipe_(name, PIPE_ACCESS_OUTBOUND, user_id) {}

    /// Takes the bytes, and leaves the string empty, unless earlier bytes are still waiting.
    void offer(std::string& bytes) {
        if (waiting_.empty()) {
            waiting_ = std::exchange(bytes, {});
        }
    }

    /// Closes the pipe once all has been written.
    void finish() { finishing_ = true; }
    bool takes_more() const { return pipe_.is_open() && !finishing_; }
    /// Null while there is nothing to wait for.
    HANDLE event() const { return is_busy_ && pipe_.is_open() ? pipe_.event() : nullptr; }

    void advance() {
        is_busy_ = is_busy_ && !pipe_.result();
        if (!is_busy_ && !waiting_.empty()) {
            writing_ = std::exchange(waiting_, {});
            pipe_.begin_write(writing_);
            is_busy_ = true;
        } else if (!is_busy_ && finishing_) {
            pipe_.close();
        }
    }

private:
    std::string waiting_;
    /// Windows reads this during a write, so it must outlive the pipe.
    std::string writing_;
    Pipe pipe_;
    /// A new pipe is busy until its other end has been opened.
    bool is_busy_ = true;
    bool finishing_ = false;
};

}  // namespace screenhost::guest
