#include "screens/actions/pending_input.hpp"

#include "screens/reading/screenshots.hpp"

namespace screenhost::screens {
namespace {

Budget share_for_waiting(const Pass& pass, Millis limit) {
    return pass.budget().at_most(std::min<Millis>(limit, pass.budget().left() * 3 / 5));
}

}  // namespace

bool await_input_handled(const Pass& pass, Millis limit) {
    return pass.machine().input().await_handled(share_for_waiting(pass, limit));
}

void require_input_handled(const Pass& pass) {
    if (!await_input_handled(pass)) {
        pass.check();
        throw unavailable(
            "The application in front has not yet handled all input, so the answer could be out of date. Try "
            "again once it responds.");
    }
}

bool await_ready_for_input(const Pass& pass) {
    const machine::Readiness readiness =
        pass.machine().input().await_readiness(share_for_waiting(pass, catch_up_patience));
    pass.check();
    if (readiness == machine::Readiness::Loading) {
        throw stale(
            "The browser is still loading a page, which would not get this input, so nothing was done. "
            "Take a new screenshot.");
    }
    return readiness == machine::Readiness::Ready;
}

}  // namespace screenhost::screens
