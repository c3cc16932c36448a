#include "common/text.hpp"
#include "common/undo.hpp"
#include "display/change.hpp"
#include "screens/actions.hpp"
#include "screens/control.hpp"
#include "screens/space.hpp"

namespace screenhost::screens {
namespace {

/// Carries out one action.
struct Performer {
    const Context& context;
    Camera& camera;
    const Pass& pass;
    Size space;
    ActionResult& result;
    machine::Input& input = pass.machine().input();
    HeldInput& held = pass.screen().held;
    const Budget& budget = pass.budget();

    Point on_desktop(Point point) const { return rescale(point, space, input.desktop_size(budget)); }

    std::optional<Point> on_desktop(const std::optional<Point>& point) const {
        return point ? std::optional(on_desktop(*point)) : std::nullopt;
    }

    void pause(Millis time) const {
        if (time > 0ms && !budget.pause(time)) {
            pass.check();
            throw unavailable("The call ran out of time.");
        }
    }

    void report_cursor(const std::optional<Point>& at = {}) const {
        result.cursor = at ? *at : rescale(input.locate(budget), input.desktop_size(budget), space);
    }

    /// For what follows an action's first events: from then on, a failure has an unknown outcome.
    static void having_begun(const std::function<void()>& rest) {
        try {
            rest();
        } catch (const Error& error) {
            throw Error(Code::OutcomeUnknown, std::string("The action was cut short. ") + error.what());
        }
    }

    void operator()(const action::Click& click) const {
        report_cursor(click.at);
        input.click(on_desktop(click.at), click.button, click.count, click.modifiers, budget);
    }

    void operator()(const action::Move& move) const {
        report_cursor(move.to);
        input.move(on_desktop(move.to), budget);
        having_begun([&] { pause(move.dwell); });
    }

    void operator()(const action::SetButton& set) const {
        report_cursor(set.at);
        if (set.at) {
            input.move(on_desktop(*set.at), budget);
        }
        having_begun([&] { held.set_button(input, set.button, set.down, context.clock.now(), budget); });
    }

    void operator()(action::Drag drag) const {
        report_cursor(drag.path.back());
        for (Point& point : drag.path) {
            point = on_desktop(point);
        }
        input.drag(drag.path, drag.button, drag.modifiers, budget);
    }

    void operator()(const action::Scroll& scroll) const {
        report_cursor(scroll.at);
        input.scroll(on_desktop(scroll.at), scroll.dx, scroll.dy, scroll.modifiers, budget);
    }

    void operator()(const action::Type& type) const {
        std::size_t& typed = result.typed_chars.emplace(0);
        if (type.paste) {
            // A person's keys and mouse wait behind this.
            input.paste(to_utf8(type.text), pass.caller().is_person() ? budget.at_most(4s) : budget);
            typed = type.text.size();
        } else {
            input.type(type.text, type.delay, typed, budget);
        }
        if (type.enter) {
            having_begun([&] { input.tap(qmp::parse_chord("enter"), budget); });
        }
    }

    void operator()(const action::Press& press) const {
        const auto once = [&] {
            if (press.hold == 0ms) {
                return input.tap(press.keys, budget);
            }
            input.set_keys(press.keys, true, budget);
            having_begun([&] {
                pause(press.hold);
                input.set_keys(press.keys, false, budget);
            });
        };
        once();
        for (int i = 1; i < press.repeat; ++i) {
            having_begun(once);
        }
    }

    void operator()(const action::SetKeys& set) const {
        held.set_keys(input, set.keys, set.down, context.clock.now(), budget);
    }
    void operator()(const action::Wait& wait) const { pause(wait.time); }
    void operator()(const action::Settle& settle) const { camera.capture(pass, settle.options); }
    void operator()(const action::CursorPosition& /*position*/) const { report_cursor(); }

    void operator()(action::Look look) const {
        look.options.space = space;
        result.screenshot = camera.take(pass, look.options);
    }
};

class BatchRun {
public:
    BatchRun(const Context& context, Camera& camera, Pass& pass, const Batch& batch)
        : context_(context), camera_(camera), pass_(pass), batch_(batch), screen_(pass.screen()) {
        if (batch.screenshot_id) {
            planned_on_ = camera.recall(pass, *batch.screenshot_id);
        }
        result_.space = choose_space();
        for (const Action& action : batch.actions) {
            result_.results.push_back({action.type});
        }
    }

    BatchResult run() {
        const TurnQueue::Ticket turn = pass_.await_turn(check_batch(batch_, result_.space));
        refuse_if_stale();
        refuse_if_blind();
        const bool watching = batch_.after != AfterShot::None;
        if (watching) {
            first_frame_ = last_frame_ = camera_.capture(pass_).frame;
        }
        // Looked up now, since a screenshot within the batch replaces it.
        if (planned_on_) {
            first_frame_ = camera_.frame_of(screen_, planned_on_->id);
        }
        for (std::size_t i = 0; i < batch_.actions.size() && !result_.failure; ++i) {
            step(i, watching);
        }
        if (watching) {
            attach_after_shot();
        }
        return std::move(result_);
    }

private:
    Size choose_space() const {
        if (planned_on_ && batch_.space && *batch_.space != planned_on_->space) {
            throw invalid(
                "space", Problem::Conflict,
                fmt::format("'space' is {}x{}, but the named screenshot is {}x{}. Leave 'space' out.",
                            batch_.space->width, batch_.space->height, planned_on_->space.width,
                            planned_on_->space.height));
        }
        if (planned_on_ || batch_.space) {
            return planned_on_ ? planned_on_->space : *batch_.space;
        }
        return display::default_picture_size(desktop_size());
    }

