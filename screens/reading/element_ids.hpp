#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace screenhost::screens {

/// Identifies the span of time between two inputs to a screen, by the boot and the count of inputs.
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

    int add(ListedElement element) {
        constexpr int kept = 10'000;
        const std::scoped_lock lock(mutex_);
        const Name name(element.moment.incarnation, element.handle);
        if (const auto known = ids_.find(name); known != ids_.end()) {
            ListedElement& listed = elements_.at(known->second);
            listed.window = element.window;
            listed.moment = std::max(listed.moment, element.moment);
            return known->second;
        }
        if (elements_.size() >= kept) {
            // Drop the elements listed before the last input. At twice the limit, drop all elements.
            const bool all = elements_.size() >= 2 * kept;
            if (all || last_id_ % 1000 == 0) {
                std::erase_if(elements_,
                              [&](const auto& entry) { return all || entry.second.moment < element.moment; });
                std::erase_if(ids_, [&](const auto& entry) { return !elements_.contains(entry.second); });
            }
        }
        do {
            last_id_ = last_id_ % max_id + 1;
        } while (elements_.contains(last_id_));
        elements_[last_id_] = std::move(element);
        return ids_[name] = last_id_;
    }

    std::optional<ListedElement> find(int id) const {
        const std::scoped_lock lock(mutex_);
        const auto found = elements_.find(id);
        return found != elements_.end() ? std::optional(found->second) : std::nullopt;
    }

private:
    using Name = std::pair<int, std::string>;

    mutable std::mutex mutex_;
    std::map<Name, int> ids_;
    std::map<int, ListedElement> elements_;
    int last_id_ = 0;
};

}  // namespace screenhost::screens
