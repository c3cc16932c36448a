#include "cli/http/web_socket.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "cli/http/raw_connection.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/time.hpp"

namespace screenhost::cli {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using ErrorCode = boost::system::error_code;

/// Each direction stops taking messages while this much is queued.
constexpr std::size_t max_queued_bytes = 256 << 10;
/// The server answers every call within 30 s.
constexpr Seconds handshake_limit{40};

/// A RawConnection as the asynchronous stream that Beast needs.
class AsyncConnection {
public:
    using executor_type = asio::io_context::executor_type;
    using Handler = std::function<void(ErrorCode, std::size_t)>;

    AsyncConnection(asio::io_context& io, RawConnection& connection)
        : connection_(connection), socket_(io, connection.socket()) {}
    /// The socket is libcurl's to close.
    ~AsyncConnection() { socket_.release(); }

    executor_type get_executor() { return socket_.get_executor(); }
    bool cannot_write() const { return cannot_write_; }

    template <typename Buffers, typename Done>
    void async_read_some(const Buffers& buffers, Done&& done) {
        read(beast::buffers_front(buffers), erase_type(std::forward<Done>(done)));
    }

    /// Joins the buffers, so that a frame's header and its payload leave in one packet.
    template <typename Buffers, typename Done>
    void async_write_some(const Buffers& buffers, Done&& done) {
        outgoing_.resize(asio::buffer_size(buffers));
        asio::buffer_copy(asio::buffer(outgoing_), buffers);
        write(outgoing_, erase_type(std::forward<Done>(done)));
    }

    // Beast finds these two by their names. The connection closes when its WebSocket is destroyed.
    friend void beast_close_socket(AsyncConnection& stream) { stream.socket_.cancel(); }
    template <typename Done>
    friend void async_teardown(beast::role_type /*role*/, AsyncConnection& stream, Done&& done) {
        asio::post(stream.get_executor(), beast::bind_front_handler(std::forward<Done>(done), ErrorCode()));
    }

private:
    using Socket = asio::posix::basic_stream_descriptor<executor_type>;

    /// Beast's handlers cannot be copied, and std::function needs one that can.
    template <typename Done>
    static Handler erase_type(Done&& done) {
        return [shared = std::make_shared<std::decay_t<Done>>(std::forward<Done>(done))](
                   ErrorCode error, std::size_t count) { (*shared)(error, count); };
    }

    void complete(Handler done, ErrorCode error, std::size_t count) {
        asio::post(get_executor(), [done = std::move(done), error, count] { done(error, count); });
    }

    void read(asio::mutable_buffer buffer, Handler done) {
        if (buffer.size() == 0) {
            return complete(std::move(done), {}, 0);
        }
        if (const auto count = connection_.read({static_cast<char*>(buffer.data()), buffer.size()})) {
            return complete(std::move(done), *count == 0 ? asio::error::eof : ErrorCode(), *count);
        }
        socket_.async_wait(Socket::wait_read, [this, buffer, done = std::move(done)](ErrorCode error) {
            error ? done(error, 0) : read(buffer, done);
        });
    }

    // A failed write is kept from Beast, which would stop reading. The server's last messages and its reason
    // for closing may still be waiting to be read.
    void write(std::string_view rest, Handler done) {
        while (!rest.empty() && !cannot_write_) {
            const auto count = connection_.write(rest);
            if (!count) {
                return socket_.async_wait(Socket::wait_write,
                                          [this, rest, done = std::move(done)](ErrorCode error) {
                                              error ? done(error, 0) : write(rest, done);
                                          });
            }
            cannot_write_ = *count == 0;
            rest.remove_prefix(*count);
        }
        complete(std::move(done), {}, outgoing_.size());
    }

    RawConnection& connection_;
    Socket socket_;
    std::string outgoing_;
    bool cannot_write_ = false;
};

class MessageQueue {
public:
    bool empty() const { return messages_.empty(); }
    bool is_full() const { return bytes_ >= max_queued_bytes; }

    void push(WebSocket::Message message) {
        bytes_ += cost_of(message);
        messages_.push_back(std::move(message));
    }

    WebSocket::Message pop() {
        WebSocket::Message message = std::move(messages_.front());
        messages_.pop_front();
        bytes_ -= cost_of(message);
        return message;
    }

private:
    static std::size_t cost_of(const WebSocket::Message& message) {
        return sizeof message + message.bytes.size();
    }

    std::deque<WebSocket::Message> messages_;
    std::size_t bytes_ = 0;
};

}  // namespace

/// Only the session's own thread touches the stream. Other threads reach it through the two queues.
class WebSocket::Session {
public:
    Session(const std::string& url, const std::map<std::string, std::string>& headers) : connection_(url) {
        stream_.auto_fragment(false);
        stream_.write_buffer_bytes(64 << 10);
        shake_hands(url, headers);
        io_.restart();
        read_next();
        thread_ = std::jthread([this] {
            const auto even_when_idle = asio::make_work_guard(io_);
            io_.run();
        });
    }

    ~Session() { io_.stop(); }

