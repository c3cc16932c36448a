#include "common/log.hpp"

#include <algorithm>

#include <spdlog/details/log_msg.h>

#include "common/time.hpp"

namespace screenhost {
namespace {

thread_local std::vector<Json> thread_log_fields;

class LineFormatter final : public spdlog::formatter {
public:
    explicit LineFormatter(LogFormat format) : format_(format) {}

    void format(const spdlog::details::log_msg& message, spdlog::memory_buf_t& out) override {
        const std::string time = format_time(std::chrono::floor<Millis>(message.time));
        const spdlog::string_view_t level = spdlog::level::to_string_view(message.level);
        std::string text(message.payload.data(), message.payload.size());
        Json json = Json::object(
            {{"time", time}, {"level", std::string_view(level.data(), level.size())}, {"message", text}});
        // A guest's words must not pass for a line of ours.
        std::replace_if(
            text.begin(), text.end(), [](unsigned char c) { return std::iscntrl(c); }, ' ');
        for (const Json& fields : thread_log_fields) {
            for (const auto& [name, value] : fields.members()) {
                if (!value.is_null()) {
                    json.set(name, value);
                    text += " " + name + "=" + value.dump();
                }
            }
        }
        const std::string line =
            format_ == LogFormat::Json ? json.dump() : fmt::format("{} {} {}", time, level, text);
        out.append(line);
        out.push_back('\n');
    }

    std::unique_ptr<spdlog::formatter> clone() const override { return log_formatter(format_); }

private:
    LogFormat format_;
};

}  // namespace

std::unique_ptr<spdlog::formatter> log_formatter(LogFormat format) {
    return std::make_unique<LineFormatter>(format);
}

LogFields::LogFields(Json fields) {
    thread_log_fields.push_back(std::move(fields));
}

LogFields::~LogFields() {
    thread_log_fields.pop_back();
}

}  // namespace screenhost
