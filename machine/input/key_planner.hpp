#pragma once

#include <xkbcommon/xkbcommon-keysyms.h>

#include "common/text.hpp"
#include "guest/desktop/keys.hpp"
#include "machine/input/application_watch.hpp"
#include "machine/input/input_stream.hpp"

namespace screenhost::machine {

/// Whether the key is Ctrl, Alt, Meta, Super or Hyper.
inline bool starts_shortcut(qmp::Keysym key) {
    return key == XKB_KEY_Control_L || key == XKB_KEY_Control_R ||
           (key >= XKB_KEY_Meta_L && key <= XKB_KEY_Hyper_R);
}

inline bool is_modifier(qmp::Keysym key) {
    return starts_shortcut(key) || key == XKB_KEY_Shift_L || key == XKB_KEY_Shift_R ||
           key == XKB_KEY_ISO_Level3_Shift;
}

/// Lower-cases a letter's keysym for tracking held keys, so that releasing `a` ends a press of `A`.
inline qmp::Keysym held_name(qmp::Keysym key) {
    return key >= 'A' && key <= 'Z' ? key | 0x20 : key;
}

/// Returns the layout under Caps Lock, with the case of letters swapped. Non-ASCII characters are left out,
/// since the effect of Caps Lock on them is unknown.
inline wire::desktop::Layout under_caps_lock(const wire::desktop::Layout& layout) {
    wire::desktop::Layout locked;
    for (const auto& [keysym, stroke] : layout) {
        const bool letter = (keysym | 0x20) >= 'a' && (keysym | 0x20) <= 'z';
        if (qmp::character_of(keysym) < 0x80) {
            locked[letter ? keysym ^ 0x20 : keysym] = stroke;
        }
    }
    return locked;
}

/// Finds the keyboard keys to press for one call, and afterwards undoes any change to the guest's key map.
class KeyPlanner {
public:
    using Purpose = wire::desktop::Purpose;
    using Stroke = wire::desktop::Stroke;
    using Wanted = wire::desktop::Wanted;

    KeyPlanner(DesktopLink& desktop, InputStream& stream, const Budget& budget)
        : desktop_(desktop), stream_(stream), budget_(budget) {}
    KeyPlanner(const KeyPlanner&) = delete;

    ~KeyPlanner() {
        if (must_restore_) {
            desktop_.link().post(wire::desktop::RestoreKeys{});
        }
    }

    /// Returns strokes for a prefix of the text, at least one character. The next plan invalidates them.
    std::vector<Stroke> plan_text(std::span<const Wanted> text) {
        // Wait out a frozen guest here. Otherwise the rest of the text would be sent unacknowledged.
        stream_.make_room_for_all();
        return plan(text, Purpose::Text);
    }

    std::vector<Stroke> plan_chord(const qmp::Chord& chord) {
        if (chord.empty()) {
            return {};
        }
        std::vector<Wanted> wanted;
        for (const qmp::Keysym key : chord) {
            wanted.push_back({key, qmp::character_of(key)});
        }
        const bool shortcut = std::ranges::any_of(chord, starts_shortcut);
        std::vector<Stroke> strokes = plan(wanted, shortcut ? Purpose::Shortcut : Purpose::Keys);
        if (strokes.size() != chord.size()) {
            throw bad_key_plan();
        }
        return strokes;
    }

    /// Waits up to `catch_up_limit` for an application to read the input sent so far.
    void await_application(wire::desktop::AwaitApplication::Which which) {
        stream_.drain();
        // AwaitApplication cancels any RestoreKeys pending in the guest, so it must be sent again later.
        must_restore_ = true;
        desktop_.try_call(wire::desktop::AwaitApplication{which}, budget_.at_most(catch_up_limit));
    }

