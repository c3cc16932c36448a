#include "guest/core/file_service.hpp"

#include <utility>

#include "guest/core/worker.hpp"

namespace screenhost::guest {
namespace {

constexpr std::size_t most_transfers = 256;

wire::Refusal transfer_ended() {
    return {wire::Fault::Unavailable, "The transfer has ended in the guest. Try again."};
}

template <typename Pointer>
auto& still_open(const Pointer& file) {
    if (!file) {
        throw transfer_ended();
    }
    return *file;
}

}  // namespace

struct FileService::Handles {
    std::unique_ptr<NewFile> upload;
    std::unique_ptr<OpenFile> download;
};

struct FileService::Transfer {
    /// Only the worker's thread uses the handles.
    Handles handles;
    Worker worker;
};

template <typename Request, typename Work>
void FileService::handle(Server& server, bool opens, Work work) {
    server.handle_later<Request>([this, opens, work](Request request, const Responder& responder) {
        Transfer& transfer = find(request.transfer, opens);
        transfer.worker.add([work, responder, &handles = transfer.handles, request = std::move(request)] {
            try {
                responder.reply<typename Request::Reply>(work(handles, request));
            } catch (const std::exception& error) {
                // Discard the file after any error, so that an incomplete upload can never be committed.
                handles = {};
                responder.fail(error);
            }
        });
    });
}

FileService::FileService(Server& server, FileSystem& files) {
    handle<wire::OpenUpload>(server, true, [&files](Handles& handles, const wire::OpenUpload& request) {
        handles.upload = files.create(request.path, request.mode);
        return wire::Done{};
    });
    handle<wire::WriteUpload>(server, false, [](Handles& handles, const wire::WriteUpload& request) {
        still_open(handles.upload).write(request.bytes);
        return wire::Done{};
    });
    handle<wire::SyncUpload>(server, false, [](Handles& handles, const wire::SyncUpload&) {
        still_open(handles.upload).sync();
        return wire::Done{};
    });
    handle<wire::CommitUpload>(server, false, [](Handles& handles, const wire::CommitUpload&) {
        return still_open(std::exchange(handles.upload, nullptr)).commit();
    });
    handle<wire::OpenDownload>(server, true, [&files](Handles& handles, const wire::OpenDownload& request) {
        handles.download = files.open(request.path);
        return handles.download->size();
    });
    handle<wire::ReadDownload>(server, false, [](Handles& handles, const wire::ReadDownload& request) {
        return still_open(handles.download)
            .read(request.offset, std::min<std::size_t>(request.length, wire::max_piece));
    });
    handle<wire::ListFolder>(server, true, [&files](Handles&, const wire::ListFolder& request) {
        return files.list(request.path, request.after, request.limit);
    });
    server.handle<wire::CloseTransfer>([this](const wire::CloseTransfer& request) {
        close(request.transfer);
        return wire::Done{};
    });
    server.on_session([this](bool) {
        while (!open_.empty()) {
            close(open_.begin()->first);
        }
    });
}

FileService::~FileService() = default;

FileService::Transfer& FileService::find(wire::TransferId id, bool opens) {
    if (const auto found = open_.find(id); found != open_.end()) {
        return *found->second;
    }
    if (!opens) {
        throw transfer_ended();
    }
    std::erase_if(closed_, [](const auto& transfer) { return transfer->worker.finished(); });
    if (open_.size() + closed_.size() >= most_transfers) {
        throw wire::Refusal(wire::Fault::Unavailable,
                            "The screen has " + std::to_string(most_transfers) +
                                " file calls under way. Try again when some have ended.");
    }
    return *open_.emplace(id, std::make_unique<Transfer>()).first->second;
}

void FileService::close(wire::TransferId id) {
    if (auto node = open_.extract(id)) {
        node.mapped()->worker.close([&handles = node.mapped()->handles] { handles = {}; });
        closed_.push_back(std::move(node.mapped()));
    }
}

}  // namespace screenhost::guest
