#include "common/chores.hpp"
#include "common/scope_guard.hpp"
#include "display/change.hpp"
#include "screens/actions/pending_input.hpp"
#include "screens/actions/window_notes.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

/// Whether a loading page would drop the action. Releases do not count, as they must never be delayed.
struct IsDroppable {
    bool operator()(const action::Click& /*click*/) const { return true; }
    bool operator()(const action::Drag& /*drag*/) const { return true; }
    bool operator()(const action::Scroll& /*scroll*/) const { return true; }
    bool operator()(const action::Type& /*type*/) const { return true; }
    bool operator()(const action::Press& /*press*/) const { return true; }
    bool operator()(const action::SetButton& set) const { return set.down; }
    bool operator()(const action::SetKeys& set) const { return set.down; }
    bool operator()(const auto& /*other*/) const { return false; }
};

class BatchRun {
public:
    BatchRun(const ActionServices& services, Pass& pass, const Batch& batch)
        : services_(services), pass_(pass), batch_(batch) {
        if (batch.screenshot_id) {
            planned_on_ = screenshots_.recall(pass, *batch.screenshot_id);
        }
        result_.space = choose_space();
        for (const Action& action : batch.actions) {
            result_.results.push_back({action.type});
        }
    }

    BatchResult run() {
        const TurnQueue::Ticket turn = pass_.await_turn(check_batch(batch_, result_.space));
        if (planned_on_) {
            refuse_if_stale(pass_, *planned_on_);
        }
        if (std::ranges::any_of(batch_.actions, is_input)) {
            pass_.check_may_send_input();
            require_look(pass_);
        }
        look_up_names();
        const bool watching = batch_.after != AfterShot::None;
        if (watching) {
            first_frame_ = last_frame_ = screenshots_.capture(pass_).frame;
        }
        // Fetch the named screenshot's frame now, since a screenshot within the batch would evict it.
        if (planned_on_) {
            first_frame_ = screenshots_.frame_of(screen_, planned_on_->id);
        }
        for (std::size_t i = 0; i < batch_.actions.size() && !result_.failure; ++i) {
            step(i, watching);
        }
        await_application();
        if (batch_.expect) {
            judge(*batch_.expect);
        }
        if (watching) {
            try_to_attach("screenshot", [&] { attach_after_shot(); });
        }
        if (batch_.tree) {
            try_to_attach("tree", [&] { attach_tree(*batch_.tree); });
        }
        windows_.conclude(result_);
        return std::move(result_);
    }

private:
    Size choose_space() const {
        if (batch_.own_space) {
            return batch_.space.value();
        }
        if (planned_on_ && batch_.space && *batch_.space != planned_on_->space) {
            throw invalid(
                "space", Problem::Conflict,
                fmt::format("'space' is {}x{}, but the named screenshot is {}x{}. Leave 'space' out.",
                            batch_.space->width, batch_.space->height, planned_on_->space.width,
                            planned_on_->space.height));
        }
        if (planned_on_) {
            return planned_on_->space;
        }
        if (batch_.space) {
            return *batch_.space;
        }
        return display::default_picture_size(pass_.machine().input().desktop_size(pass_.budget()));
    }

    /// Checks every element and secret that the batch names, before any action runs.
    void look_up_names() {
        for (const Action& action : batch_.actions) {
            look_up(action.element);
            if (const auto* type = std::get_if<action::Type>(&action.what); type != nullptr && type->secret) {
                services_.secrets.require(screen_.id(), *type->secret, action.field + "secret");
            }
        }
        for (const Condition& condition :
             batch_.expect ? batch_.expect->conditions : std::vector<Condition>()) {
            look_up(condition.element);
        }
    }

    void look_up(const std::optional<int>& id) {
        if (!id) {
            return;
        }
        const std::string name = fmt::format("e{}", *id);
        const std::optional<ListedElement> listed = screen_.elements.find(*id);
        const Moment now{screen_.incarnation(), screen_.inputs_done};
        if (listed && listed->moment != now && !planned_on_) {
            throw stale(
                fmt::format("Input has run since {} was listed, so nothing was done. Read the tree again.",
                            name),
                std::max<std::int64_t>(0, now.input_seq - listed->moment.input_seq),
                listed->moment.incarnation != now.incarnation);
        }
        if (!listed || listed->moment != now) {
            throw Error(
                Code::ElementNotFound,
                fmt::format("{} has not been listed since the last input. Read the tree again.", name))
                .with("element", name);
        }
        elements_[*id] = *listed;
    }

    void step(std::size_t index, bool watching) {
        const Action& action = batch_.actions[index];
        ActionResult& result = result_.results[index];
        result.element = action.element;
        const ListedElement* element = action.element ? &elements_.at(*action.element) : nullptr;
        ActionRunner runner{services_, pass_, result_.space, action, element, result};
        auto began = Budget::Steady::now();
        try {
            if (index > 0) {
                runner.pause(batch_.gap);
            }
            // Agents wait for a page to load. People can see it, so never wait on the guest helper.
            if (!pass_.caller().is_person() && std::visit(IsDroppable(), action.what)) {
                result_.input_pending |= !await_ready_for_input(pass_);
            }
            if (watching && unwatched_ != nullptr && is_input(action)) {
                note_change(screenshots_.capture(pass_).frame);
            }
            windows_.before_action();
            began = Budget::Steady::now();
            if (is_input(action)) {
                runner.aim(planned_on_ ? first_frame_ : nullptr);
                send_input(runner, action);
                result_.input_pending |= result.input_pending;
                unwatched_ = &result;
                windows_.after_input(runner);
            } else {
                std::visit(runner, action.what);
                pass_.check();
            }
            result.status = ActionStatus::Ok;
        } catch (const std::exception& exception) {
            const Error error = as_error(exception);
            fail(result, error.details().contains("element")
                             ? error.with("action_index", static_cast<std::int64_t>(index))
                             : error);
        }
        result.duration = std::chrono::round<Millis>(Budget::Steady::now() - began);
    }