    void send(Message message) {
        const std::scoped_lock lock(mutex_);
        if (can_send_) {
            outgoing_.push(std::move(message));
            start_writing();
        }
    }

    bool await_room() {
        std::unique_lock lock(mutex_);
        room_.wait(lock, [this] { return !can_send_ || !outgoing_.is_full(); });
        return can_send_;
    }

    std::optional<Message> receive() {
        std::unique_lock lock(mutex_);
        arrival_.wait(lock, [this] { return ending_ || !incoming_.empty(); });
        if (incoming_.empty()) {
            return std::nullopt;
        }
        Message message = incoming_.pop();
        if (!incoming_.is_full() && !ending_ && !std::exchange(is_reading_, true)) {
            asio::post(io_, [this] { read_next(); });
        }
        return message;
    }

    Ending ending() const {
        const std::scoped_lock lock(mutex_);
        return ending_.value_or(Ending());
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(can_send_, false)) {
            must_close_ = true;
            start_writing();
            room_.notify_all();
        }
    }

    void end(Ending ending) {
        io_.stop();
        const std::scoped_lock lock(mutex_);
        if (!ending_) {
            ending_ = std::move(ending);
        }
        can_send_ = false;
        room_.notify_all();
        arrival_.notify_all();
    }

private:
    void shake_hands(const std::string& url, const std::map<std::string, std::string>& headers) {
        stream_.set_option(websocket::stream_base::decorator([headers](websocket::request_type& request) {
            for (const auto& [name, value] : headers) {
                request.set(name, value);
            }
        }));
        ErrorCode outcome = asio::error::timed_out;
        stream_.async_handshake(response_, connection_.authority(), connection_.target(),
                                [&outcome](ErrorCode error) { outcome = error; });
        io_.run_for(handshake_limit);
        if (outcome == websocket::error::upgrade_declined) {
            HttpReply reply{static_cast<int>(response_.result_int()), {}, response_.body()};
            for (const auto& field : response_) {
                reply.headers[lower_case(field.name_string())] = field.value();
            }
            throw Refusal(std::move(reply));
        }
        if (outcome) {
            throw unavailable("No whole reply from " + url + ": " + outcome.message() + ".");
        }
    }

    void read_next() {
        stream_.async_read(buffer_, [this](ErrorCode error, std::size_t size) {
            if (error) {
                const websocket::close_reason& given = stream_.reason();
                return end(given.code == websocket::close_code::none
                               ? Ending()
                               : Ending{given.code, {given.reason.data(), given.reason.size()}});
            }
            Message message{{static_cast<const char*>(buffer_.data().data()), size}, stream_.got_text()};
            buffer_.clear();
            std::unique_lock lock(mutex_);
            incoming_.push(std::move(message));
            const bool has_room = is_reading_ = !incoming_.is_full();
            lock.unlock();
            arrival_.notify_one();
            if (has_room) {
                read_next();
            }
        });
    }

    /// Call this with the mutex held.
    void start_writing() {
        if (!std::exchange(is_writing_, true)) {
            asio::post(io_, [this] { write_next(); });
        }
    }

    void write_next() {
        std::unique_lock lock(mutex_);
        can_send_ = can_send_ && !stream_.next_layer().cannot_write();
        if (outgoing_.empty()) {
            is_writing_ = false;
            if (std::exchange(must_close_, false)) {
                stream_.async_close(websocket::close_code::normal, [](ErrorCode /*seen_by_the_reader*/) {});
            }
            return;
        }
        being_written_ = outgoing_.pop();
        lock.unlock();
        room_.notify_all();
        stream_.text(being_written_.is_text);
        stream_.async_write(asio::buffer(being_written_.bytes),
                            [this](ErrorCode /*seen_by_the_reader*/, std::size_t /*size*/) { write_next(); });
    }

    RawConnection connection_;
    websocket::response_type response_;
    beast::flat_buffer buffer_;
    Message being_written_;
    asio::io_context io_{1};
    websocket::stream<AsyncConnection, false> stream_{io_, connection_};

    mutable std::mutex mutex_;
    std::condition_variable room_;
    std::condition_variable arrival_;
    MessageQueue outgoing_;
    MessageQueue incoming_;
    bool can_send_ = true;
    bool must_close_ = false;
    bool is_writing_ = false;
    bool is_reading_ = true;
    std::optional<Ending> ending_;

    std::jthread thread_;
};

WebSocket::WebSocket(const std::string& url, const std::map<std::string, std::string>& headers)
    : session_(std::make_unique<Session>(url, headers)) {}

WebSocket::~WebSocket() = default;

void WebSocket::send(Message message) {
    session_->send(std::move(message));
}

bool WebSocket::await_room() {
    return session_->await_room();
}

std::optional<WebSocket::Message> WebSocket::receive() {
    return session_->receive();
}

WebSocket::Ending WebSocket::ending() const {
    return session_->ending();
}

void WebSocket::close() {
    session_->close();
}

void WebSocket::abort() {
    session_->end({});
}

}  // namespace screenhost::cli