    /// Waits for the key map to be restored, for at most half of the remaining budget.
    void finish() {
        // A timeout here is not an error: the input has arrived, and the application is just slow to read it.
        if (must_restore_ && stream_.session() != 0) {
            must_restore_ =
                !desktop_.try_call(wire::desktop::RestoreKeys{}, budget_.at_most(budget_.left() / 2));
        }
    }

private:
    static constexpr std::size_t max_planned_keys = 1024;
    /// The timeout for PlanKeys. It exceeds the usual one because a new key map can keep the X server busy.
    static constexpr auto plan_limit = 2 * DesktopLink::patience;
    static constexpr auto catch_up_limit = 3s;

    static Error bad_key_plan() {
        return unavailable("The helper in the guest gave no usable keys. Try again, or restart the screen.");
    }

    std::vector<Stroke> plan(std::span<const Wanted> wanted, Purpose purpose) {
        stream_.drain();
        const auto start = wanted.first(std::min(wanted.size(), max_planned_keys));
        const wire::desktop::PlanKeys request{purpose, {start.begin(), start.end()}};
        auto answer = ask_guest(request);
        if (answer && answer->strokes.empty()) {
            if (!desktop_.try_call(wire::desktop::AwaitApplication{}, budget_)) {
                throw unavailable(
                    "The focused application has not yet read the characters that were typed before. "
                    "Go on once it has caught up, or use \"via\": \"paste\" for long text.");
            }
            answer = ask_guest(request);
        }
        if (!answer) {
            return plan_without_helper(wanted, purpose);
        }
        const std::vector<Stroke>& strokes = answer->strokes;
        const auto usable = [&](const Stroke& stroke) {
            return wire::desktop::can_press(stroke) || (stroke == Stroke() && purpose == Purpose::Text);
        };
        if (strokes.empty() || strokes.size() > start.size() || !std::ranges::all_of(strokes, usable)) {
            throw bad_key_plan();
        }
        // Wait until Chromium has loaded the new key map, since it drops any key press that is queued when it
        // learns of the change. The guest's helper waits only briefly for this.
        if (answer->changed && desktop_.focus().kind == wire::desktop::ClassifyFocus::Kind::Chromium &&
            !await_events_read(desktop_, budget_)) {
            throw unavailable(
                "The browser is too busy to take more characters. Go on once it has caught up.");
        }
        return strokes;
    }

    std::optional<wire::desktop::KeyPlan> ask_guest(const wire::desktop::PlanKeys& request) {
        if (stream_.session() == 0) {
            return std::nullopt;
        }
        // Assume that the key map changes: the guest may remap keys even if its answer never reaches us.
        const bool had_to_restore = std::exchange(must_restore_, true);
        try {
            auto answer = desktop_.link()
                              .begin(request, stream_.session())
                              .get<wire::desktop::KeyPlan>(budget_.at_most(plan_limit));
            must_restore_ = had_to_restore || answer.changed;
            return answer;
        } catch (const Error&) {
            if (budget_.spent() || stream_.has_sent() ||
                desktop_.acknowledging_session() == stream_.session()) {
                throw;
            }
            stream_.go_unacknowledged();
            return std::nullopt;
        }
    }

    std::vector<Stroke> plan_without_helper(std::span<const Wanted> wanted, Purpose purpose) {
        const DesktopLink::KnownKeyboard keyboard = desktop_.keyboard();
        const bool swapped = keyboard.caps_lock && purpose == Purpose::Text;
        std::vector<Stroke> strokes =
            assign_keys(wanted, swapped ? under_caps_lock(keyboard.layout) : keyboard.layout, {}).strokes;
        if (strokes.size() < wanted.size()) {
            const Wanted& missing = wanted[strokes.size()];
            const std::string name = missing.character > ' ' ? to_utf8(std::u32string(1, missing.character))
                                                             : qmp::keysym_name(missing.keysym);
            throw unavailable("The guest's keyboard has no key for '" + name +
                              "', and the helper that types such characters is not answering. Try again once "
                              "health.input is ok, or send only characters that are on the keyboard.");
        }
        return strokes;
    }

    DesktopLink& desktop_;
    InputStream& stream_;
    const Budget& budget_;
    bool must_restore_ = false;
};

}  // namespace screenhost::machine
