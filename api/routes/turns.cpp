// Runs the computer-use calls in a model's turn (one response of the model), each as an inner call. A turn
// can take longer than one request may, so the reply's `next` tells the client where to resume.

#include "api/inner_calls.hpp"
#include "api/models/dialect.hpp"
#include "common/crypto.hpp"

namespace screenhost::api {
namespace {

using models::Turn;
using models::Vendor;

/// A request starts no new call after this long, so that even the slowest call ends before its deadline.
constexpr Seconds time_for_starting_calls{1};

/// The part of a turn that one request runs.
class TurnRequest {
public:
    explicit TurnRequest(Call& call) : call_(call), index_(call.body["next"]["index"].integer().value_or(0)) {
        const std::string given_key = call.request.header("idempotency-key");
        key_ = call.body["next"]["key"].text().value_or(given_key.empty() ? random_text(32)
                                                                          : sha256_hex(given_key));
        for (const Field& failure : call.body["next"]["failures"].list()) {
            turn_.failures.push(failure.text());
        }
    }

    Reply run() {
        const Vendor& vendor =
            **std::ranges::find(models::vendors, lower_case(*call_.body["vendor"].text()), &Vendor::name);
        turn_.run = [&](const Json& one) { return run_call(vendor, one); };
        for (const Json& items = call_.body.json()["items"]; index_ < items.size(); ++index_) {
            if (!vendor.is_call(items.at(index_))) {
                continue;
            }
            if (is_full()) {
                return reply_with(json_reply(Json::object()), position());
            }
            try {
                vendor.answer(items.at(index_), turn_);
            } catch (const Refused& refused) {
                // A retryable failure may only mean that this request ran short of time. Resume at that call.
                const bool can_wait =
                    turn_.results.size() > 0 && refused.reply.json["error"]["retryable"] == true;
                return reply_with(can_wait ? json_reply(Json::object()) : error_of(refused.reply),
                                  position());
            } catch (const Error& error) {
                return reply_with(error_reply(error, call_.pass.request_id()), position());
            }
        }
        if (vendor.finish != nullptr) {
            vendor.finish(turn_);
        }
        return reply_with(json_reply(Json::object()), {});
    }

private:
    Turn::Answer run_call(const Vendor& vendor, const Json& one) {
        // A person's confirmation covers only this request's first call, where the last request stopped.
        Json query = call_.query.json().deep_copy();
        if (turn_.results.size() > 0) {
            query.erase("confirmed");
        }
        // Each call's Idempotency-Key is the same in every request of the turn, so no call can run twice.
        const InnerCall inner{vendor.operation,
                              call_.path,
                              query,
                              one,
                              {{"idempotency-key", key_ + "/" + std::to_string(index_)}}};
        try {
            return {calls_.send(inner).json};
        } catch (const Refused& refused) {
            const Json result = refused.reply.json["result"];
            return result.is_null() ? throw : Turn::Answer{result, refused.what()};
        }
    }

    bool is_full() const {
        const bool late = Budget::Steady::now() - call_.pass.arrived_at() > time_for_starting_calls;
        return turn_.results.size() > 0 && (late || calls_.images.size() >= screens::max_images);
    }

    Json position() const {
        return Json::object({{"index", index_}, {"key", key_}, {"failures", turn_.failures}});
    }

    static Reply error_of(const Reply& inner) {
        Reply reply = json_reply(inner.json, inner.status);
        if (const Json delay = inner.json["error"]["retry_after"]; !delay.is_null()) {
            reply.headers["Retry-After"] = delay.dump();
        }
        return reply;
    }

    Reply reply_with(Reply reply, const Json& next) {
        if (reply.status >= 400) {
            call_.note.row.result = reply.json["error"]["code"].as_string();
        }
        reply.json.set("results", turn_.results).set("next", next);
        reply.images = std::move(calls_.images);
        return reply;
    }

    Call& call_;
    InnerCalls calls_{call_};
    /// The index in `items` of the next item to answer.
    std::size_t index_;
    std::string key_;
    Turn turn_;
};

}  // namespace

Handlers turn_handlers() {
    return {{"runTurn", [](Call& call) { return TurnRequest(call).run(); }}};
}

}  // namespace screenhost::api
