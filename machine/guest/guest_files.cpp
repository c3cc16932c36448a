#include "machine/guest/guest_files.hpp"

#include "machine/guest/guest_path.hpp"

namespace screenhost::machine {
namespace {

/// The most file pieces in flight: enough to keep the port and disk busy, too few to delay other requests.
constexpr std::size_t pieces_in_flight = 8;

/// Sends the requests of one file transfer, all in one link session. The destructor closes the guest's file.
class Transfer {
public:
    Transfer(std::shared_ptr<Link> link, wire::TransferId id, const Budget& budget)
        : link_(std::move(link)), id_(id), session_(link_->await_session(budget)) {}
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer() {
        in_flight_.clear();
        link_->post(wire::CloseTransfer{id_});
    }

    /// Sends a request without waiting. take() returns the reply later.
    template <typename Request>
    void send(Request request) {
        request.transfer = id_;
        if (broken_) {
            throw unavailable("The transfer has already failed. Start it again.");
        }
        in_flight_.push_back(link_->begin(request, session_));
    }

    /// Waits for the reply to the oldest request.
    template <typename Reply>
    Reply take(const Budget& budget) {
        Link::PendingReply oldest = std::move(in_flight_.front());
        in_flight_.pop_front();
        const bool was_broken = std::exchange(broken_, true);
        auto reply = oldest.get<Reply>(budget);
        broken_ = was_broken;
        return reply;
    }

    /// Sends a request that changes nothing, and waits for the reply. No other request may be in flight.
    template <typename Request>
    typename Request::Reply ask(Request request, const Budget& budget) {
        send(std::move(request));
        return harmless([&] { return take<typename Request::Reply>(budget); });
    }

    /// Sends the transfer's last request, which changes something in the guest, and waits for the reply.
    template <typename Request>
    typename Request::Reply perform(Request request, const Budget& budget) {
        send(std::move(request));
        return in_flight_.back().perform<typename Request::Reply>(budget);
    }

    std::size_t in_flight() const { return in_flight_.size(); }

private:
    std::shared_ptr<Link> link_;
    wire::TransferId id_;
    wire::Session session_;
    std::deque<Link::PendingReply> in_flight_;
    /// Set once a request has failed or been cancelled. Further requests would leave a gap in the file.
    bool broken_ = false;
};

class GuestUpload final : public Upload {
public:
    GuestUpload(std::shared_ptr<Link> link, wire::TransferId id, const wire::OpenUpload& request,
                const Budget& budget)
        : transfer_(std::move(link), id, budget) {
        transfer_.ask(request, budget);
    }

    void write(std::string_view bytes, const Budget& budget) override {
        while (!bytes.empty()) {
            const std::string_view part = bytes.substr(0, wire::max_piece - piece_.size());
            piece_.append(part);
            bytes.remove_prefix(part.size());
            if (piece_.size() == wire::max_piece) {
                send_piece(pieces_in_flight - 1, budget);
            }
        }
    }

    std::string commit(const Budget& budget) override {
        send_piece(0, budget);
        transfer_.ask(wire::SyncUpload{}, budget);
        if (budget.spent()) {
            throw unavailable("The upload was not finished in time, and the file is unchanged. Try again.");
        }
        return transfer_.perform(wire::CommitUpload{}, budget).substr(0, PATH_MAX);
    }

private:
    void send_piece(std::size_t leave_in_flight, const Budget& budget) {
        if (!piece_.empty()) {
            transfer_.send(wire::WriteUpload{.bytes = std::exchange(piece_, {})});
        }
        while (transfer_.in_flight() > leave_in_flight) {
            harmless([&] { return transfer_.take<wire::Done>(budget); });
        }
    }

    Transfer transfer_;
    std::string piece_;
};

class GuestDownload final : public Download {
public:
    GuestDownload(std::shared_ptr<Link> link, wire::TransferId id, const std::string& path,
                  const Budget& budget)
        : transfer_(std::move(link), id, budget),
          size_(std::min<std::uint64_t>(transfer_.ask(wire::OpenDownload{.path = path}, budget), INT64_MAX)),
          end_(size_) {}

    std::uint64_t size() const override { return size_; }

    void select(std::uint64_t offset, std::uint64_t length) override {
        given_ = asked_ = std::min(offset, size_);
        end_ = given_ + std::min(length, size_ - given_);
    }

    std::string read(const Budget& budget) override {
        if (given_ == end_) {
            return {};
        }
        for (; asked_ < end_ && transfer_.in_flight() < pieces_in_flight; asked_ += length_at(asked_)) {
            transfer_.send(wire::ReadDownload{.offset = asked_, .length = length_at(asked_)});
        }
        // Refuse to go on after a failure, since the remaining replies would leave a gap in the data.
        if (std::exchange(failed_, true)) {
            throw unavailable("The download has already failed. Start it again.");
        }
        std::string piece = harmless([&] { return transfer_.take<std::string>(budget); });
        if (piece.size() != length_at(given_)) {
            throw unavailable("The file became shorter while it was being read. Try again.");
        }
        failed_ = false;
        given_ += piece.size();
        return piece;
    }

private:
    std::uint32_t length_at(std::uint64_t offset) const {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(wire::max_piece, end_ - offset));
    }

    Transfer transfer_;
    std::uint64_t size_;
    std::uint64_t end_;
    std::uint64_t asked_ = 0;
    std::uint64_t given_ = 0;
    bool failed_ = false;
};

FileEntry file_entry(wire::Entry entry) {
    static_assert(static_cast<int>(wire::EntryType::Other) == static_cast<int>(FileType::Other));
    clamp_file_status(entry);
    return {entry.name.substr(0, 4 * NAME_MAX), static_cast<FileType>(entry.type), entry.size,
            Time(Millis(entry.modified_ms))};
}

}  // namespace

std::unique_ptr<Upload> GuestFiles::upload(const std::string& path, std::optional<unsigned> mode,
                                           const Budget& budget) {
    return with_path(path, [&] {
        return std::make_unique<GuestUpload>(link_, ++last_transfer_,
                                             wire::OpenUpload{.path = path, .mode = mode}, budget);
    });
}

std::unique_ptr<Download> GuestFiles::download(const std::string& path, const Budget& budget) {
    return with_path(path,
                     [&] { return std::make_unique<GuestDownload>(link_, ++last_transfer_, path, budget); });
}

std::vector<FileEntry> GuestFiles::list(const std::string& path, const std::optional<FileEntry>& after,
                                        std::size_t limit, const Budget& budget) {
    wire::ListFolder request{.path = path,
                             .limit = static_cast<std::uint32_t>(std::min(limit, wire::max_listed))};
    if (after) {
        request.after = wire::Entry{after->name, static_cast<wire::EntryType>(after->type)};
    }
    const std::vector<wire::Entry> listed =
        with_path(path, [&] { return Transfer(link_, ++last_transfer_, budget).ask(request, budget); });
    std::vector<FileEntry> entries;
    for (std::size_t i = 0; i < std::min(limit, listed.size()); ++i) {
        entries.push_back(file_entry(listed[i]));
    }
    return entries;
}

}  // namespace screenhost::machine
