#include "tests/rules/fake_machine.hpp"

#include <fmt/format.h>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::test {

using namespace machine;

void Barrier::open() {
    closed_ = false;
    opened_.notify();
}

bool Barrier::pass(const Budget& budget) {
    ++waiting_;
    const bool passed = opened_.wait(budget, [this] { return !closed_; });
    --waiting_;
    return passed && !budget.stopped();
}

std::vector<std::string> FakeMachine::take_log() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(log_, {});
}

void FakeMachine::log(const std::string& entry) {
    hang.pass(Budget(60s));
    if (input_fails) {
        throw unavailable("The fake does not answer.");
    }
    const std::scoped_lock lock(mutex_);
    log_.push_back(entry);
}

void FakeMachine::paint(std::uint8_t grey, Size size) {
    const auto pixels = std::make_shared<std::vector<std::uint8_t>>(display::rgb_bytes(size), grey);
    // With no stride, every row is this one.
    mirror_->replace(size, pixels->data(), 0);
    const std::scoped_lock lock(mutex_);
    frame_ = std::make_shared<display::Frame>(display::Frame{size, *pixels, pixels});
}

void FakeMachine::reboot() {
    static std::atomic<int> all_boots = 0;
    boots_ = ++all_boots;
}

std::string FakeMachine::await_desktop(const Progress& progress, const Budget& budget) {
    if (progress) {
        progress("booting");
    }
    if (!booting.pass(budget)) {
        throw unavailable("The fake did not boot.");
    }
    return std::to_string(boots_);
}

Health FakeMachine::health() {
    return {Condition::Ok, Condition::Ok, Condition::Ok, Condition::Ok};
}

display::FramePtr FakeMachine::capture(const Budget& /*budget*/) {
    const std::scoped_lock lock(mutex_);
    return frame_;
}

void FakeMachine::request_shutdown(const Budget& /*budget*/) {
    on_shutdown();
}

void FakeMachine::paint_over(Rect area) {
    const std::scoped_lock lock(mutex_);
    const auto pixels = std::make_shared<std::vector<std::uint8_t>>(frame_->rgb.begin(), frame_->rgb.end());
    for (int y = area.y0; y < area.y1; ++y) {
        std::fill_n(pixels->begin() + (frame_->pixel(area.x0, y) - frame_->rgb.data()),
                    display::rgb_bytes(area.width()), 255);
    }
    frame_ = std::make_shared<display::Frame>(display::Frame{frame_->size, *pixels, pixels});
}

void FakeMachine::move(Point to, const Budget& /*budget*/) {
    log(fmt::format("move {},{}", to.x, to.y));
    pointer_ = to;
    mirror_->wake();
}

void FakeMachine::click(std::optional<Point> at, Button /*button*/, int /*count*/,
                        const qmp::Chord& /*modifiers*/, const Budget& /*budget*/) {
    log(at ? fmt::format("click {},{}", at->x, at->y) : "click");
}

void FakeMachine::drag(const std::vector<Point>& path, Button /*button*/, const qmp::Chord& /*modifiers*/,
                       const Budget& /*budget*/) {
    log(fmt::format("drag to {},{}", path.back().x, path.back().y));
}

void FakeMachine::scroll(std::optional<Point> /*at*/, int dx, int dy, const qmp::Chord& /*modifiers*/,
                         const Budget& /*budget*/) {
    log(fmt::format("scroll {},{}", dx, dy));
}

void FakeMachine::set_button(Button button, bool down, const Budget& /*budget*/) {
    log(fmt::format("{} {}", name_of(button), down ? "down" : "up"));
    down_ += down ? 1 : -1;
}

void FakeMachine::tap(const qmp::Chord& chord, const Budget& /*budget*/) {
    log(fmt::format("tap {:x}", fmt::join(chord, "+")));
}

void FakeMachine::set_keys(const qmp::Chord& chord, bool down, const Budget& /*budget*/) {
    log(fmt::format("{:x} {}", fmt::join(chord, "+"), down ? "down" : "up"));
    down_ += down ? 1 : -1;
}

void FakeMachine::type(std::u32string_view text, Millis /*delay*/, std::size_t& typed, const Budget& budget) {
    for (; typed < text.size(); ++typed) {
        if (!typing.pass(budget)) {
            throw Error(Code::OutcomeUnknown, "The fake's typing was cut short.");
        }
        log("type " + to_utf8(text.substr(typed, 1)));
    }
}

void FakeMachine::paste(const std::string& text, const Budget& budget) {
    write(text, budget);
    log("paste " + text);
}

