#include "api/routes/action_summary.hpp"

#include <fmt/format.h>

namespace screenhost::api {
namespace {

namespace action = screens::action;

/// Returns a summary such as "click (450, 280)". It includes `keys` only if `detailed` is set, because
/// keystrokes can spell a password.
std::string describe(const screens::Action& one, const std::string& keys, bool detailed) {
    if (const auto* type = std::get_if<action::Type>(&one.what)) {
        return type->secret ? "type the secret " + *type->secret
                            : fmt::format("type {} chars", type->text.size());
    }
    if (one.element) {
        return fmt::format("{} e{}", one.type, *one.element);
    }
    if (const auto* launch = std::get_if<action::Launch>(&one.what); launch != nullptr && detailed) {
        return "launch " + launch->app;
    }
    if (const auto* window = std::get_if<action::Arrange>(&one.what);
        window != nullptr && window->x && window->y) {
        return fmt::format("{} ({}, {})", one.type, *window->x, *window->y);
    }
    if (const std::vector<Point> points = points_of(one); points.size() == 1) {
        return fmt::format("{} ({}, {})", one.type, points.front().x, points.front().y);
    }
    return detailed && !keys.empty() ? one.type + " " + keys : one.type;
}

struct PointsOf {
    static std::vector<Point> of(const std::optional<Point>& point) {
        return point ? std::vector{*point} : std::vector<Point>();
    }

    std::vector<Point> operator()(const action::Click& click) const { return of(click.at); }
    std::vector<Point> operator()(const action::Move& move) const { return of(move.to); }
    std::vector<Point> operator()(const action::SetButton& button) const { return of(button.at); }
    std::vector<Point> operator()(const action::Scroll& scroll) const { return of(scroll.at); }
    std::vector<Point> operator()(const action::Drag& drag) const { return drag.path; }
    std::vector<Point> operator()(const auto& /*other*/) const { return {}; }
};

}  // namespace

std::vector<Point> points_of(const screens::Action& action) {
    return std::visit(PointsOf(), action.what);
}

void summarize_actions(Call& call, const std::vector<screens::Action>& actions,
                       const std::vector<std::string>& keys) {
    const auto summary = [&](bool detailed) {
        std::vector<std::string> parts(actions.size());
        for (std::size_t i = 0; i < parts.size(); ++i) {
            parts[i] = describe(actions[i], keys.at(i), detailed);
        }
        return fmt::format("{}", fmt::join(parts, "; "));
    };
    call.summarize(summary(false), summary(true));
}

}  // namespace screenhost::api
