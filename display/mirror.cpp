#include "display/mirror.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace screenhost::display {
namespace {

constexpr int tile_side = 32;
/// Above this many patches, changes are merged into larger ones. Each costs a header and an encoder start-up.
constexpr std::size_t max_exact_patches = 48;
/// Patches below this size bypass the Scratch pool, where they would evict the blocks that screenshots use.
constexpr std::size_t min_pooled_patch_bytes = 512 << 10;
constexpr std::size_t max_shared_patches = 256;

bool fits_mirror(Size size) {
    return size.width > 0 && size.height > 0 && std::max(size.width, size.height) <= max_side &&
           std::int64_t{size.width} * size.height <= max_frame_pixels;
}

int tiles_along(int pixels) {
    return (pixels + tile_side - 1) / tile_side;
}

/// Converts one row. It stores four bytes per pixel, so `rgb` needs one spare byte at its end.
void bgrx_to_rgb(const std::uint8_t* bgrx, int width, std::uint8_t* rgb) {
    static_assert(std::endian::native == std::endian::little);
#pragma GCC unroll 4
    for (int x = 0; x < width; ++x, bgrx += 4, rgb += 3) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, bgrx, 4);
        pixel = __builtin_bswap32(pixel) >> 8;
        std::memcpy(rgb, &pixel, 4);
    }
}

/// Returns non-overlapping rectangles, measured in tiles, that cover the marked tiles. Tiles in a row are
/// joined across gaps of up to `gap`, and runs in adjacent rows are joined if they span the same columns.
std::vector<Rect> cover_tiles(const std::vector<std::uint8_t>& marks, Size grid, int gap) {
    std::vector<Rect> done;
    std::vector<Rect> above;
    std::vector<Rect> runs;
    for (int y = 0; y < grid.height; ++y) {
        for (int x = 0; x < grid.width; ++x) {
            if (marks[y * grid.width + x] == 0) {
                continue;
            }
            if (runs.empty() || x - runs.back().x1 > gap) {
                runs.push_back({x, y, x, y + 1});
            }
            runs.back().x1 = x + 1;
        }
        for (const Rect& upper : above) {
            const auto below = std::lower_bound(runs.begin(), runs.end(), upper.x0,
                                                [](const Rect& run, int x) { return run.x0 < x; });
            if (below != runs.end() && below->x0 == upper.x0 && below->x1 == upper.x1) {
                below->y0 = upper.y0;
            } else {
                done.push_back(upper);
            }
        }
        above.swap(runs);
        runs.clear();
    }
    done.insert(done.end(), above.begin(), above.end());
    return done;
}

std::shared_ptr<std::uint8_t> patch_memory(std::size_t size) {
    if (size >= min_pooled_patch_bytes) {
        const auto block = std::make_shared<Scratch>(size);
        return {block, block->data()};
    }
    const auto block = std::make_shared<std::vector<std::uint8_t>>(size);
    return {block, block->data()};
}

}  // namespace

void Mirror::replace(Size size, const std::uint8_t* bgrx, std::size_t stride) {
    if (!fits_mirror(size)) {
        clear();
        return;
    }
    {
        const std::lock_guard lock(mutex_);
        const bool resized = size != size_;
        if (resized) {
            resize(size);
        }
        if (!merge(all_of(size), bgrx, stride) && !resized) {
            return;
        }
        advance();
    }
    wake();
}

void Mirror::paint(Rect area, const std::uint8_t* bgrx, std::size_t stride) {
    {
        const std::lock_guard lock(mutex_);
        if (!merge(area, bgrx, stride)) {
            return;
        }
        advance();
    }
    wake();
}

void Mirror::clear() {
    {
        const std::lock_guard lock(mutex_);
        if (!rgb_) {
            return;
        }
        resize({});
        advance();
    }
    wake();
}

void Mirror::wake() {
    const std::lock_guard lock(listeners_->mutex);
    for (const auto& listener : listeners_->all) {
        listener();
    }
}

FramePtr Mirror::frame() {
    const std::lock_guard lock(mutex_);
    if (rgb_ && !frame_) {
        frame_ = std::make_shared<Frame>(Frame{size_, {rgb_->data(), rgb_bytes(size_)}, rgb_});
    }
    return frame_;
}

