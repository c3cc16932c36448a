#include "display/scratch.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace screenhost::display {
namespace {

class ScratchPool {
public:
    ScratchPool() { idle_.reserve(max_blocks + 1); }

    Scratch::Block take(std::size_t size) {
        const std::lock_guard lock(mutex_);
        const auto fit = std::find_if(idle_.rbegin(), idle_.rend(), [size](const Scratch::Block& block) {
            return block.size >= size && block.size / 2 <= size;
        });
        if (fit == idle_.rend()) {
            return {std::make_unique_for_overwrite<std::uint8_t[]>(size), size};
        }
        Scratch::Block block = std::move(*fit);
        idle_.erase(std::next(fit).base());
        idle_bytes_ -= block.size;
        return block;
    }

    void give_back(Scratch::Block block) {
        if (block.size > max_bytes) {
            return;
        }
        const std::lock_guard lock(mutex_);
        idle_bytes_ += block.size;
        idle_.push_back(std::move(block));
        while (idle_bytes_ > max_bytes || idle_.size() > max_blocks) {
            idle_bytes_ -= idle_.front().size;
            idle_.erase(idle_.begin());
        }
    }

private:
    static constexpr std::size_t max_bytes = 16 << 20;
    static constexpr std::size_t max_blocks = 16;

    std::mutex mutex_;
    /// Oldest first.
    std::vector<Scratch::Block> idle_;
    std::size_t idle_bytes_ = 0;
};

ScratchPool& scratch_pool() {
    static ScratchPool pool;
    return pool;
}

}  // namespace

Scratch::Scratch(std::size_t size) : block_(scratch_pool().take(size)) {}

Scratch::~Scratch() {
    scratch_pool().give_back(std::move(block_));
}

}  // namespace screenhost::display
