#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace screenhost::display {

/// Uninitialised working memory. Faulting in fresh pages costs more than the work done on them, so the memory
/// comes from a pool that all screens share. The pool keeps a fixed amount at most.
class Scratch {
public:
    explicit Scratch(std::size_t size);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::uint8_t* data() const { return block_.get(); }

    struct Unmap {
        std::size_t size;
        void operator()(std::uint8_t* bytes) const;
    };
    using Block = std::unique_ptr<std::uint8_t, Unmap>;

private:
    Block block_;
};

}  // namespace screenhost::display