    Size desktop_size() const { return pass_.machine().input().desktop_size(pass_.budget()); }

    void refuse_if_stale() const {
        if (!planned_on_) {
            return;
        }
        const std::int64_t acted_since = screen_.inputs_done - planned_on_->input_seq;
        const bool restarted = screen_.row().incarnation != planned_on_->incarnation;
        if (restarted || acted_since != 0 || desktop_size() != planned_on_->desktop) {
            const char* cause = restarted ? "The screen restarted"
                                          : (acted_since != 0 ? "Input ran" : "The desktop changed size");
            throw Error(
                Code::StaleObservation,
                fmt::format("{} after that screenshot, so nothing was done. Take a new screenshot.", cause))
                .with("acted_since", acted_since)
                .with("restarted", restarted);
        }
    }

    void refuse_if_blind() const {
        if (!pass_.caller().is_person() && must_look(screen_.row(), pass_.caller().actor) &&
            std::any_of(batch_.actions.begin(), batch_.actions.end(), is_input)) {
            throw Error(
                Code::StaleObservation,
                "A person has used the screen since this key last saw it, so nothing was done. Take a "
                "new screenshot.")
                .with("acted_since", 1)
                .with("restarted", false);
        }
    }

    void step(std::size_t index, bool watching) {
        const Action& action = batch_.actions[index];
        ActionResult& result = result_.results[index];
        const Performer performer{context_, camera_, pass_, result_.space, result};
        auto began = Budget::Steady::now();
        try {
            if (index > 0) {
                performer.pause(batch_.gap);
            }
            if (watching && unwatched_ != nullptr && is_input(action)) {
                note_change(camera_.capture(pass_).frame);
            }
            began = Budget::Steady::now();
            if (is_input(action)) {
                send_input(performer, action);
                unwatched_ = &result;
            } else {
                std::visit(performer, action.what);
                pass_.check();
            }
            result.status = ActionStatus::Ok;
        } catch (const std::exception& exception) {
            fail(result, as_error(exception));
        }
        result.duration = std::chrono::round<Millis>(Budget::Steady::now() - began);
    }

    void send_input(const Performer& performer, const Action& action) {
        pass_.check();
        if (pass_.caller().is_person()) {
            const auto* type = std::get_if<action::Type>(&action.what);
            note_person_input(context_, screen_, pass_.caller().actor,
                              type != nullptr && type->paste ? Pasting::Yes : Pasting::No);
        }
        keep_paste_from_keys(pass_);
        screen_.held.release_due(performer.input, context_.clock.now(), pass_.budget());
        // Stored first, so that earlier screenshots are stale even if the server dies during the action.
        screen_.update(Saving::Required, [&](Status& status) {
            status.row.input_seq = screen_.inputs_done + 1;
            if (!pass_.caller().is_person()) {
                status.row.last_action_at = context_.clock.now();
            }
        });
        Undo count([&] {
            ++screen_.inputs_done;
            sent_input_ = true;
        });
        try {
            std::visit(performer, action.what);
        } catch (const Error& error) {
            if (!error.may_have_applied()) {
                count.dismiss();
            }
            throw;
        }
    }

    void fail(ActionResult& result, const Error& error) {
        if (!sent_input_) {
            pass_.check();
            throw error;
        }
        result.status = ActionStatus::Failed;
        result.error = error;
        if (const std::optional<Error> cause = pass_.interruption();
            cause && cause->code() == Code::ControlHeld) {
            result.error = error.may_have_applied() ? cause->midway() : *cause;
        }
        result.cursor.reset();
        result.screenshot.reset();
        result_.failure = result.error->code();
        // The actions that would have let go of a key will not run. What fails here is tried again later.
        screen_.held.distrust();
        const Undo release(
            [&] { screen_.held.release_due(pass_.machine().input(), context_.clock.now(), Budget(400ms)); });
    }

    void note_change(const display::FramePtr& frame) {
        if (unwatched_ != nullptr) {
            std::exchange(unwatched_, nullptr)->screen_changed =
                display::visibly_differs(*last_frame_, *frame);
        }
        last_frame_ = frame;
    }

    void attach_after_shot() {
        try {
            Capture capture = camera_.capture(pass_, batch_.after_options.settle);
            note_change(capture.frame);
            result_.screenshot_unchanged = batch_.after == AfterShot::IfChanged && first_frame_ &&
                                           !display::visibly_differs(*first_frame_, *capture.frame);
            if (!result_.screenshot_unchanged) {
                result_.screenshot = camera_.develop(pass_, std::move(capture), batch_.after_options);
            }
        } catch (const std::exception& error) {
            // The caller must still learn which actions ran.
            if (!sent_input_) {
                throw;
            }
            if (!pass_.interruption()) {
                spdlog::warn("No screenshot after the actions on {}: {}", screen_.id(), error.what());
            }
        }
    }

    const Context& context_;
    Camera& camera_;
    Pass& pass_;
    const Batch& batch_;
    Screen& screen_;
    std::optional<store::ScreenshotRow> planned_on_;
    BatchResult result_;
    bool sent_input_ = false;
    /// What `if_changed` compares with.
    display::FramePtr first_frame_;
    /// The desktop before the input action whose effect has not been looked at yet.
    display::FramePtr last_frame_;
    ActionResult* unwatched_ = nullptr;
};

}  // namespace

BatchResult run_batch(const Context& context, Camera& camera, Pass& pass, const Batch& batch) {
    return BatchRun(context, camera, pass, batch).run();
}

}  // namespace screenhost::screens
