#pragma once

#include <set>
#include <tuple>

#include "guest/wire/files.hpp"

namespace screenhost::guest {

/// Collects one page of a listing, sorted with folders first and then by name. It holds only one page in
/// memory, however large the folder is.
class FolderPage {
public:
    FolderPage(std::optional<wire::Entry> after, std::size_t limit)
        : after_(std::move(after)), limit_(limit) {}

    void offer(wire::Entry entry) {
        const bool has_place = page_.size() < limit_ || (limit_ > 0 && Order()(entry, *page_.rbegin()));
        if (has_place && (!after_ || Order()(*after_, entry))) {
            page_.insert(std::move(entry));
        }
        if (page_.size() > limit_) {
            page_.erase(std::prev(page_.end()));
        }
    }

    std::vector<wire::Entry> entries() const { return {page_.begin(), page_.end()}; }

private:
    struct Order {
        static auto rank(const wire::Entry& entry) {
            return std::tuple(entry.type != wire::EntryType::Dir, std::string_view(entry.name));
        }
        bool operator()(const wire::Entry& one, const wire::Entry& other) const {
            return rank(one) < rank(other);
        }
    };

    std::optional<wire::Entry> after_;
    std::size_t limit_;
    std::set<wire::Entry, Order> page_;
};

}  // namespace screenhost::guest
