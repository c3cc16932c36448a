#include "api/http/rest_server.hpp"

#include <future>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <pistache/endpoint.h>
#include <pistache/router.h>

#include "common/scope_guard.hpp"

namespace screenhost::api {
namespace {

constexpr std::size_t max_relayed_bytes = 16 << 10;

/// Pistache sends only headers that have a class.
class PlainHeader final : public Pistache::Http::Header::Header {
public:
    PlainHeader(std::string name, std::string value) : name_(std::move(name)), value_(std::move(value)) {}

    const char* name() const override { return name_.c_str(); }
    void write(std::ostream& out) const override { out << value_; }
#ifdef SAFE_HEADER_CAST
    uint64_t hash() const override {
        return 0;
    }
#endif

private:
    std::string name_;
    std::string value_;
};

/// What a Pistache handler hands over.
struct Routed {
    std::string body;
    Pistache::Http::ResponseWriter writer;
};

const std::map<std::string, Pistache::Http::Method> pistache_methods = {
    {"GET", Pistache::Http::Method::Get},
    {"POST", Pistache::Http::Method::Post},
    {"PUT", Pistache::Http::Method::Put},
    {"PATCH", Pistache::Http::Method::Patch},
    {"DELETE", Pistache::Http::Method::Delete}};

}  // namespace

struct RestServer::Parts {
    void hand_over(const Pistache::Rest::Request& request, Pistache::Http::ResponseWriter writer) {
        const auto id = request.headers().tryGetRaw("Request-Id");
        std::unique_lock lock(mutex);
        auto entry = waiting.extract(id ? id->value() : "");
        lock.unlock();
        if (entry) {
            entry.mapped().set_value({request.body(), std::move(writer)});
        } else {
            // Another program on this host has found the port. It cannot guess an id.
            writer.send(Pistache::Http::Code::Forbidden);
        }
    }

    std::mutex mutex;
    std::map<std::string, std::promise<Routed>> waiting;
    Pistache::Rest::Router router;
    Pistache::Http::Endpoint endpoint{Pistache::Address(Pistache::Ipv4::loopback(), Pistache::Port(0))};
};

RestServer::RestServer() : parts_(std::make_unique<Parts>()) {
    for (const Route& route : all_routes()) {
        std::string pattern = route.path;
        std::replace(pattern.begin(), pattern.end(), '{', ':');
        std::erase(pattern, '}');
        parts_->router.addRoute(
            pistache_methods.at(route.method), pattern,
            [this](const Pistache::Rest::Request& request, Pistache::Http::ResponseWriter writer) {
                parts_->hand_over(request, std::move(writer));
                return Pistache::Rest::Route::Result::Ok;
            });
    }
    // The listener has the time limits. Pistache would also count a handler's time against them.
    constexpr auto never = std::chrono::years(10);
    using Pistache::Tcp::Options;
    parts_->endpoint.init(
        Pistache::Http::Endpoint::options()
            .threads(static_cast<int>(std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U)))
            .flags(Options::NoDelay | Options::CloseOnExec)
            .backlog(1024)
            .maxRequestSize(2 * max_relayed_bytes)
            .headerTimeout(never)
            .bodyTimeout(never)
            .keepaliveTimeout(never));
    parts_->endpoint.setHandler(parts_->router.handler());
    parts_->endpoint.serveThreaded();
}

RestServer::~RestServer() {
    parts_->endpoint.shutdown();
}

Stream RestServer::connect() const {
    const sockaddr_in address{AF_INET, htons(parts_->endpoint.getPort()), {htonl(INADDR_LOOPBACK)}};
    Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw unavailable(errno_error("The server cannot reach its own REST port").what());
    }
    return Stream(std::move(socket));
}

Reply RestServer::relay(Stream& upstream, Exchange& exchange, const Route& route, const std::string& body) {
    namespace http = boost::beast::http;
    std::unique_lock lock(parts_->mutex);
    std::future<Routed> handed_over = parts_->waiting[exchange.id()].get_future();
    lock.unlock();
    const ScopeGuard withdraw([&] {
        const std::scoped_lock again(parts_->mutex);
        parts_->waiting.erase(exchange.id());
    });

    // None of the caller's own path, query or headers go along: Pistache fails on odd ones, and
    // the exchange has them.
    std::string path = route.path;
    std::erase_if(path, [](char c) { return c == '{' || c == '}'; });
    // Nor does a large body, which Pistache would copy several times.
    const bool relayed = body.size() <= max_relayed_bytes;
    http::request<http::string_body> request(http::string_to_verb(route.method), path, 11,
                                             relayed ? body : "");
    request.set("Request-Id", exchange.id());
    request.set(http::field::connection, "keep-alive");
    request.prepare_payload();
    upstream.set_budget(Budget(10s));
    http::write(upstream, request);
    if (handed_over.wait_for(10s) != std::future_status::ready) {
        throw unavailable("The server is too busy to route the call. Try again shortly.");
    }

    Routed routed = handed_over.get();
    Reply reply = exchange.run(relayed ? routed.body : body);
    for (const auto& [name, value] : reply.headers) {
        routed.writer.headers().add(std::make_shared<PlainHeader>(name, value));
    }
    // Pistache would copy a picture several times, so the listener sends that itself, as it does a file.
    const bool direct = reply.body.size() > max_relayed_bytes;
    routed.writer.send(static_cast<Pistache::Http::Code>(reply.status), direct ? "" : reply.body);

    boost::beast::flat_buffer buffer;
    buffer.reserve(max_relayed_bytes);
    http::response_parser<http::string_body> response;
    upstream.set_budget(Budget(30s));
    http::read(upstream, buffer, response);
    if (!direct) {
        reply.body = std::move(response.get().body());
    }
    return reply;
}

}  // namespace screenhost::api