void FakeMachine::relay(const live::Event& event, const Budget& budget) {
    if (const auto* key = std::get_if<live::Key>(&event)) {
        log(fmt::format("live {:x} {}", key->key, key->down ? "down" : "up"));
        down_ += key->down ? 1 : -1;
    } else if (const auto* pointer = std::get_if<live::Pointer>(&event)) {
        log(fmt::format("live {},{} buttons {} wheel {},{}", pointer->at.x, pointer->at.y,
                        pointer->buttons.size(), pointer->wheel.x, pointer->wheel.y));
        pointer_ = pointer->at;
        mirror_->wake();
    } else if (std::holds_alternative<live::PasteCopy>(event)) {
        log("paste the guest's " + clipboard_text());
    } else {
        release_all(budget);
    }
}

void FakeMachine::release_all(const Budget& /*budget*/) {
    if (down_ > 0) {
        log("release all");
        down_ = 0;
    }
}

ClipboardText FakeMachine::read(const Budget& /*budget*/) {
    const std::scoped_lock lock(mutex_);
    return {clipboard_};
}

void FakeMachine::write(const std::string& text, const Budget& /*budget*/) {
    if (clipboard_fails) {
        throw unavailable("The fake's helper does not answer.");
    }
    const std::scoped_lock lock(mutex_);
    clipboard_ = text;
    latest_copy_ = 0;
    written_since_mark_ = true;
}

void FakeMachine::copy(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    clipboard_ = text;
    latest_copy_ = ++copies_;
    mirror_->wake();
}

void FakeMachine::clear_since_mark(const Budget& budget) {
    write(written_since_mark_ || latest_copy_ != 0 ? "" : clipboard_text(), budget);
}

void FakeMachine::start(const std::string& id, const CommandSpec& spec, Watcher watcher,
                        const Budget& /*budget*/) {
    if (id.starts_with("probe")) {
        return watcher({.status = CommandStatus::Exited, .exit_code = 0});
    }
    log("run " + spec.command);
    {
        const std::scoped_lock lock(mutex_);
        environment = spec.env;
    }
    follow(id, std::move(watcher));
}

void FakeMachine::follow(const std::string& id, Watcher watcher) {
    const std::scoped_lock lock(mutex_);
    watchers_[id] = std::move(watcher);
}

void FakeMachine::report(const std::string& id, const CommandUpdate& update) {
    std::unique_lock lock(mutex_);
    const Watcher watcher = watchers_.at(id);
    lock.unlock();
    watcher(update);
}

void FakeMachine::kill(const std::string& id, Signal signal, const Budget& /*budget*/) {
    report(id, {.status = CommandStatus::Killed, .signal = std::string(name_of(signal))});
}

void FakeMachine::forget(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    watchers_.erase(id);
}

class FakeMachine::FakeUpload : public Upload {
public:
    FakeUpload(FakeMachine& vm, std::string path) : vm_(vm), path_(std::move(path)) {
        vm.log("upload " + path_);
    }
    void write(std::string_view bytes, const Budget& /*budget*/) override { bytes_ += bytes; }
    std::string commit(const Budget& /*budget*/) override {
        const std::scoped_lock lock(vm_.mutex_);
        vm_.files_[path_] = bytes_;
        return path_;
    }

private:
    FakeMachine& vm_;
    std::string path_;
    std::string bytes_;
};

class FakeMachine::FakeDownload : public Download {
public:
    explicit FakeDownload(std::string bytes) : size_(bytes.size()), bytes_(std::move(bytes)) {}
    std::uint64_t size() const override { return size_; }
    void select(std::uint64_t offset, std::uint64_t length) override {
        bytes_ = bytes_.substr(offset, length);
    }
    std::string read(const Budget& /*budget*/) override { return std::exchange(bytes_, {}); }

private:
    std::uint64_t size_;
    std::string bytes_;
};

std::optional<std::string> FakeMachine::file(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    return files_.contains(path) ? std::optional(files_[path]) : std::nullopt;
}

std::unique_ptr<Upload> FakeMachine::upload(const std::string& path, std::optional<unsigned> /*mode*/,
                                            const Budget& budget) {
    opening_upload.pass(budget);
    return std::make_unique<FakeUpload>(*this, path);
}

std::unique_ptr<Download> FakeMachine::download(const std::string& path, const Budget& /*budget*/) {
    const std::optional<std::string> bytes = file(path);
    if (!bytes) {
        throw Error(Code::FileNotFound, "The fake has no such file.");
    }
    return std::make_unique<FakeDownload>(*bytes);
}

std::vector<FileEntry> FakeMachine::list(const std::string& /*path*/, const std::optional<FileEntry>& after,
                                         std::size_t limit, const Budget& /*budget*/) {
    const std::scoped_lock lock(mutex_);
    std::vector<FileEntry> entries;
    for (auto it = files_.upper_bound(after ? after->name : ""); it != files_.end() && entries.size() < limit;
         ++it) {
        entries.push_back({it->first, FileType::File, it->second.size()});
    }
    return entries;
}

}  // namespace screenhost::test
