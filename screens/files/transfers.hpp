#pragma once

#include "common/system/fd.hpp"
#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// Gives the next piece of a stream, which is valid until the next call; empty at the end.
using Source = std::function<std::string_view(const Budget&)>;

struct FileWritten {
    std::string path;
    std::uint64_t size = 0;
    std::string sha256;
};

struct FileUpload {
    std::string path;
    std::optional<unsigned> mode;
    /// If the sender has said.
    std::optional<std::uint64_t> size;
};

/// Streams a file into the guest. It appears whole, or not at all.
FileWritten upload_file(const Context& context, const Pass& pass, const FileUpload& file,
                        const Source& source);

/// A file on its way out of the guest.
class FileReader {
public:
    static constexpr std::uint64_t max_hashed_bytes = 64 << 20;

    FileReader(const Context& context, const Pass& pass, const std::string& path);

    std::uint64_t size() const { return download_->size(); }

    // At most one of these two, before the first read().
    void select(std::uint64_t offset, std::uint64_t length) { download_->select(offset, length); }
    /// The hash of exactly what read() will give. Nothing for a file over max_hashed_bytes.
    std::optional<std::string> sha256();

    std::string_view read();

private:
    const Context& context_;
    const Pass& pass_;
    std::unique_ptr<machine::Download> download_;
    std::string piece_;
    /// After sha256(), the contents wait here: in `held_` if they are small, else in `spool_`.
    std::optional<std::string> held_;
    Fd spool_;
};

}  // namespace screenhost::screens
