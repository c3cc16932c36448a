#include <spdlog/spdlog.h>

#include "api/routes/batch_reader.hpp"
#include "api/routes/common.hpp"
#include "api/routes/shots.hpp"
#include "api/tools/dialect.hpp"
#include "common/text.hpp"
#include "screens/actions/pending_input.hpp"

namespace screenhost::api {
namespace {

using ReadDialect = std::unique_ptr<tools::Dialect> (*)(const Json&);

/// Whether the model can do better at its next try. The rest is for its caller to deal with.
bool is_for_the_model(const Error& error) {
    static const std::set<Code> codes = {Code::InvalidArgument,       Code::CoordinateOutOfRange,
                                         Code::BatchTooLong,          Code::StaleObservation,
                                         Code::UnsupportedCapability, Code::OutcomeUnknown};
    return codes.contains(error.code());
}

/// A model's computer-use call, from the request to the block that answers it.
class ToolCall {
public:
    ToolCall(Call& call, ReadDialect read) : call_(call), dialect_(read(call.body.json())) {
        batch_.after_options = read_shot_options(call.query);
        batch_.after_options.settle.emplace();
        batch_.screenshot_id = call.query["screenshot_id"].text(40);
        batch_.own_space = true;
        const Field confirmed = call.query["confirmed"];
        const bool agreed = confirmed.boolean().value_or(false);
        call.query.finish();
        call.record_parameters();
        if (const std::optional<std::string> concern = dialect_->concern(); concern && !agreed) {
            throw confirmed.error(Problem::Required,
                                  "is required: the vendor wants a person to agree to this call. If one "
                                  "does, send it again with ?confirmed=true. " +
                                      clip(*concern, 700));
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
        Json result = dialect_->result(outcome_);
        // The whole block is still there, for a loop that goes on.
        Reply reply = failure_ && !dialect_->carries_failures()
                          ? error_reply(*failure_, call_.pass.request_id())
                          : Reply();
        call_.repeat_body = reply.body.empty() ? result : Json::parse(reply.body).set("result", result);
        return answer(call_.repeat_body->deep_copy(), reply.status);
    }

    /// `body` is a result with no screenshot yet, or an error beside one.
    Reply answer(const Json& body, int status = 200) {
        Json result = body.has("error") ? body["result"] : body;
        if (result.is_null()) {
            return json_reply(body, status);
        }
        const tools::Showing showing = dialect_->showing();
        if (!shot_ && (showing == tools::Showing::Always ||
                       (showing == tools::Showing::OnSuccess && !result.has("is_error")))) {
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
        const tools::Plan plan = dialect_->plan(picture);
        batch_.space = plan.space.value_or(picture);
        for (const Json& each : plan.actions.items()) {
            Fields fields(each, "", Notation::Json);
            batch_.actions.push_back(read_action(each["type"].as_string(), fields));
            if (auto* zoom = std::get_if<screens::action::Look>(&batch_.actions.back().what)) {
                const std::optional<Rect> region = zoom->options.region;
                zoom->options = options;
                zoom->options.region = region;
            }
        }
        const bool zooms = plan.actions.at(0)["type"] == "zoom";
        batch_.after = zooms || dialect_->showing() == tools::Showing::Never ? screens::AfterShot::None
                                                                             : screens::AfterShot::After;
        note_batch(call_, batch_, plan.actions);
        call_.note.row.summary = batch_.actions.empty() ? "screenshot" : call_.note.row.summary;
        if (plan.url) {
            open_url(*plan.url);
        }

        screens::BatchResult done = screens::run_batch(call_.service.action_services, call_.pass, batch_);
        acted_ = std::any_of(batch_.actions.begin(), batch_.actions.end(), screens::is_input);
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
        for (const Json& step : {Json::object({{"op", "prepare"}, {"relaunch", true}}),
                                 Json::object({{"op", "navigate"}, {"url", url}, {"read_after", false}})}) {
            Fields fields(step, "", Notation::Json);
            batch_.actions.push_back({"page", "", read_page_step(fields)});
        }
        call_.note.row.summary = "page navigate";
        call_.note.detailed_summary.clear();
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
    const std::unique_ptr<tools::Dialect> dialect_;
    screens::Batch batch_;
    tools::Outcome outcome_;
    std::optional<Error> failure_;
    std::optional<screens::Shot> shot_;
    bool acted_ = false;
};

}  // namespace

void add_tool_routes(Routes& routes) {
    const auto add = [&](const std::string& vendor, const char* operation, ReadDialect read) {
        routes.push_back({"POST",
                          "/v1/screens/{screen_id}/tools/" + vendor,
                          operation,
                          {Permission::Control, screens::Target::Input},
                          Recorded::ForKeys,
                          [read](Call& call) { return ToolCall(call, read).run(); },
                          Payload::Json,
                          [read](Call& call, const Json& stored) {
                              return ToolCall(call, read).answer(stored.deep_copy());
                          }});
    };
    add("anthropic", "runAnthropicTool", tools::read_anthropic);
    add("openai", "runOpenAiTool", tools::read_openai);
    add("gemini", "runGeminiTool", tools::read_gemini);
}

}  // namespace screenhost::api
