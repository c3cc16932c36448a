#include <spdlog/spdlog.h>

#include "api/models/dialect.hpp"
#include "api/routes/action_summary.hpp"
#include "api/routes/screenshots.hpp"
#include "screens/actions/pending_input.hpp"

namespace screenhost::api {
namespace {

/// Whether to report the error to the model, which can correct it. Other errors go to the calling program.
bool is_for_the_model(const Error& error) {
    static const std::set<Code> codes = {Code::InvalidArgument,       Code::CoordinateOutOfRange,
                                         Code::BatchTooLong,          Code::StaleObservation,
                                         Code::UnsupportedCapability, Code::OutcomeUnknown};
    return codes.contains(error.code());
}

/// Runs one computer-use call of a model, and builds the result in the vendor's format.
class ToolCall {
public:
    ToolCall(Call& call, const models::Vendor& vendor)
        : call_(call), dialect_(vendor.read(call.body.json())) {
        batch_.after_options = read_shot_options(call.query);
        batch_.after_options.settle.emplace();
        batch_.screenshot_id = call.query["screenshot_id"].text();
        batch_.own_space = true;
        const Field confirmed = call.query["confirmed"];
        if (const auto check = dialect_->safety_check(); check && !confirmed.boolean().value_or(false)) {
            throw confirmed.error(Problem::Required,
                                  "is required: the vendor wants a person to agree to this call. If one "
                                  "does, send it again with ?confirmed=true. " +
                                      clip(*check, 700));
        }
    }

    Reply run() {
        try {
            perform();
        } catch (const Error& error) {
            call_.pass.check();
            if (!is_for_the_model(error)) {
                throw;
            }
            failure_ = error;
        }
        if (failure_ && failure_->code() == Code::ControlHeld) {
            throw Error(*failure_);
        }
        if (failure_) {
            outcome_.failure = failure_->what();
            call_.note.row.result = name_of(failure_->code());
        }
        if (dialect_->wants_url()) {
            find_url();
        }
        const Json result = dialect_->result(outcome_);
        Reply reply = json_reply(result);
        if (failure_ && !dialect_->carries_failures()) {
            // Send the vendor's result along with the error, so the caller can still answer the model.
            reply = error_reply(*failure_, call_.pass.request_id());
            reply.json.set("result", result);
        }
        call_.stored_reply = reply.json.deep_copy();
        call_.only_looked = !acted_;
        if (acted_ && dialect_->showing() == models::Showing::Never) {
            call_.receipt = call_.stored_reply;
        }
        return answer(reply.json, reply.status);
    }

    /// Adds the screenshot and builds the reply. `body` is a vendor's result, or an error with a `result`.
    Reply answer(const Json& body, int status = 200) {
        Json result = body.has("error") ? body["result"] : body;
        if (result.is_null()) {
            return json_reply(body, status);
        }
        const models::Showing showing = dialect_->showing();
        if (!shot_ && (showing == models::Showing::Always ||
                       (showing == models::Showing::OnSuccess && !result.has("is_error")))) {
            try {
                shot_ = call_.service.screenshots.take(call_.pass, batch_.after_options);
            } catch (const Error& error) {
                throw acted_ ? call_.pass.interruption().value_or(error).midway() : error;
            }
        }
        if (!shot_ || result.has("is_error")) {
            return json_reply(body, status);
        }
        dialect_->attach(result,
                         {fmt::format("image/{}", name_of(shot_->picture.format)), data_stand_in(*shot_)});
        Reply reply = reply_with_images(body, {&*shot_});
        reply.status = status;
        reply.headers["Kubi-Screenshot-Id"] = call_.note.row.screenshot_id.emplace(shot_->id);
        return reply;
    }

private:
    void perform() {
        const screens::ShotOptions& options = batch_.after_options;
        const Size desktop = call_.pass.machine().input().desktop_size(call_.pass.budget());
        const Size picture =
            options.full_size ? desktop : options.size.value_or(display::default_picture_size(desktop));
        const models::Plan plan = dialect_->plan(picture);
        batch_.space = plan.space.value_or(picture);
        batch_.actions = plan.actions;
        const bool zooms = plan.zooms();
        if (zooms) {
            screens::ShotOptions& zoom = std::get<screens::action::Look>(batch_.actions.front().what).options;
            const std::optional<Rect> region = zoom.region;
            zoom = options;
            zoom.region = region;
        }
        batch_.after = zooms || dialect_->showing() == models::Showing::Never ? screens::AfterShot::None
                                                                              : screens::AfterShot::After;
        batch_.actions.empty() ? call_.summarize("screenshot")
                               : summarize_actions(call_, plan.actions, plan.keys);
        if (plan.url) {
            open_url(*plan.url);
        }

        screens::BatchResult done = screens::run_batch(call_.service.action_services, call_.pass, batch_);
        acted_ = std::ranges::any_of(batch_.actions, screens::is_input);
        shot_ = std::move(zooms ? done.results.front().screenshot : done.screenshot);
        outcome_.remark = done.input_pending ? screens::input_pending_remark : plan.remark;
        for (const screens::ActionResult& result : done.results) {
            failure_ = result.error ? result.error->midway() : failure_;
            outcome_.cursor = result.type == "cursor_position" ? result.cursor : outcome_.cursor;
        }
        if (plan.lists_apps) {
            outcome_.apps.emplace();
            for (const screens::AppView& view : call_.service.desktop_reader.apps(call_.pass)) {
                outcome_.apps->push_back(view.app.name);
            }
        }
    }

    void open_url(const std::string& url) {
        using screens::action::OnPage;
        batch_.actions.push_back({"page", "", OnPage{.step = {machine::PageOp::Prepare}, .relaunch = true}});
        OnPage navigate{.step = {machine::PageOp::Navigate}, .read_after = false};
        navigate.step.value = read_url(Field(url, Notation::Json, "url"));
        batch_.actions.push_back({"page", "", navigate});
        call_.summarize("page navigate");
    }

    void find_url() {
        try {
            const std::vector<machine::Tab> tabs =
                call_.pass.machine().browser().tabs(call_.pass.budget().at_most(1s));
            call_.pass.check();
            outcome_.url = tabs.empty() ? "" : tabs.front().url;
        } catch (const Error& error) {
            spdlog::debug("A tool's result has no URL: {}", error.what());
        }
    }

    Call& call_;
    const std::unique_ptr<models::Dialect> dialect_;
    screens::Batch batch_;
    models::Outcome outcome_;
    std::optional<Error> failure_;
    std::optional<screens::Shot> shot_;
    bool acted_ = false;
};

}  // namespace

Handlers model_handlers() {
    Handlers handlers;
    for (const models::Vendor* vendor : models::vendors) {
        handlers.push_back(
            {std::string(vendor->operation), [vendor](Call& call) { return ToolCall(call, *vendor).run(); },
             [vendor](Call& call, const Json& stored) { return ToolCall(call, *vendor).answer(stored); }});
    }
    return handlers;
}

}  // namespace screenhost::api
