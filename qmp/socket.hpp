#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "common/budget.hpp"
#include "common/system/fd.hpp"

namespace screenhost::qmp {

/// A byte stream to one of QEMU's Unix sockets. One thread may read while another writes.
/// A closed or failed connection throws SCREEN_UNAVAILABLE.
class Socket {
public:
    /// Connects without waiting: QEMU serves the connection once its earlier client has gone.
    explicit Socket(const std::filesystem::path& path);

    /// Returns how many bytes went out: fewer than all if the budget ran out. A descriptor in
    /// `passed` travels with the first byte.
    std::size_t write(std::string_view bytes, const Budget& budget, const Fd* passed = nullptr);
    /// Returns how many bytes came: none if the budget ran out.
    std::size_t read(std::span<char> buffer, const Budget& budget);
    /// Makes every read and write fail, now and later. For any thread.
    void close();

private:
    bool await(short events, const Budget& budget);
    [[noreturn]] void fail(const std::string& reason) const;

    std::string name_;
    Fd socket_;
};

}  // namespace screenhost::qmp
