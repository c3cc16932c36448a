#include <sys/eventfd.h>

#include "api/rfb/session.hpp"
#include "api/rfb/side_channel.hpp"
#include "api/streams/conversations.hpp"

namespace screenhost::api {
namespace {

constexpr Millis shortest_rest = 8ms;
/// Updates are split into WebSocket messages of this size. A browser delivers only whole messages, so one
/// large message on a slow link would make the connection look dead to the page.
constexpr std::size_t max_part_bytes = 32 << 10;

Closing closing_for(screens::ViewEnd end) {
    switch (end) {
        case screens::ViewEnd::TimeUp:
            return {CloseCode::TimeUp, "The view's 60 minutes are over."};
        case screens::ViewEnd::Revoked:
            return {CloseCode::CredentialEnded, "The key or sign-in behind this view has ended."};
        case screens::ViewEnd::ScreenStopped:
            return {CloseCode::ScreenStopped, "The screen has stopped or restarted."};
        case screens::ViewEnd::Displaced:
            return {CloseCode::Displaced,
                    "The screen has its limit of views, and this one gave way to a person's."};
        case screens::ViewEnd::ServerStopping:
            break;
    }
    return {CloseCode::ServerStopping, "The server is shutting down."};
}

/// At most one update is in flight, so a viewer that reads slowly gets fewer updates.
class ViewConversation final : public Conversation {
public:
    explicit ViewConversation(std::shared_ptr<screens::View> view) : view_(std::move(view)) {}

    // Beast pings after half of the silence, before a proxy's usual 60 s timeout.
    Limits limits() const override { return {.piece_bytes = 4096, .silence = 100s}; }

    std::optional<Closing> advance() override {
        eventfd_t signals = 0;
        ::eventfd_read(view_->signal().get(), &signals);
        if (const std::optional<screens::ViewEnd> end = view_->ending()) {
            return closing_for(*end);
        }
        if (const auto now = Budget::Steady::now(); now >= next_beat_) {
            side_channel_.beat();
            next_beat_ = now + rfb::SideChannel::beat_interval;
        }
        side_channel_.follow_view();
        return std::nullopt;
    }

    bool wants_input() const override { return view_->wants_input(); }

    void receive(std::string_view piece, bool is_text, bool is_last) override {
        if (view_->ending()) {
            return;
        }
        side_channel_.note_traffic();
        if (is_text) {
            side_channel_.receive(piece, is_last);
        } else {
            session_.receive(piece);
        }
    }

    std::optional<Message> next_message() override {
        if (std::string text = side_channel_.output(); !text.empty()) {
            return Message{std::move(text), true};
        }
        if (sent_ == update_.size()) {
            prepare_update();
        }
        std::string part = update_.substr(sent_, max_part_bytes);
        sent_ += part.size();
        return part.empty() ? std::nullopt : std::optional(Message{std::move(part)});
    }

    Wait prepare_wait(bool is_writing) override {
        return {{{view_->signal().get(), POLLIN, 0}},
                is_resting_ && !is_writing ? std::min(rested_at_, next_beat_) : next_beat_};
    }

private:
    void prepare_update() {
        const auto began = Budget::Steady::now();
        is_resting_ = began < rested_at_;
        update_ = is_resting_ ? std::string() : session_.output();
        sent_ = 0;
        if (!update_.empty() && session_.has_begun()) {
            // Rest at least as long as the encoding took, so that a view never uses more than half a core.
            const auto now = Budget::Steady::now();
            rested_at_ = now + std::max<Budget::Steady::duration>(shortest_rest, now - began);
        }
    }

    const std::shared_ptr<screens::View> view_;
    rfb::Session session_{*view_};
    rfb::SideChannel side_channel_{*view_};
    std::string update_;
    std::size_t sent_ = 0;
    bool is_resting_ = false;
    Budget::Steady::time_point rested_at_;
    Budget::Steady::time_point next_beat_ = Budget::Steady::now() + rfb::SideChannel::beat_interval;
};

}  // namespace

std::shared_ptr<Conversation> converse_as_view(std::shared_ptr<screens::View> view) {
    return std::make_shared<ViewConversation>(std::move(view));
}

}  // namespace screenhost::api
