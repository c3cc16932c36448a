#include "api/streams/conversations.hpp"

namespace screenhost::api {
namespace {

/// How long the guest has to take the bytes of a client that has left.
constexpr Seconds last_bytes_limit{60};

class TunnelConversation final : public Conversation {
public:
    TunnelConversation(std::unique_ptr<screens::GuestStream> guest, HalfClose half_close)
        : guest_(std::move(guest)), half_close_(half_close) {}

    ~TunnelConversation() override {
        // Reset the connection, so that the guest does not take a part of the client's bytes for the whole.
        if (!has_passed_all_on_ && !(guest_has_ended_ && half_close_ == HalfClose::No)) {
            guest_->abort();
        }
    }

    std::optional<Closing> advance() override {
        guest_->check();
        if (guest_has_ended_ && half_close_ == HalfClose::No) {
            return Closing();
        }
        if (!unsent_.empty()) {
            unsent_.erase(0, guest_->send(unsent_));
        }
        if (client_has_ended_ && guest_has_ended_) {
            pass_the_rest_on();
            return Closing();
        }
        if (client_has_ended_) {
            guest_->finish();
        }
        return std::nullopt;
    }

    bool wants_input() const override { return unsent_.empty(); }

    void receive(std::string_view piece, bool /*is_text*/, bool is_last) override {
        if (client_has_ended_ && !piece.empty()) {
            throw Error(Code::InvalidArgument,
                        "Bytes came after the empty message that ended your direction.");
        }
        unsent_ = piece;
        message_is_empty_ = message_is_empty_ && piece.empty();
        if (is_last) {
            client_has_ended_ = std::exchange(message_is_empty_, true);
        }
    }

    std::optional<Message> next_message() override {
        const std::optional<std::string_view> bytes = guest_has_ended_ ? std::nullopt : guest_->receive();
        guest_has_ended_ = guest_has_ended_ || (bytes && bytes->empty());
        if (!bytes || (guest_has_ended_ && half_close_ == HalfClose::No)) {
            return std::nullopt;
        }
        return Message{std::string(*bytes)};
    }

    Wait prepare_wait(bool is_writing) override {
        if (guest_has_ended_ && half_close_ == HalfClose::No) {
            return Wait::none();
        }
        const std::optional<pollfd> wait =
            guest_->prepare_wait({.receive = !is_writing && !guest_has_ended_, .send = !unsent_.empty()});
        return wait ? Wait{{*wait}} : Wait::none();
    }

    void client_left(bool has_sent_close) override {
        if (has_sent_close || client_has_ended_) {
            pass_the_rest_on();
        }
    }

private:
    void pass_the_rest_on() {
        guest_->send_all(unsent_, guest_->pass().step(last_bytes_limit));
        guest_->flush(last_bytes_limit);
        has_passed_all_on_ = true;
    }

    const std::unique_ptr<screens::GuestStream> guest_;
    const HalfClose half_close_;
    std::string unsent_;
    bool message_is_empty_ = true;
    bool client_has_ended_ = false;
    bool guest_has_ended_ = false;
    bool has_passed_all_on_ = false;
};

}  // namespace

std::shared_ptr<Conversation> converse_as_tunnel(std::unique_ptr<screens::GuestStream> guest,
                                                 HalfClose half_close) {
    return std::make_shared<TunnelConversation>(std::move(guest), half_close);
}

}  // namespace screenhost::api