Mirror::Changes Mirror::changes(Version since, std::span<const Rect> also) const {
    const std::lock_guard lock(mutex_);
    Changes result{size_, version_};
    if (since == version_ && also.empty()) {
        return result;
    }
    const Size grid{tiles_along(size_.width), tiles_along(size_.height)};
    std::vector<std::uint8_t> marks(tiles_.size());
    std::ranges::transform(tiles_, marks.begin(), [&](Version tile) { return tile > since; });
    for (const Rect& wanted : also) {
        const Rect area = wanted.within(all_of(size_));
        for (int y = area.y0 / tile_side; !area.empty() && y < tiles_along(area.y1); ++y) {
            const auto row = marks.begin() + y * grid.width;
            std::fill(row + area.x0 / tile_side, row + tiles_along(area.x1), 1);
        }
    }
    std::vector<Rect> cover = cover_tiles(marks, grid, 1);
    if (cover.size() > max_exact_patches) {
        cover = cover_tiles(marks, grid, grid.width);
    }
    for (const Rect& tiles : cover) {
        const Rect area{tiles.x0 * tile_side, tiles.y0 * tile_side, tiles.x1 * tile_side,
                        tiles.y1 * tile_side};
        result.patches.push_back(copy(area.within(all_of(size_))));
    }
    return result;
}

Mirror::Subscription Mirror::subscribe(std::function<void()> listener) {
    std::unique_lock lock(listeners_->mutex);
    const auto entry = listeners_->all.insert(listeners_->all.end(), std::move(listener));
    lock.unlock();
    return {&*entry, [listeners = listeners_, entry](void* /*listener*/) {
                const std::lock_guard erasing(listeners->mutex);
                listeners->all.erase(entry);
            }};
}

void Mirror::resize(Size size) {
    // Free the old picture first, so that the mirror is simply empty if the new allocation fails.
    size_ = {};
    rgb_.reset();
    frame_.reset();
    tiles_ = std::vector<Version>();
    if (size != Size{}) {
        rgb_ = std::make_shared<Scratch>(rgb_bytes(size));
        tiles_.assign(tiles_along(size.width) * tiles_along(size.height), version_ + 1);
        size_ = size;
    }
}

/// Copies the pixels in, and stamps each changed tile with the next version. Returns whether any changed.
bool Mirror::merge(Rect area, const std::uint8_t* bgrx, std::size_t stride) {
    const Rect part = area.within(all_of(size_));
    if (!rgb_ || part.empty()) {
        return false;
    }
    bgrx += (std::int64_t{part.y0} - area.y0) * stride + (std::int64_t{part.x0} - area.x0) * 4;
    std::vector<std::uint8_t> fresh(rgb_bytes(part.width()) + 1);
    bool changed = false;
    for (int y = part.y0; y < part.y1; ++y) {
        bgrx_to_rgb(bgrx + (y - part.y0) * stride, part.width(), fresh.data());
        const std::size_t start = rgb_bytes(Size{size_.width, y}) + rgb_bytes(part.x0);
        if (std::memcmp(rgb_->data() + start, fresh.data(), rgb_bytes(part.width())) == 0) {
            continue;
        }
        unshare();
        std::uint8_t* const kept = rgb_->data() + start;
        Version* const row = &tiles_[y / tile_side * tiles_along(size_.width)];
        for (int column = part.x0 / tile_side; column < tiles_along(part.x1); ++column) {
            const std::size_t from = rgb_bytes(std::max(column * tile_side, part.x0) - part.x0);
            const std::size_t to = rgb_bytes(std::min((column + 1) * tile_side, part.x1) - part.x0);
            if (row[column] <= version_ && std::memcmp(kept + from, fresh.data() + from, to - from) != 0) {
                row[column] = version_ + 1;
            }
        }
        std::memcpy(kept, fresh.data(), rgb_bytes(part.width()));
        changed = true;
    }
    return changed;
}

void Mirror::unshare() {
    if (frame_) {
        rgb_ = std::make_shared<Scratch>(frame_->rgb.size());
        std::ranges::copy(frame_->rgb, rgb_->data());
        frame_.reset();
    }
}

void Mirror::advance() {
    ++version_;
    shared_patches_.clear();
}

Patch Mirror::copy(Rect area) const {
    const Size size{area.width(), area.height()};
    std::erase_if(shared_patches_, [](const SharedPatch& patch) { return patch.rgb.expired(); });
    const auto same = std::ranges::find(shared_patches_, area, &SharedPatch::area);
    std::shared_ptr<const std::uint8_t> rgb = same == shared_patches_.end() ? nullptr : same->rgb.lock();
    if (!rgb) {
        const Frame whole{size_, {rgb_->data(), rgb_bytes(size_)}};
        const auto memory = patch_memory(rgb_bytes(size));
        for (int y = 0; y < size.height; ++y) {
            std::memcpy(memory.get() + rgb_bytes(Size{size.width, y}), whole.pixel(area.x0, area.y0 + y),
                        rgb_bytes(size.width));
        }
        rgb = memory;
        if (shared_patches_.size() < max_shared_patches) {
            shared_patches_.push_back({area, rgb});
        }
    }
    return {{area.x0, area.y0}, {size, {rgb.get(), rgb_bytes(size)}, rgb}};
}

}  // namespace screenhost::display
