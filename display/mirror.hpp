#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "display/frame.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {

/// A copy of a part of a desktop.
struct Patch {
    Point at;
    Frame pixels;
};

/// A live copy of a desktop, without the pointer. One thread paints it. Any number of readers each
/// take what has changed since they last looked, so a slow one skips frames and costs no memory.
class Mirror {
public:
    /// Zero is before the first picture.
    using Version = std::uint64_t;
    /// The listener is called for as long as this lives, and never after.
    using Subscription = std::shared_ptr<void>;

    struct Changes {
        /// Empty while there is no picture.
        Size size;
        Version version = 0;
        /// They do not overlap.
        std::vector<Patch> patches;
    };

    /// Replaces the whole picture. Each pixel is the bytes B, G, R and one that is ignored.
    /// A size that is too large for a screenshot leaves no picture.
    void replace(Size size, const std::uint8_t* bgrx, std::size_t stride);
    /// Replaces a part, given as its own rows. What lies outside the picture is ignored.
    void paint(Rect area, const std::uint8_t* bgrx, std::size_t stride);
    /// Drops the picture, once it can no longer be kept up to date.
    void clear();
    /// Calls the listeners, as for a pointer that has moved.
    void wake();

    /// The whole picture, or null while there is none. It is the same frame until a pixel changes.
    FramePtr frame();
    /// Covers all that has changed after `since`, and the areas in `also`, which may reach outside.
    Changes changes(Version since, std::span<const Rect> also = {}) const;
    /// The listener is called after each change, and must neither block nor use the mirror.
    Subscription subscribe(std::function<void()> listener);

private:
    struct Listeners {
        std::mutex mutex;
        std::list<std::function<void()>> all;
    };

    /// A patch that a reader still holds.
    struct Lent {
        Rect area;
        std::weak_ptr<const std::uint8_t> rgb;
    };

    void resize(Size size);
    bool merge(Rect area, const std::uint8_t* bgrx, std::size_t stride);
    void unshare();
    void advance();
    Patch copy(Rect area) const;

    mutable std::mutex mutex_;
    Size size_;
    Version version_ = 0;
    std::shared_ptr<Scratch> rgb_;
    /// Set while `rgb_` is given out, so that the next change is made in a copy.
    FramePtr frame_;
    /// The version at which each tile last changed, row by row.
    std::vector<Version> tiles_;
    /// Of this version. Readers that keep pace ask for the same areas, and share one copy.
    mutable std::vector<Lent> lent_;

    /// Shared, so that a subscription may outlive the mirror.
    std::shared_ptr<Listeners> listeners_ = std::make_shared<Listeners>();
};

}  // namespace screenhost::display
