#pragma once

#include <atomic>
#include <deque>

#include "common/error.hpp"
#include "machine/folders.hpp"
#include "screens/notifier.hpp"

namespace screenhost::test {

/// Makes each of a fake guest's channels a pair of sockets. The test takes the guest's end, and plays its
/// part.
class FakeChannels : public machine::Folders {
public:
    std::unique_ptr<machine::Channel> open();
    /// Waits for the next channel, and returns the guest's end.
    Fd accept();
    /// How many channels the server has open.
    int count() const { return count_; }
    /// How many channels the server has aborted, which resets a real guest's connection.
    std::atomic<int> aborted = 0;

    machine::PackedFolder pack(const std::string& /*path*/, const Budget& /*budget*/) override {
        return {{}, open()};
    }
    std::unique_ptr<machine::Channel> unpack(const std::string& /*path*/, const Budget& /*budget*/) override {
        return open();
    }
    wire::FolderItem describe(const std::string& path, const Budget& /*budget*/) override { return {path}; }
    wire::FolderItem make_folder(const std::string& path, const Budget& /*budget*/) override {
        return {path, wire::EntryType::Dir};
    }
    wire::FolderItem move(const std::string& /*from*/, const std::string& to, bool /*overwrite*/,
                          const Budget& /*budget*/) override {
        return {to};
    }
    void remove(const std::string& path, bool /*recursive*/, const Budget& /*budget*/) override {
        throw Error(Code::FileNotFound, "The fake has no " + path);
    }

private:
    class FakeChannel;

    std::mutex mutex_;
    std::deque<Fd> waiting_;
    screens::Notifier opened_;
    std::atomic<int> count_ = 0;
};

/// Reads until the bytes end with `ending`. Throws if the stream ends first.
std::string read_until(const Fd& socket, std::string_view ending);

}  // namespace screenhost::test
