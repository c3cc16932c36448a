#include "screens/reading/element_ids.hpp"

namespace screenhost::screens {

int ElementIds::add(ListedElement element) {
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
        // Elements of earlier moments are dropped. Those of this moment stay until the table has doubled.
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

std::optional<ListedElement> ElementIds::find(int id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = elements_.find(id);
    return found != elements_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace screenhost::screens
