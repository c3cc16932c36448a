#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace screenhost::display {

/// Uninitialised working memory, from a pool of limited size that all screens share. It is pooled because
/// page faults on fresh memory cost more than the image processing itself.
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
