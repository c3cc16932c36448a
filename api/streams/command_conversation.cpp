#include "api/field.hpp"
#include "api/streams/conversations.hpp"

namespace screenhost::api {
namespace {

constexpr std::size_t max_text_message_bytes = 1024;
constexpr int max_terminal_side = 1000;

class CommandConversation final : public Conversation {
public:
    CommandConversation(std::unique_ptr<screens::CommandStream> stream, std::uint64_t out_from,
                        std::string request_id)
        : stream_(std::move(stream)), request_id_(std::move(request_id)), offset_(out_from) {}

    std::optional<Closing> advance() override {
        if (const std::optional<Error> interruption = stream_->interruption()) {
            return interruption->code() == Code::Unauthenticated
                       ? closing_after(*interruption)
                       : Closing{CloseCode::ServerStopping, "The server is shutting down."};
        }
        report_failure_of([this] { stream_->advance(); });
        return exit_was_sent_ ? std::optional(Closing()) : std::nullopt;
    }

    bool wants_input() const override { return stream_->wants_input(); }

    void receive(std::string_view piece, bool is_text, bool is_last) override {
        if (!is_text) {
            return stream_->type(piece);
        }
        if (text_.append(piece).size() > max_text_message_bytes) {
            throw Error(Code::InvalidArgument,
                        "A text message is over 1 KiB. Send input as a binary message.");
        }
        if (is_last) {
            obey(std::exchange(text_, {}));
        }
    }

    std::optional<Message> next_message() override {
        if (announced_output_) {
            return Message{*std::exchange(announced_output_, std::nullopt)};
        }
        if (const std::optional<Error> error = std::exchange(unreported_, std::nullopt)) {
            return text_message(
                Json::object({{"type", "error"}, {"error", error_json(*error, request_id_)}}));
        }
        if (!exit_was_queued_ && stream_->take_input_ended()) {
            return text_message(Json::object({{"type", "stdin_closed"}}));
        }
        if (exit_was_queued_) {
            exit_was_sent_ = true;
            return std::nullopt;
        }
        auto next = stream_->next();
        if (auto* const output = std::get_if<screens::CommandStream::Output>(&next)) {
            return message_for(std::move(*output));
        }
        if (const auto* const row = std::get_if<store::CommandRow>(&next)) {
            exit_was_queued_ = true;
            return text_message(Json::object({{"type", "exit"},
                                              {"status", row->status},
                                              {"exit_code", row->exit_code},
                                              {"signal", row->signal}}));
        }
        return std::nullopt;
    }

    Wait prepare_wait(bool /*is_writing*/) override {
        std::optional<std::vector<pollfd>> files = stream_->prepare_wait();
        return files && !exit_was_sent_ ? Wait{std::move(*files)} : Wait::none();
    }

    void client_left(bool /*has_sent_close*/) override { stream_->flush_input(); }

private:
    static Message text_message(const Json& json) { return {json.dump(), true}; }

    Message message_for(screens::CommandStream::Output output) {
        const auto [offset, size] = std::pair(output.chunk.offset, output.chunk.bytes.size());
        const bool goes_on =
            std::exchange(is_stderr_, output.is_stderr) == output.is_stderr && offset == offset_;
        offset_ = offset + size;
        if (goes_on) {
            return {std::move(output.chunk.bytes)};
        }
        if (size > 0) {
            announced_output_ = std::move(output.chunk.bytes);
        }
        return text_message(Json::object(
            {{"type", "output"}, {"stream", is_stderr_ ? "stderr" : "stdout"}, {"offset", offset}}));
    }

    void obey(const std::string& text) {
        const Field message(is_json_object(text) ? Json::parse(text) : Json());
        if (message["type"].is("resize")) {
            const Size size{message.require("cols").integer(1, max_terminal_side).value(),
                            message.require("rows").integer(1, max_terminal_side).value()};
            report_failure_of([&] { stream_->resize(size); });
        } else if (message["type"].is("close_stdin")) {
            stream_->end_input();
        } else {
            throw Error(Code::InvalidArgument,
                        "A text message must be JSON whose 'type' is 'resize' or 'close_stdin'. Send input "
                        "as binary.");
        }
    }

    static bool is_json_object(const std::string& text) {
        try {
            return Json::parse(text).is_object();
        } catch (const Error&) {
            return false;
        }
    }

    void report_failure_of(const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            unreported_ = error;
        }
    }

    const std::unique_ptr<screens::CommandStream> stream_;
    const std::string request_id_;
    std::string text_;
    std::optional<Error> unreported_;
    // The client takes the next binary message to be this stream's, from this offset.
    bool is_stderr_ = false;
    std::uint64_t offset_;
    std::optional<std::string> announced_output_;
    bool exit_was_queued_ = false;
    bool exit_was_sent_ = false;
};

}  // namespace

std::shared_ptr<Conversation> converse_with_command(std::unique_ptr<screens::CommandStream> stream,
                                                    std::uint64_t out_from, std::string request_id) {
    return std::make_shared<CommandConversation>(std::move(stream), out_from, std::move(request_id));
}

}  // namespace screenhost::api
