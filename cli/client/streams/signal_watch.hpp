#pragma once

#include <csignal>
#include <cstdlib>
#include <functional>
#include <thread>

#include <sys/signalfd.h>

#include "cli/client/streams/local_io.hpp"
#include "common/error.hpp"

namespace screenhost::cli {

/// Calls `handle` for each of the signals, on a thread of its own, where it can do anything. A signal that
/// the program's parent had it ignore, as nohup does, stays ignored. Create this before any other thread.
class SignalWatch {
public:
    SignalWatch(std::initializer_list<int> signals, std::function<void(int)> handle) {
        sigset_t watched;
        sigemptyset(&watched);
        for (const int signal : signals) {
            if (struct sigaction action{};
                ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
                sigaddset(&watched, signal);
            }
        }
        arrivals_ = Fd(::signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
        if (!arrivals_) {
            throw errno_error("Cannot watch for signals");
        }
        ::pthread_sigmask(SIG_BLOCK, &watched, &old_mask_);
        thread_ = std::jthread([input = LocalInput(arrivals_.get()),
                                handle = std::move(handle)](const std::stop_token& stop) mutable {
            while (const std::optional<std::string> records = input.read(stop)) {
                for (std::size_t at = 0; at < records->size(); at += sizeof(signalfd_siginfo)) {
                    signalfd_siginfo record{};
                    records->copy(reinterpret_cast<char*>(&record), sizeof record, at);
                    handle(static_cast<int>(record.ssi_signo));
                }
            }
        });
    }

    ~SignalWatch() {
        thread_ = {};
        ::pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
    }

private:
    Fd arrivals_;
    sigset_t old_mask_{};
    std::jthread thread_;
};

/// Ends the program as the signal would have, so that its parent sees the cause.
[[noreturn]] inline void die_of(int signal) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    ::pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
    ::raise(signal);
    std::_Exit(128 + signal);
}

}  // namespace screenhost::cli
