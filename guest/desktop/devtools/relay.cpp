#include "guest/desktop/devtools/relay.hpp"

#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "guest/wire/browser.hpp"

namespace screenhost::guest {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using Socket = asio::ip::tcp::socket;
using Completion = std::function<void(beast::error_code, std::size_t)>;

constexpr const char* browser_host = "127.0.0.1";
constexpr std::size_t max_answer_bytes = wire::max_payload - 64;
constexpr std::size_t max_open_tabs = 16;
/// The DevTools command that turns on page events. Its id is too high to collide with the host's command ids.
constexpr std::string_view follow_page_events = R"({"id":2000000000,"method":"Page.enable"})";

/// The connection to one browser tab, and the answers and events received on it.
struct Tab {
    Tab(asio::io_context& io, std::string its_id) : id(std::move(its_id)), stream(io) {}

    void take(std::string message) {
        const auto is_event = [&](const std::string& name) {
            return message.starts_with(R"({"method":"Page.)" + name + '"');
        };
        // DevTools gives a tab and its main frame the same id.
        const auto is_main_frame = [&](const std::string& field) {
            return message.find('"' + field + R"(":")" + id + '"') != std::string::npos;
        };
        if (message.starts_with(R"({"id":)" + std::to_string(awaited) + ",")) {
            news.answer = std::move(message);
        } else if (is_event("javascriptDialogOpening") || is_event("javascriptDialogClosed")) {
            news.dialog = is_event("javascriptDialogOpening");
        } else if (is_event("frameRequestedNavigation") || is_event("frameStartedNavigating")) {
            news.navigations += is_main_frame("frameId") ? 1 : 0;
        } else if (is_event("frameNavigated")) {
            news.navigations += is_main_frame("id") ? 1 : 0;
        }
    }

    const std::string id;
    beast::websocket::stream<Socket, false> stream;
    beast::flat_buffer buffer;
    /// The id of the DevTools command whose answer is being waited for.
    std::uint32_t awaited = 0;
    wire::PageNews news;
    bool closed = false;
};

/// Reads the tab's messages until the connection closes. Reading advances only while the io_context runs.
void keep_reading(const std::shared_ptr<Tab>& tab) {
    tab->stream.async_read(tab->buffer, Completion([tab](beast::error_code error, std::size_t) {
                               tab->closed = error.failed();
                               if (!tab->closed) {
                                   tab->take(beast::buffers_to_string(std::exchange(tab->buffer, {}).data()));
                                   keep_reading(tab);
                               }
                           }));
}

class Relay {
public:
    enum class Events { Ignored, Followed };

    explicit Relay(Events events) : events_(events) {}

    std::string list_targets(Instant deadline) {
        Socket socket(io_);
        connect(socket, deadline);
        beast::http::request<beast::http::empty_body> request(beast::http::verb::get, "/json/list", 11);
        request.set(beast::http::field::host, browser_host);
        beast::flat_buffer buffer;
        beast::http::response_parser<beast::http::string_body> response;
        response.body_limit(max_answer_bytes);
        if (!finish(socket, deadline,
                    [&](const Completion& done) { beast::http::async_write(socket, request, done); }) ||
            !finish(socket, deadline, [&](const Completion& done) {
                beast::http::async_read(socket, buffer, response, done);
            })) {
            throw silence();
        }
        return std::move(response.get().body());
    }

    template <typename Request>
    wire::PageNews call(const Request& request, Instant deadline) {
        io_.restart();
        io_.poll();
        std::erase_if(tabs_, [](const auto& each) { return each.second->closed; });
        Tab& tab = open(request.tab, deadline);
        tab.awaited = request.id;
        tab.news.answer.reset();
        if (!tab.news.dialog && send(tab, request.message, deadline)) {
            run_until(deadline, [&] { return tab.news.answer || tab.news.dialog || tab.closed; });
        }
        return {std::exchange(tab.news.answer, std::nullopt), tab.news.dialog, tab.news.navigations};
    }

private:
    static wire::Refusal silence() {
        return {wire::Fault::Unavailable, "The browser is not answering. Take a screenshot to see why."};
    }

    void run_until(Instant deadline, const std::function<bool()>& done) {
        io_.restart();
        while (!done() && io_.run_one_until(deadline) > 0) {
        }
    }

    /// Runs one operation until it ends or the deadline passes. Returns false if it fails or is too late.
    bool finish(Socket& socket, Instant deadline, const std::function<void(const Completion&)>& start) {
        std::optional<beast::error_code> result;
        start([&](beast::error_code error, std::size_t) { result = error; });
        run_until(deadline, [&] { return result.has_value(); });
        if (!result) {
            socket.close();
            for (io_.restart(); !result; io_.run_one()) {
            }
            return false;
        }
        return !*result;
    }

    bool send(Tab& tab, std::string_view message, Instant deadline) {
        return finish(tab.stream.next_layer(), deadline,
                      [&](const Completion& done) { tab.stream.async_write(asio::buffer(message), done); });
    }

    void connect(Socket& socket, Instant deadline) {
        const asio::ip::tcp::endpoint address(asio::ip::address_v4::loopback(), wire::devtools_port);
        if (!finish(socket, deadline, [&](const Completion& done) {
                socket.async_connect(address, [done](beast::error_code error) { done(error, 0); });
            })) {
            throw wire::Refusal(
                wire::Fault::Unsupported,
                "No browser in the guest has its debugging port open. Send the op 'prepare' with "
                "'relaunch': true.");
        }
        socket.set_option(asio::ip::tcp::no_delay(true));
    }

    Tab& open(const std::string& id, Instant deadline) {
        if (const auto found = tabs_.find(id); found != tabs_.end()) {
            return *found->second;
        }
        const auto tab = std::make_shared<Tab>(io_, id);
        tab->stream.read_message_max(max_answer_bytes);
        connect(tab->stream.next_layer(), deadline);
        if (!finish(tab->stream.next_layer(), deadline,
                    [&](const Completion& done) {
                        tab->stream.async_handshake(browser_host, "/devtools/page/" + id,
                                                    [done](beast::error_code error) { done(error, 0); });
                    }) ||
            (events_ == Events::Followed && !send(*tab, follow_page_events, deadline))) {
            throw silence();
        }
        if (tabs_.size() == max_open_tabs) {
            tabs_.extract(tabs_.begin()).mapped()->stream.next_layer().close();
        }
        keep_reading(tab);
        return *(tabs_[id] = tab);
    }

    const Events events_;
    asio::io_context io_;
    std::map<std::string, std::shared_ptr<Tab>> tabs_;
};

}  // namespace

void answer_browser_requests(Lane& calling, Lane& watching) {
    const auto relay = std::make_shared<Relay>(Relay::Events::Ignored);
    calling.handle_timed<wire::ListTargets>(
        [relay](wire::ListTargets, Instant deadline) { return relay->list_targets(deadline); });
    calling.handle_timed<wire::CallBrowser>([relay](const wire::CallBrowser& request, Instant deadline) {
        return relay->call(request, deadline).answer;
    });

    const auto watch = std::make_shared<Relay>(Relay::Events::Followed);
    watching.handle_timed<wire::ListWatchedTargets>(
        [watch](wire::ListWatchedTargets, Instant deadline) { return watch->list_targets(deadline); });
    watching.handle_timed<wire::WatchPage>(
        [watch](const wire::WatchPage& request, Instant deadline) { return watch->call(request, deadline); });
}

}  // namespace screenhost::guest
