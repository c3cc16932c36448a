#include "display/scratch.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include <sys/mman.h>

#include "common/error.hpp"

namespace screenhost::display {
namespace {

std::size_t size_of_block(const Scratch::Block& block) {
    return block.get_deleter().size;
}

/// Allocates with mmap, because malloc would keep freed frames in the arena of each screen's thread.
Scratch::Block map_block(std::size_t size) {
    void* bytes = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED) {
        throw errno_error("Cannot allocate memory for a screenshot");
    }
    ::madvise(bytes, size, MADV_HUGEPAGE);
    return {static_cast<std::uint8_t*>(bytes), {size}};
}

class ScratchPool {
public:
    ScratchPool() { idle_.reserve(max_blocks + 1); }

    Scratch::Block take(std::size_t size) {
        const std::lock_guard lock(mutex_);
        const auto fit = std::find_if(idle_.rbegin(), idle_.rend(), [size](const Scratch::Block& block) {
            return size_of_block(block) >= size && size_of_block(block) / 2 <= size;
        });
        if (fit == idle_.rend()) {
            return map_block(size);
        }
        Scratch::Block block = std::move(*fit);
        idle_.erase(std::next(fit).base());
        idle_bytes_ -= size_of_block(block);
        return block;
    }

    void give_back(Scratch::Block block) {
        if (size_of_block(block) > max_bytes) {
            return;
        }
        const std::lock_guard lock(mutex_);
        idle_bytes_ += size_of_block(block);
        idle_.push_back(std::move(block));
        while (idle_bytes_ > max_bytes || idle_.size() > max_blocks) {
            idle_bytes_ -= size_of_block(idle_.front());
            idle_.erase(idle_.begin());
        }
    }

private:
    static constexpr std::size_t max_bytes = 32 << 20;
    static constexpr std::size_t max_blocks = 16;

    std::mutex mutex_;
    /// The oldest block comes first.
    std::vector<Scratch::Block> idle_;
    std::size_t idle_bytes_ = 0;
};

ScratchPool& scratch_pool() {
    static ScratchPool pool;
    return pool;
}

}  // namespace

void Scratch::Unmap::operator()(std::uint8_t* bytes) const {
    ::munmap(bytes, size);
}

Scratch::Scratch(std::size_t size) : block_(scratch_pool().take(size)) {}

Scratch::~Scratch() {
    scratch_pool().give_back(std::move(block_));
}

}  // namespace screenhost::display