    void send_input(const ActionRunner& runner, const Action& action) {
        pass_.check();
        if (pass_.caller().is_person()) {
            note_person_input(context_, screen_, pass_.caller().actor);
        }
        keep_paste_from_keys(pass_);
        screen_.held.act_for(pass_.credential());
        screen_.held.release_due(runner.input, context_.steady.now(), pass_.budget());
        // Store the new input count first, so earlier screenshots are stale even if the server dies here.
        screen_.update(Saving::Required, [&](Status& status) {
            status.row.input_seq = screen_.inputs_done + 1;
            if (!pass_.caller().is_person()) {
                status.row.last_action_at = context_.clock.now();
            }
        });
        ScopeGuard count([&] {
            ++screen_.inputs_done;
            sent_input_ = true;
        });
        try {
            std::visit(runner, action.what);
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
            cause && (cause->code() == Code::ControlHeld || pass_.credential_ending())) {
            result.error = error.may_have_applied() ? cause->midway() : *cause;
        }
        result.cursor.reset();
        result.screenshot.reset();
        result.afterwards.reset();
        result.window.reset();
        result_.failure = result.error->code();
        // Release all keyboard keys, since the remaining actions will not. A failure is retried later.
        screen_.held.distrust();
        best_effort("release keys after a failed action", [&] {
            screen_.held.release_due(pass_.machine().input(), context_.steady.now(), Budget(400ms));
        });
    }

    void note_change(const display::FramePtr& frame) {
        if (unwatched_ != nullptr) {
            std::exchange(unwatched_, nullptr)->screen_changed =
                display::visibly_differs(*last_frame_, *frame);
        }
        last_frame_ = frame;
    }

    /// Lets the application catch up with the input after typing, or before an expectation is checked.
    void await_application() {
        if (result_.failure || result_.input_pending || pass_.caller().is_person()) {
            return;
        }
        const bool typed = std::ranges::any_of(batch_.actions, [](const Action& action) {
            return std::holds_alternative<action::Type>(action.what);
        });
        if (typed) {
            result_.input_pending = !await_input_handled(pass_);
        } else if (batch_.expect) {
            result_.input_pending =
                !await_input_handled(pass_, std::max<Millis>(batch_.expect->timeout / 2, 2s));
        }
    }

    void judge(Expectation expectation) {
        expectation.timeout = result_.failure ? 0ms : expectation.timeout;
        Verdict& verdict = result_.expectation.emplace(
            await_expectation(pass_, expectation, elements_, services_.secrets.of(screen_.id())));
        if (result_.failure) {
            verdict.finding = ConditionStatus::Unknown;
            verdict.reason = "An action failed.";
        }
    }

    void attach_tree(const TreeOptions& options) {
        if (!result_.screenshot && !result_.screenshot_unchanged) {
            screenshots_.capture(pass_, batch_.after_options.settle);
        }
        result_.tree = services_.desktop_reader.read(
            pass_, options, result_.screenshot ? std::optional(result_.screenshot->id) : std::nullopt);
    }

    void attach_after_shot() {
        Screenshots::reserve_memory(pass_, batch_.after_options);
        Capture capture = screenshots_.capture(pass_, batch_.after_options.settle);
        note_change(capture.frame);
        result_.screenshot_unchanged = batch_.after == AfterShot::IfChanged && first_frame_ &&
                                       !display::visibly_differs(*first_frame_, *capture.frame);
        if (!result_.screenshot_unchanged) {
            result_.screenshot = screenshots_.make_shot(pass_, std::move(capture), batch_.after_options);
        }
    }

    void try_to_attach(const char* what, const std::function<void()>& attach) {
        try {
            attach();
        } catch (const std::exception& error) {
            // Once input has been sent, do not throw: the caller must still learn which actions ran.
            if (!sent_input_) {
                throw;
            }
            if (!pass_.interruption() && as_error(error).code() != Code::UnsupportedCapability) {
                spdlog::warn("No {} after the actions on {}: {}", what, screen_.id(), error.what());
            }
        }
    }

    const ActionServices& services_;
    const Context& context_ = services_.context;
    Screenshots& screenshots_ = services_.screenshots;
    Pass& pass_;
    const Batch& batch_;
    Screen& screen_ = pass_.screen();
    std::optional<store::ScreenshotRow> planned_on_;
    std::map<int, ListedElement> elements_;
    BatchResult result_;
    WindowNotes windows_{services_, pass_, batch_.notes_windows};
    bool sent_input_ = false;
    /// `if_changed` and guards compare the desktop with this frame.
    display::FramePtr first_frame_;
    /// `unwatched_` is the last input not yet checked for a visible effect; `last_frame_` precedes it.
    display::FramePtr last_frame_;
    ActionResult* unwatched_ = nullptr;
};

}  // namespace

BatchResult run_batch(const ActionServices& services, Pass& pass, const Batch& batch) {
    RightOfWay& right_of_way = pass.screen().right_of_way;
    right_of_way.claim();
    const ScopeGuard release([&] { right_of_way.release(); });
    return BatchRun(services, pass, batch).run();
}

}  // namespace screenhost::screens
