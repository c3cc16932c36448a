#include "screens/actions/expectation.hpp"

#include "common/text.hpp"
#include "screens/reading/search.hpp"

namespace screenhost::screens {
namespace {

using wire::Trait;

constexpr Millis expectation_interval = 100ms;
/// The least time that a check of the conditions gets, even if it begins just before the timeout.
constexpr Millis shortest_check = 2s;

ConditionStatus status_of(bool holds) {
    return holds ? ConditionStatus::Satisfied : ConditionStatus::Unsatisfied;
}

/// Checks one condition. It looks only at masked text, so that no condition can reveal a secret.
struct ConditionChecker {
    machine::Applications& applications;
    const std::map<int, ListedElement>& elements;
    const Mask& secrets;
    Budget budget;

    Observation element(const Condition& wanted) const {
        const std::vector<wire::Node> found =
            applications.inspect(elements.at(wanted.element.value()).handle, false, budget);
        if (found.empty()) {
            throw Error(Code::ElementGone, "The element has gone.");
        }
        const wire::Node& node = found.front();
        if ((wanted.value || wanted.value_contains) && !node.value) {
            throw Error(Code::UnsupportedCapability, "The element has no value that can be read.");
        }
        const std::string name = masked(node.name, secrets);
        const std::string value = masked(node.value.value_or(""), secrets);
        const auto fits = [](const std::optional<bool>& asked, bool actual) {
            return asked.value_or(actual) == actual;
        };
        return {status_of(wanted.value.value_or(value) == value &&
                          mentions(value, wanted.value_contains.value_or("")) &&
                          mentions(name, wanted.name_contains.value_or("")) &&
                          fits(wanted.enabled, !node.is(Trait::Disabled)) &&
                          fits(wanted.selected, node.is(Trait::Selected)) &&
                          fits(wanted.checked, is_on(node)) && fits(wanted.focused, node.is(Trait::Focused))),
                node.value ? value : name};
    }

    Observation text(const wire::Window& window, const Condition& wanted) const {
        const wire::Term term = term_of(wanted.text.value());
        const auto share = static_cast<std::uint32_t>((budget.left() * 3 / 4).count());
        const wire::Tree tree = applications.read_tree({window, {term}, {}, 1000, share}, budget);
        for (const wire::Node& node : tree.nodes) {
            for (const std::string& text : {node.name, node.description, node.value.value_or("")}) {
                if (const std::string shown = masked(text, secrets);
                    !node.is(Trait::Closed) && contains(shown, term)) {
                    return {status_of(!wanted.gone), shown};
                }
            }
        }
        if (tree.cut != wire::Cut::None) {
            throw unavailable("The window could not be read in time.");
        }
        return {status_of(wanted.gone)};
    }

    Observation operator()(const Condition& wanted) const {
        if (wanted.element) {
            return element(wanted);
        }
        const std::optional<wire::Window> window = active_in(applications.windows(budget));
        if (!window) {
            return {status_of(wanted.gone)};
        }
        const std::string title = masked(window->title, secrets);
        if (wanted.text) {
            return text(*window, wanted);
        }
        return {status_of(mentions(title, wanted.window_title.value()) != wanted.gone), title};
    }
};

}  // namespace

Verdict await_expectation(const Pass& pass, const Expectation& expectation,
                          const std::map<int, ListedElement>& elements, const Mask& secrets) {
    const auto began = Budget::Steady::now();
    const Budget patience = pass.budget().at_most(expectation.timeout);
    Verdict verdict;
    for (bool held_before = false;; held_before = verdict.finding == ConditionStatus::Satisfied) {
        const ConditionChecker check{pass.machine().applications(), elements, secrets,
                                     pass.budget().at_most(std::max(patience.left(), shortest_check))};
        verdict = {.finding = ConditionStatus::Satisfied};
        for (const Condition& condition : expectation.conditions) {
            Observation& observation = verdict.observations.emplace_back();
            try {
                observation = check(condition);
            } catch (const Error& error) {
                verdict.reason = clip(error.what(), 200);
            }
            verdict.finding = std::max(verdict.finding, observation.finding);
        }
        if ((held_before && verdict.finding == ConditionStatus::Satisfied) ||
            !patience.pause(expectation_interval)) {
            break;
        }
    }
    if (pass.interruption()) {
        verdict = {.reason = "The call was interrupted.",
                   .observations = std::vector<Observation>(expectation.conditions.size())};
    }
    verdict.waited = std::chrono::round<Millis>(Budget::Steady::now() - began);
    return verdict;
}

}  // namespace screenhost::screens
