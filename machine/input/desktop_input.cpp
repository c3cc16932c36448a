#include "machine/input/desktop_input.hpp"

#include "common/chores.hpp"
#include "common/scope_guard.hpp"
#include "guest/desktop/keys.hpp"

namespace screenhost::machine {
namespace {

/// How long to wait for the guest to acknowledge the release of keys and buttons.
constexpr auto release_limit = 1s;

}  // namespace

void DesktopInput::run(const Budget& budget, const std::function<void(Call&)>& steps) {
    InputStream stream(monitor_, desktop_, pressed_, budget);
    KeyPlanner planner(desktop_, stream, budget);
    Call call{stream, planner};
    const ScopeGuard conclude([&] {
        if (stream.has_sent()) {
            application_.note_input();
        }
        if (stream.has_failed()) {
            synced_session_.reset();
        } else if (stream.has_sent() && stream.session() == 0) {
            // Unacknowledged key releases may be lost, so ask the guest which keys are down once it answers.
            synced_session_ = 0;
        }
        if (call.typed != nullptr) {
            *call.typed = stream.characters_typed();
        }
    });
    Pressed before = pressed_;
    try {
        stream.begin();
        release_strays(stream, budget);
        before = pressed_;
        steps(call);
        stream.drain();
    } catch (const Error& error) {
        if (!stream.has_sent()) {
            throw error.may_have_applied() ? unavailable(error.what()) : error;
        }
        best_effort("release keys",
                    [&] { stream.release(before, budget.stopped() ? stopped_call_limit : release_limit); });
        std::erase_if(held_, [&](const auto& held) { return !pressed_.keys.contains(held.second.back()); });
        throw Error(Code::OutcomeUnknown, error.what());
    }
    planner.finish();
}

void DesktopInput::release_all(const Budget& budget) {
    InputStream stream(monitor_, desktop_, pressed_, budget);
    held_.clear();
    live_keys_ = {};
    const auto synced = std::exchange(synced_session_, std::nullopt);
    stream.release({}, release_limit);
    synced_session_ = synced;
    release_strays(stream, budget);
}

// Releases keys whose state in the guest may differ from `pressed_`. A killed server leaves keys down, and a
// guest that has rebooted has forgotten the keys that we hold down.
void DesktopInput::release_strays(InputStream& stream, const Budget& budget) {
    if (synced_session_ && (*synced_session_ == stream.session() || stream.session() == 0)) {
        return;
    }
    std::optional<std::vector<Key>> down;
    if (stream.session() != 0) {
        down = desktop_.try_call(wire::desktop::ListKeysDown{},
                                 budget.at_most(std::min(500ms, budget.left() / 2)));
    }
    // Releasing every key takes half a second. If time runs out, the next call continues with `strays_`.
    if (down || strays_.empty()) {
        strays_.clear();
        for (const wire::desktop::KeyInfo& info : wire::desktop::all_keys()) {
            if (!down || pressed_.keys.contains(info.key) || std::ranges::count(*down, info.key) > 0) {
                strays_.push_back(info.key);
            }
        }
    }
    stream.select(qmp::PointerDevice::Tablet);
    stream.release_unknown(strays_);
    pressed_ = {};
    held_.clear();
    synced_session_ = stream.session();
}

std::vector<KeyMove> DesktopInput::presses(std::span<const wire::desktop::Stroke> strokes) const {
    std::set<Key> down = pressed_.keys;
    std::vector<KeyMove> moves;
    for (const wire::desktop::Stroke& stroke : strokes) {
        // Press AltGr before Shift. In some layouts, Shift followed by AltGr is the Compose key.
        for (const Key key : {stroke.alt_gr, stroke.shift, stroke.key}) {
            if (key != 0 && down.insert(key).second) {
                moves.push_back({key, true});
            }
        }
    }
    return moves;
}

std::vector<KeyMove> releases_of(std::span<const KeyMove> presses) {
    std::vector<KeyMove> moves;
    for (auto press = presses.rbegin(); press != presses.rend(); ++press) {
        moves.push_back({press->key, false});
    }
    return moves;
}

}  // namespace screenhost::machine
