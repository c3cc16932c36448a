#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "common/crypto.hpp"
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

/// A transfer fails if it makes no progress for this long.
constexpr Seconds transfer_stall_limit{60};
/// The timeout for finishing an upload. Flushing a large file in the guest takes far longer than one write.
constexpr Seconds upload_commit_limit{600};
constexpr std::size_t spool_piece_bytes = 256 << 10;

/// Throws PAYLOAD_TOO_LARGE if an upload is over the server's limit. `what` is "file" or "folder".
inline void check_upload_size(const Context& context, const char* what, std::uint64_t size) {
    if (const std::int64_t limit = context.settings.max_file_bytes;
        size > static_cast<std::uint64_t>(limit)) {
        throw Error(Code::PayloadTooLarge,
                    fmt::format("The {} is over this server's limit of {} bytes.", what, limit))
            .with("limit_bytes", limit);
    }
}

/// Streams a file into the guest. The file appears whole, or not at all.
inline FileWritten upload_file(const Context& context, const Pass& pass, const FileUpload& file,
                               const Source& source) {
    check_upload_size(context, "file", file.size.value_or(0));
    const auto upload = pass.machine().files().upload(file.path, file.mode, pass.budget());
    Sha256 hash;
    std::uint64_t size = 0;
    const auto next = [&] { return source(pass.step(transfer_stall_limit)); };
    for (std::string_view piece = next(); !piece.empty(); piece = next()) {
        check_upload_size(context, "file", size += piece.size());
        upload->write(piece, pass.step(transfer_stall_limit));
        hash.add(piece);
    }
    pass.check();
    return {upload->commit(pass.step(upload_commit_limit)), size, hash.hex()};
}

/// Reads a file from the guest, piece by piece.
class FileReader {
public:
    static constexpr std::uint64_t max_hashed_bytes = 64 << 20;

    FileReader(const Context& context, const Pass& pass, const std::string& path)
        : context_(context), pass_(pass), download_(pass.machine().files().download(path, pass.budget())) {}

    std::uint64_t size() const { return download_->size(); }

    // Call at most one of select() and sha256(), and only before the first read().
    void select(std::uint64_t offset, std::uint64_t length) { download_->select(offset, length); }

    /// Returns the hash of exactly the bytes that read() will give, or nothing above `max_hashed_bytes`.
    std::optional<std::string> sha256() {
        if (size() > max_hashed_bytes) {
            return std::nullopt;
        }
        Fd spool(size() > spool_piece_bytes
                     ? ::open(context_.settings.scratch_folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
                     : -1);
        // If the host's disk is full, buffer the file in memory rather than fail the download.
        if (spool && ::posix_fallocate(spool.get(), 0, static_cast<off_t>(size())) != 0) {
            spool = Fd();
        }
        std::string held;
        if (!spool) {
            pass_.reserve_memory(size());
            held.reserve(size());
        }
        Sha256 hash;
        for (std::string_view piece = read(); !piece.empty(); piece = read()) {
            hash.add(piece);
            if (spool) {
                write_all(spool, piece);
            } else {
                held += piece;
            }
        }
        if (spool) {
            ::lseek(spool.get(), 0, SEEK_SET);
            spool_ = std::move(spool);
        } else {
            held_ = std::move(held);
        }
        return hash.hex();
    }

    std::string_view read() {
        pass_.check();
        if (spool_) {
            piece_.resize(spool_piece_bytes);
            const ssize_t size = ::read(spool_.get(), piece_.data(), piece_.size());
            if (size < 0) {
                throw errno_error("Cannot read a file back from the state folder");
            }
            return {piece_.data(), static_cast<std::size_t>(size)};
        }
        piece_ = held_ ? std::exchange(*held_, {}) : download_->read(pass_.step(transfer_stall_limit));
        pass_.check();
        return piece_;
    }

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
