#pragma once

#include "guest/core/channel_service.hpp"
#include "guest/core/lane.hpp"
#include "guest/wire/commands.hpp"

namespace screenhost::guest {

/// Writes to interactive commands' input, and resizes their terminals. It borrows each pipe or terminal from
/// the command's wrapper, so that a keystroke passes through one process fewer.
class CommandInputs {
public:
    CommandInputs(Server& server, ChannelService& channels);

    /// Closes the daemon's copy of a command's pipe. The command sees its end once the wrapper has too.
    void close(const std::string& id);

private:
    class Input;

    std::shared_ptr<Input> borrow(const std::string& id);

    std::mutex mutex_;
    std::map<std::string, std::weak_ptr<Input>> borrowed_;
    Lane resizing_;
};

}  // namespace screenhost::guest
