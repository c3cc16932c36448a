#include "api/message.hpp"

#include "common/text.hpp"

namespace screenhost::api {
namespace {

int status_of(Code code) {
    switch (code) {
        case Code::InvalidArgument:
        case Code::CoordinateOutOfRange:
        case Code::BatchTooLong:
            return 400;
        case Code::Unauthenticated:
            return 401;
        case Code::QuotaExceeded:
            return 402;
        case Code::PermissionDenied:
        case Code::HumanOnly:
        case Code::CsrfRejected:
            return 403;
        case Code::ScreenNotFound:
        case Code::NotFound:
        case Code::FileNotFound:
            return 404;
        case Code::ControlHeld:
        case Code::StaleObservation:
        case Code::ScreenNotRunning:
        case Code::OperationInProgress:
        case Code::NoCapacity:
        case Code::IdempotencyKeyInUse:
        case Code::UnsupportedCapability:
        case Code::ElementNotFound:
        case Code::ElementGone:
        case Code::ElementNotVisible:
            return 409;
        case Code::PayloadTooLarge:
            return 413;
        case Code::UnsupportedMediaType:
            return 415;
        case Code::IdempotencyKeyReused:
        case Code::SecretBlocked:
            return 422;
        case Code::RateLimited:
            return 429;
        case Code::Internal:
            return 500;
        case Code::PortUnreachable:
            return 502;
        case Code::ScreenUnavailable:
            return 503;
        case Code::OutcomeUnknown:
            return 504;
    }
    return 500;
}

struct DetailToJson {
    Json operator()(const std::vector<std::int64_t>& numbers) const {
        return Json::array_of(numbers, std::identity());
    }
    Json operator()(const auto& value) const { return value; }
};

}  // namespace

std::string Request::header(const std::string& lower_case_name) const {
    const auto found = headers.find(lower_case_name);
    return found != headers.end() ? found->second : "";
}

Reply json_reply(const Json& body, int status) {
    return {status, {{"Content-Type", "application/json"}}, "", body};
}

std::size_t Reply::memory_needed() const {
    std::size_t bytes = body.size();
    for (const Attachment& image : images) {
        bytes += image.bytes.size() * 7 / 3;
    }
    return bytes;
}

void write_json(Reply& reply) {
    if (!reply.json.is_null()) {
        reply.body = std::exchange(reply.json, {}).dump() + "\n";
    }
}

void write_images(Reply& reply) {
    if (reply.images.empty()) {
        return;
    }
    const std::string text = std::exchange(reply.body, {});
    std::size_t size = text.size();
    for (const Attachment& image : reply.images) {
        size += image.bytes.size() / 3 * 4 + 4;
    }
    reply.body.reserve(size);
    std::size_t done = 0;
    for (const Attachment& image : std::exchange(reply.images, {})) {
        const std::size_t at = text.find(image.stand_in, done);
        reply.body.append(text, done, at - done);
        append_base64(reply.body, image.bytes);
        done = at + image.stand_in.size();
    }
    reply.body.append(text, done);
}

Json error_json(const Error& error, const std::string& request_id) {
    Json details = Json::object();
    for (const auto& [name, value] : error.details()) {
        details.set(name, std::visit(DetailToJson(), value));
    }
    const std::optional<Seconds> delay = error.retry_delay();
    // CONTROL_HELD is never retryable: an action planned before a person took control is out of date.
    const bool retryable = !error.may_have_applied() && error.code() != Code::ControlHeld &&
                           (delay || error.code() == Code::ScreenUnavailable);
    return Json::object({{"code", name_of(error.code())},
                         {"message", clip(error.what(), 1000)},
                         {"request_id", request_id},
                         {"retryable", retryable},
                         {"retry_after", delay ? Json(delay->count()) : Json()},
                         {"outcome", error.may_have_applied() ? "unknown" : "not_applied"},
                         {"details", details}});
}

Reply error_reply(const Error& error, const std::string& request_id) {
    Reply reply =
        json_reply(Json::object({{"error", error_json(error, request_id)}}), status_of(error.code()));
    if (const std::optional<Seconds> delay = error.retry_delay()) {
        reply.headers["Retry-After"] = std::to_string(delay->count());
    }
    if (error.code() == Code::Unauthenticated) {
        reply.headers["WWW-Authenticate"] = "Bearer";
    }
    return reply;
}

}  // namespace screenhost::api
