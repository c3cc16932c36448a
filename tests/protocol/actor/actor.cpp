// The protocol tests run this program as a command. It is built for both systems, and acts the same on each.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A path is the one standard type that turns either system's text into UTF-8.
void print(const fs::path& text, FILE* stream = stdout) {
    const std::u8string bytes = text.u8string();
    std::fwrite(bytes.c_str(), 1, bytes.size() + 1, stream);
    std::fflush(stream);
}

#ifdef _WIN32
fs::path variable(const fs::path& name) {
    return ::_wgetenv(name.c_str());
}

void start_child(const fs::path& program, const fs::path& file) {
    ::_wspawnl(_P_NOWAIT, program.c_str(), L"actor", L"beat", file.c_str(), nullptr);
}

void show_code_page() {
    std::printf("%u %u", ::GetConsoleCP(), ::GetConsoleOutputCP());
}

/// Prints the characters that a window gets, up to a full stop.
void read_typing() {
    HWND window = ::CreateWindowW(L"BUTTON", L"Actor", WS_POPUP | WS_VISIBLE, 0, 0, 640, 480, nullptr,
                                  nullptr, nullptr, nullptr);
    ::SetForegroundWindow(window);
    ::SetFocus(window);
    print("ready");
    std::wstring text;
    for (MSG message{}; !text.ends_with(L'.') && ::GetMessageW(&message, nullptr, 0, 0) > 0;) {
        if (message.message == WM_CHAR) {
            text.push_back(static_cast<wchar_t>(message.wParam));
        } else if (message.message == WM_MOUSEHWHEEL) {
            text.push_back(GET_WHEEL_DELTA_WPARAM(message.wParam) > 0 ? L'>' : L'<');
        }
        ::TranslateMessage(&message);
        ::DispatchMessageW(&message);
    }
    print(text);
}
#else
fs::path variable(const fs::path& name) {
    return std::getenv(name.c_str());
}

void start_child(const fs::path& program, const fs::path& file) {
    if (::fork() == 0) {
        ::execl(program.c_str(), "actor", "beat", file.c_str(), nullptr);
    }
}
#endif

/// Reads up to either line end, since a Windows console gives both.
const char* read_line(std::array<char, 100>& line) {
    return std::scanf("%99[^\r\n]", line.data()) == 1 ? line.data() : "";
}

int act(const std::vector<fs::path>& words) {
    const fs::path& role = words.at(1);
    if (role == "arguments") {
        std::for_each(words.begin() + 2, words.end(), [](const fs::path& word) { print(word); });
    } else if (role == "surroundings") {
        print(fs::current_path().filename());
        print(variable(words.at(2)), stderr);
    } else if (role == "copy") {
        for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) {
            std::putchar(byte);
        }
    } else if (role == "line") {
        std::array<char, 100> line{};
        std::printf("terminal=%d ready", ::isatty(0) != 0 && ::isatty(1) != 0 ? 1 : 0);
        std::fflush(stdout);
        std::printf("got:%s", read_line(line));
        return 7;
    } else if (role == "exit") {
        return static_cast<int>(std::stoul(words.at(2).string()));
    } else if (role == "flood") {
        const std::string bytes = std::string(std::stoul(words.at(2).string()) - 3, 'x') + "end";
        std::fwrite(bytes.data(), 1, bytes.size(), stdout);
        std::fwrite(bytes.data(), 1, bytes.size(), stderr);
    } else if (role == "beat") {
        // Adds to a file, and to its output, until the file is gone.
        std::ofstream(words.at(2), std::ios::app) << '.';
        while (std::fstream file{words.at(2), std::ios::in | std::ios::out | std::ios::ate}) {
            file << '.';
            file.close();
            print(".", stderr);
            std::this_thread::sleep_for(20ms);
        }
    } else if (role == "leave" || role == "stay") {
        start_child(words.at(0), words.at(2));
        print("started");
        std::this_thread::sleep_for(role == "stay" ? 10min : 0min);
#ifdef _WIN32
    } else if (role == "code-page") {
        show_code_page();
    } else if (role == "window") {
        read_typing();
    } else if (role.native().starts_with(L"--remote-debugging-port")) {
        // Stands in for a browser, and notes its arguments in the current folder.
        std::ofstream file("arguments-so-far", std::ios::binary);
        std::for_each(words.begin() + 1, words.end(), [&](const fs::path& word) {
            file << reinterpret_cast<const char*>(word.u8string().c_str()) << '\n';
        });
        file.close();
        fs::rename("arguments-so-far", "browser-arguments");
#endif
    }
    return 0;
}

}  // namespace

#ifdef _WIN32
// NOLINTNEXTLINE(bugprone-exception-escape)
extern "C" int wmain(int argc, wchar_t** argv) {
    for (const int stream : {0, 1, 2}) {
        ::_setmode(stream, _O_BINARY);
    }
    return act({argv, argv + argc});
}
#else
// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
    return act({argv, argv + argc});
}
#endif
