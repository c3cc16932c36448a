#pragma once

#include "common/system/fd.hpp"
#include "screens/access/gate.hpp"

namespace screenhost::screens {

/// Returns a stream's next piece, which is valid until the next call, and empty at the stream's end.
using Source = std::function<std::string_view(const Budget&)>;

struct FileWritten {
    std::string path;
    std::uint64_t size = 0;
    std::string sha256;
};

struct FileUpload {
    std::string path;
    std::optional<unsigned> mode;
    /// The size is known only if the sender has announced it.
    std::optional<std::uint64_t> size;
};

/// Streams a file into the guest. The file appears whole, or not at all.
FileWritten upload_file(const Context& context, const Pass& pass, const FileUpload& file,
                        const Source& source);

/// A file on its way out of the guest.
class FileReader {
public:
    static constexpr std::uint64_t max_hashed_bytes = 64 << 20;

    FileReader(const Context& context, const Pass& pass, const std::string& path);

    std::uint64_t size() const { return download_->size(); }

    // Call at most one of select() and sha256(), and only before the first read().
    void select(std::uint64_t offset, std::uint64_t length) { download_->select(offset, length); }
    /// Returns the hash of exactly the bytes that read() will give, or nothing above `max_hashed_bytes`.
    std::optional<std::string> sha256();

    std::string_view read();

private:
    const Context& context_;
    const Pass& pass_;
    std::unique_ptr<machine::Download> download_;
    std::string piece_;
    /// After sha256(), the contents wait in the temporary file `spool_`, or else in `held_`.
    std::optional<std::string> held_;
    Fd spool_;
};

}  // namespace screenhost::screens
