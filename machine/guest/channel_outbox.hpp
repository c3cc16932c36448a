#pragma once

#include <map>

#include "guest/wire/channels.hpp"

namespace screenhost::machine {

/// Holds the bytes that channels have yet to send on a Link, and lets the channels take turns.
class ChannelOutbox {
public:
    /// Returns how many bytes the channel now has waiting.
    std::size_t add(wire::ChannelId channel, std::string_view bytes) {
        return waiting_[channel].bytes.append(bytes).size();
    }

    void add_end(wire::ChannelId channel) { waiting_[channel].ends = true; }
    void drop(wire::ChannelId channel) { waiting_.erase(channel); }
    void clear() { waiting_.clear(); }
    bool empty() const { return waiting_.empty(); }

    /// Returns the next channel's next frame. The outbox must not be empty.
    std::string next_frame(wire::Session session) {
        auto entry = waiting_.upper_bound(last_);
        entry = entry != waiting_.end() ? entry : waiting_.begin();
        last_ = entry->first;
        auto& [bytes, ends] = entry->second;
        const auto frame_of = [session]<typename Message>(const Message& message) {
            return wire::make_frame({wire::Kind::Request, Message::tag, 0, session}, message);
        };
        const std::string_view piece = std::string_view(bytes).substr(0, wire::max_channel_piece);
        std::string frame = piece.empty() ? "" : frame_of(wire::ChannelData{last_, piece});
        if (bytes.erase(0, piece.size()).empty()) {
            frame += ends ? frame_of(wire::ChannelEnd{last_}) : "";
            waiting_.erase(entry);
        }
        return frame;
    }

private:
    struct Waiting {
        std::string bytes;
        bool ends = false;
    };

    std::map<wire::ChannelId, Waiting> waiting_;
    wire::ChannelId last_ = 0;
};

}  // namespace screenhost::machine
