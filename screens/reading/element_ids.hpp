#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace screenhost::screens {

/// The span of time between two inputs to a screen.
struct Moment {
    int incarnation = 0;
    std::int64_t input_seq = 0;

    auto operator<=>(const Moment&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct ListedElement {
    std::string handle;
    std::uint32_t window = 0;
    /// The element was last listed at this moment.
    Moment moment;
};

/// Numbers one screen's elements. An element keeps its number from one reading to the next. A number is
/// reused only after all numbers have been used, so an outdated number does not name another element.
class ElementIds {
public:
    static constexpr int max_id = 99'999;

    int add(ListedElement element);
    std::optional<ListedElement> find(int id) const;

private:
    using Name = std::pair<int, std::string>;

    mutable std::mutex mutex_;
    std::map<Name, int> ids_;
    std::map<int, ListedElement> elements_;
    int last_id_ = 0;
};

}  // namespace screenhost::screens
