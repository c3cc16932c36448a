#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "common/names.hpp"

namespace screenhost {

enum class Code {
    InvalidArgument,
    CoordinateOutOfRange,
    BatchTooLong,
    Unauthenticated,
    QuotaExceeded,
    PermissionDenied,
    HumanOnly,
    CsrfRejected,
    ScreenNotFound,
    NotFound,
    FileNotFound,
    ControlHeld,
    StaleObservation,
    ScreenNotRunning,
    OperationInProgress,
    NoCapacity,
    IdempotencyKeyInUse,
    UnsupportedCapability,
    ElementNotFound,
    ElementGone,
    ElementNotVisible,
    PayloadTooLarge,
    UnsupportedMediaType,
    IdempotencyKeyReused,
    SecretBlocked,
    RateLimited,
    Internal,
    PortUnreachable,
    ScreenUnavailable,
    OutcomeUnknown,
};

constexpr auto names_of(Code /*tag*/) {
    return make_names("INVALID_ARGUMENT", "COORDINATE_OUT_OF_RANGE", "BATCH_TOO_LONG", "UNAUTHENTICATED",
                      "QUOTA_EXCEEDED", "PERMISSION_DENIED", "HUMAN_ONLY", "CSRF_REJECTED",
                      "SCREEN_NOT_FOUND", "NOT_FOUND", "FILE_NOT_FOUND", "CONTROL_HELD", "STALE_OBSERVATION",
                      "SCREEN_NOT_RUNNING", "OPERATION_IN_PROGRESS", "NO_CAPACITY", "IDEMPOTENCY_KEY_IN_USE",
                      "UNSUPPORTED_CAPABILITY", "ELEMENT_NOT_FOUND", "ELEMENT_GONE", "ELEMENT_NOT_VISIBLE",
                      "PAYLOAD_TOO_LARGE", "UNSUPPORTED_MEDIA_TYPE", "IDEMPOTENCY_KEY_REUSED",
                      "SECRET_BLOCKED", "RATE_LIMITED", "INTERNAL", "PORT_UNREACHABLE", "SCREEN_UNAVAILABLE",
                      "OUTCOME_UNKNOWN");
}

/// What is wrong with a field of a request.
enum class Problem { Required, UnknownField, Malformed, TooLong, OutOfRange, Conflict };

constexpr auto names_of(Problem /*tag*/) {
    return make_names("required", "unknown_field", "malformed", "too_long", "out_of_range", "conflict");
}

/// The one error type. Its message is shown to the caller, and names the cause and the fix. Every code but
/// OutcomeUnknown and Internal promises that the call changed nothing, unless the error is marked midway().
class Error : public std::runtime_error {
public:
    using Detail = std::variant<bool, std::int64_t, std::string, std::vector<std::int64_t>>;

    Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

    Error with(const std::string& name, Detail value) const;
    Error retry_after(std::chrono::seconds delay) const;
    Error saying(const std::string& message) const;
    /// Returns a copy marked as thrown partway through the work, so the call may have changed something.
    Error midway() const;

    Code code() const { return code_; }
    const std::map<std::string, Detail>& details() const { return details_; }
    std::optional<std::chrono::seconds> retry_delay() const { return retry_delay_; }
    bool may_have_applied() const {
        return midway_ || code_ == Code::OutcomeUnknown || code_ == Code::Internal;
    }

private:
    Code code_;
    bool midway_ = false;
    std::map<std::string, Detail> details_;
    std::optional<std::chrono::seconds> retry_delay_;
};

Error invalid(const std::string& field, Problem problem, const std::string& message);

/// Returns a SCREEN_UNAVAILABLE error that the caller may retry.
Error unavailable(const std::string& message);

/// Returns an INTERNAL error for a failed system call: "<what>: <text of errno>".
Error errno_error(const std::string& what);

/// Returns the exception itself if it is an Error, and otherwise an INTERNAL error with its text.
Error as_error(const std::exception& exception);

}  // namespace screenhost
