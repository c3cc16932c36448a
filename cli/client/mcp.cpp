#include <iostream>
#include <mutex>
#include <thread>

#include "cli/client/remote.hpp"
#include "cli/commands.hpp"
#include "common/text.hpp"
#include "guest/core/worker.hpp"

namespace screenhost::cli {
namespace {

/// So that a call which waits holds up no other.
constexpr std::size_t max_calls_at_once = 16;

/// Carries MCP's messages between standard input and output, one on each line, and the server.
class Bridge {
public:
    void run() {
        for (std::string line; std::getline(std::cin, line);) {
            if (line.find_first_not_of(" \t\r") != std::string::npos) {
                start(line);
            }
        }
        // What has been asked is still answered.
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [this] { return idle_.size() == lines_.size(); });
    }

private:
    struct Line {
        Remote remote;
        guest::Worker worker;
    };

    void start(const std::string& message) {
        std::unique_lock lock(mutex_);
        if (idle_.empty() && lines_.size() < max_calls_at_once) {
            idle_.push_back(&lines_.emplace_back());
        }
        freed_.wait(lock, [this] { return !idle_.empty(); });
        Line* line = idle_.back();
        idle_.pop_back();
        line->worker.add([this, line, message] {
            const std::string answer = relay(line->remote, message);
            const std::scoped_lock held(mutex_);
            std::cout << answer << std::flush;
            idle_.push_back(line);
            freed_.notify_all();
        });
    }

    /// The answer ends its line, or is empty.
    static std::string relay(Remote& remote, const std::string& text) {
        Json message;
        try {
            message = Json::parse(without_bom(text));
        } catch (const Error&) {
            message = Json::object();  // The server says what is wrong with it.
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
            return message.has("id")
                       ? Json::object({{"jsonrpc", "2.0"}, {"id", message["id"]}, {"error", failure}})
                                 .dump() +
                             "\n"
                       : "";
        }
    }

    std::mutex mutex_;
    std::condition_variable freed_;
    std::vector<Line*> idle_;
    std::deque<Line> lines_;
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
