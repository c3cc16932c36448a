#include <iostream>
#include <mutex>

#include "cli/client/remote.hpp"
#include "cli/commands.hpp"
#include "common/text.hpp"
#include "guest/core/worker.hpp"

namespace screenhost::cli {
namespace {

/// How many MCP calls can run concurrently, so that a slow call does not block the others.
constexpr std::size_t max_calls_at_once = 16;

/// Relays MCP messages, one per line, between stdin/stdout and the server.
class Bridge {
public:
    void run() {
        for (std::string line; std::getline(std::cin, line);) {
            if (line.find_first_not_of(" \t\r") != std::string::npos) {
                start(line);
            }
        }
        // Stdin has ended. Wait until the calls still in progress have been answered.
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [this] { return idle_.size() == connections_.size(); });
    }

private:
    struct Connection {
        Remote remote;
        guest::Worker worker;
    };

    void start(const std::string& message) {
        std::unique_lock lock(mutex_);
        if (idle_.empty() && connections_.size() < max_calls_at_once) {
            idle_.push_back(&connections_.emplace_back());
        }
        freed_.wait(lock, [this] { return !idle_.empty(); });
        Connection* connection = idle_.back();
        idle_.pop_back();
        connection->worker.add([this, connection, message] {
            const std::string answer = relay(connection->remote, message);
            const std::scoped_lock held(mutex_);
            std::cout << answer << std::flush;
            idle_.push_back(connection);
            freed_.notify_all();
        });
    }

    /// Sends one message to the server. Returns the reply with its newline, or "" if there is no reply.
    static std::string relay(Remote& remote, const std::string& text) {
        Json message;
        try {
            message = Json::parse(without_bom(text));
        } catch (const Error&) {
            message = Json::object();  // Send the text anyway: the server reports the syntax error.
        }
        HttpRequest request{"POST", "/mcp", {{"Content-Type", "application/json"}}, text};
        request.once = true;
        if (const Json revision = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"];
            !revision.is_null()) {
            for (const auto& [header, value] : {std::pair("MCP-Protocol-Version", revision),
                                                {"Mcp-Method", message["method"]},
                                                {"Mcp-Name", message["params"]["name"]}}) {
                if (value.is_string() && value.dump() == '"' + value.as_string() + '"') {
                    request.headers[header] = value.as_string();
                }
            }
        }
        try {
            HttpReply reply = remote.send_unchecked(request);
            if (reply.status >= 400 && !reply.body.starts_with(R"({"jsonrpc")")) {
                remote.refuse(reply);
            }
            return std::move(reply.body);
        } catch (const std::exception& error) {
            std::cerr << "screenhost: " << error.what() << '\n';
            const Json failure = Json::object({{"code", -32603}, {"message", error.what()}});
            const Json answer = Json::object({{"jsonrpc", "2.0"}, {"id", message["id"]}, {"error", failure}});
            return message.has("id") ? answer.dump() + "\n" : "";
        }
    }

    std::mutex mutex_;
    std::condition_variable freed_;
    std::vector<Connection*> idle_;
    std::deque<Connection> connections_;
};

}  // namespace

void add_mcp_command(CLI::App& app) {
    app.add_subcommand("mcp", "Offer the server's MCP tools on standard input and output")->callback([] {
        std::ios::sync_with_stdio(false);
        std::cin.tie(nullptr);
        const Remote has_a_key;
        Bridge().run();
    });
}

}  // namespace screenhost::cli
