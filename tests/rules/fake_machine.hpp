#pragma once

#include <set>

#include "machine/machine.hpp"
#include "screens/notifier.hpp"
#include "tests/rules/fake_channels.hpp"
#include "tests/rules/fake_desk.hpp"

namespace screenhost::test {

/// A test closes a barrier to hold callers up, and can count the callers that wait there.
class Barrier {
public:
    void close() { closed_ = true; }
    void open();
    /// Waits until the barrier is open. Returns false if the budget ended first.
    bool pass(const Budget& budget);
    int waiting() const { return waiting_; }

private:
    std::atomic<bool> closed_ = false;
    std::atomic<int> waiting_ = 0;
    screens::Notifier opened_;
};

/// Stands in for a VM and logs what it is told, so that rules and timers can be tested quickly.
class FakeMachine : public machine::Machine,
                    machine::Input,
                    machine::Clipboard,
                    machine::Commands,
                    machine::Files {
public:
    /// Returns the entries since the last call, such as {"click 10,20", "type a"}. release_all() is logged
    /// only if something was down.
    std::vector<std::string> take_log();
    /// Makes the desktop look different.
    void paint(std::uint8_t grey, Size size = {1920, 1080});
    void paint_over(Rect area);
    /// The last command was started with these variables.
    std::map<std::string, std::string> environment;
    std::string clipboard_text() { return read(Budget(0s)).text; }
    /// Copies text to the clipboard, as an application in the guest would.
    void copy(const std::string& text);
    void reboot();
    void report(const std::string& id, const machine::CommandUpdate& update);
    std::optional<std::string> file(const std::string& path);

    FakeDesk desk{[this](const std::string& entry) { log(entry); }};
    FakeChannels channels;
    /// Nothing listens on this port. Any other takes connections.
    static constexpr int closed_port = 9;
    Barrier booting;
    /// Each typed character passes this barrier.
    Barrier typing;
    /// Input stands still at this barrier whatever its budget, as it does when QEMU is hung.
    Barrier hang;
    /// The file opens even if the call is interrupted here, as when the guest's answer was on its way.
    Barrier opening_upload;
    std::atomic<bool> output_is_paused = false;
    std::atomic<bool> clipboard_fails = false;
    std::atomic<bool> input_fails = false;
    std::atomic<bool> application_is_behind = false;
    std::atomic<std::uint32_t> desktop_session = 1;
    /// The guest stands still from the load of its memory until let_run().
    std::atomic<bool> stands_still = false;
    std::function<void()> on_shutdown;
    std::function<void()> on_await_handled = [] {};

    std::string await_desktop(const machine::Progress& progress, const Budget& budget) override;
    std::optional<std::string> take_identity(bool /*from_memory*/, const Budget& /*budget*/) override {
        return {};
    }
    machine::Health health() override;
    machine::DesktopFacts desktop_facts() override { return {.session = desktop_session}; }
    display::FramePtr capture(const Budget& budget) override;
    void expect_captures() override {}
    bool seems_still(const display::FramePtr& /*captured*/) override { return false; }
    std::shared_ptr<display::Mirror> watch() override { return mirror_; }
    machine::Input& input() override { return *this; }
    machine::Clipboard& clipboard() override { return *this; }
    machine::Applications& applications() override { return desk; }
    machine::Browser& browser() override { return desk; }
    machine::Commands& commands() override { return *this; }
    machine::Files& files() override { return *this; }
    machine::Folders& folders() override { return channels; }
    std::unique_ptr<machine::Channel> connect(std::uint16_t port, const Budget& /*budget*/) override {
        return port != closed_port ? channels.open() : throw Error(Code::PortUnreachable, "Nothing listens.");
    }
    void flush_disk(const Budget& /*budget*/) override { log("flush"); }
    void request_shutdown(const Budget& budget) override;

private:
    class FakeUpload;
    class FakeDownload;

    void log(const std::string& entry);

    void move(Point to, const Budget& budget) override;
    void click(std::optional<Point> at, machine::Button button, int count, const qmp::Chord& modifiers,
               const Budget& budget) override;
    void drag(const std::vector<Point>& path, machine::Button button, const qmp::Chord& modifiers,
              const Budget& budget) override;
    void scroll(std::optional<Point> at, int dx, int dy, const qmp::Chord& modifiers,
                const Budget& budget) override;
    void set_button(machine::Button button, bool down, const Budget& budget) override;
    void tap(const qmp::Chord& chord, const Budget& budget) override;
    void set_keys(const qmp::Chord& chord, bool down, const Budget& budget) override;
    void type(std::u32string_view text, Millis delay, std::size_t& typed, const Budget& budget) override;
    void paste(const std::string& text, const Budget& budget) override;
    bool await_handled(const Budget& /*budget*/) override {
        on_await_handled();
        return !application_is_behind;
    }
    machine::Readiness await_readiness(const Budget& /*budget*/) override {
        return machine::Readiness::Ready;
    }
    void release_all(const Budget& budget) override;
    void relay(const machine::live::Event& event, const Budget& budget) override;
    display::Pointer pointer() override { return {pointer_}; }
    Size desktop_size(const Budget& /*budget*/) override { return {1920, 1080}; }

    machine::ClipboardText read(const Budget& budget) override;
    void write(const std::string& text, const Budget& budget) override;
    std::uint64_t latest_copy() override { return latest_copy_; }
    void mark() override { written_since_mark_ = false; }
    void clear_since_mark(const Budget& budget) override;

    void start(const std::string& id, const machine::CommandSpec& spec, Watcher watcher,
               const Budget& budget) override;
    void follow(const std::string& id, Watcher watcher) override;
    void kill(const std::string& id, machine::Signal signal, const Budget& budget) override;
    std::unique_ptr<machine::Channel> open_input(const std::string& /*id*/,
                                                 const Budget& /*budget*/) override {
        return channels.open();
    }
    void close_input(const std::string& /*id*/, const Budget& /*budget*/) override { log("close input"); }
    void resize(const std::string& /*id*/, Size terminal, const Budget& /*budget*/) override {
        log("resize " + std::to_string(terminal.width) + "x" + std::to_string(terminal.height));
    }
    void pause_output(const std::string& /*id*/, bool paused) override { output_is_paused = paused; }
    void forget(const std::string& id) override;

    std::unique_ptr<machine::Upload> upload(const std::string& path, std::optional<unsigned> mode,
                                            const Budget& budget) override;
    std::unique_ptr<machine::Download> download(const std::string& path, const Budget& budget) override;
    std::vector<machine::FileEntry> list(const std::string& path,
                                         const std::optional<machine::FileEntry>& after, std::size_t limit,
                                         const Budget& budget) override;

    std::mutex mutex_;
    std::vector<std::string> log_;
    std::atomic<int> boots_ = 0;
    std::atomic<int> down_ = 0;
    display::FramePtr frame_;
    const std::shared_ptr<display::Mirror> mirror_ = std::make_shared<display::Mirror>();
    std::atomic<Point> pointer_;
    std::string clipboard_;
    std::uint64_t copies_ = 0;
    std::atomic<std::uint64_t> latest_copy_ = 0;
    std::atomic<bool> written_since_mark_ = true;
    std::map<std::string, Watcher> watchers_;
    std::map<std::string, std::string> files_;
};

}  // namespace screenhost::test
