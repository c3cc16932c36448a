#pragma once

#include <memory>

#include "guest/wire/files.hpp"

// Each platform implements these interfaces for file calls. Every method acts as the desktop user, and throws
// wire::Refusal when it fails.
namespace screenhost::guest {

/// A new file stays invisible until commit(), and leaves no trace if it is never committed.
class NewFile {
public:
    virtual ~NewFile() = default;
    virtual void write(std::string_view bytes) = 0;
    virtual void sync() = 0;
    /// Returns the file's absolute path.
    virtual std::string commit() = 0;
};

class OpenFile {
public:
    virtual ~OpenFile() = default;
    virtual std::uint64_t size() const = 0;
    virtual std::string read(std::uint64_t offset, std::size_t length) = 0;
};

/// Any thread may call these methods.
class FileSystem {
public:
    virtual ~FileSystem() = default;
    virtual std::unique_ptr<NewFile> create(const std::string& path, std::optional<std::uint32_t> mode) = 0;
    virtual std::unique_ptr<OpenFile> open(const std::string& path) = 0;
    virtual std::vector<wire::Entry> list(const std::string& path, const std::optional<wire::Entry>& after,
                                          std::size_t limit) = 0;
};

}  // namespace screenhost::guest
