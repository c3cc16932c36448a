#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "display/frame.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {

struct Patch {
    Point at;
    Frame pixels;
};

/// A live copy of a desktop, without the pointer. One thread paints it. Any number of readers each take what
/// has changed since they last looked, so a slow reader skips frames and costs no memory.
class Mirror {
public:
    /// Increases with each change to the picture. Zero means that there has been no picture yet.
    using Version = std::uint64_t;
    /// A listener is called for as long as its subscription lives, and never after.
    using Subscription = std::shared_ptr<void>;

    struct Changes {
        /// The size is zero while there is no picture.
        Size size;
        Version version = 0;
        /// The patches do not overlap.
        std::vector<Patch> patches;
    };

    /// Replaces the whole picture. Each pixel is the bytes B, G, R and one that is ignored.
    /// A size that is too large for a screenshot leaves no picture.
    void replace(Size size, const std::uint8_t* bgrx, std::size_t stride);
    /// Replaces `area` of the picture. `bgrx` holds only that area. Pixels outside the picture are ignored.
    void paint(Rect area, const std::uint8_t* bgrx, std::size_t stride);
    /// Drops the picture. Call it once the picture can no longer be kept up to date.
    void clear();
    /// Calls the listeners without a change to the picture, as when the pointer has moved.
    void wake();

    /// Returns the whole picture, or null if there is none. Calls share one frame until a pixel changes.
    FramePtr frame();
    /// Returns patches for all changes after `since`, and for the areas in `also`, clipped to the picture.
    Changes changes(Version since, std::span<const Rect> also = {}) const;
    /// The listener is called after each change, and must neither block nor use the mirror.
    Subscription subscribe(std::function<void()> listener);

private:
    struct Listeners {
        std::mutex mutex;
        std::list<std::function<void()>> all;
    };

    /// A patch that a reader still holds.
    struct SharedPatch {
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
    /// The frame that frame() returned. It shares `rgb_`, so the next change must copy the pixels first.
    FramePtr frame_;
    /// The version at which each tile last changed, row by row.
    std::vector<Version> tiles_;
    /// A cache of the current version's patches, so that readers who ask for the same area share one copy.
    mutable std::vector<SharedPatch> shared_patches_;

    /// The list is shared, so that a subscription may outlive the mirror.
    std::shared_ptr<Listeners> listeners_ = std::make_shared<Listeners>();
};

}  // namespace screenhost::display
