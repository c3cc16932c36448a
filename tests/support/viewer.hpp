#pragma once

#include <deque>

#include "tests/support/client.hpp"
#include "tests/support/pixels.hpp"

namespace screenhost::test {

namespace encoding {
constexpr int raw = 0, tight_png = -260, quality = -26, size = -223, cursor = -239, title = -307;
}

namespace keysym {
constexpr unsigned shift = 0xffe1, ctrl = 0xffe3, alt_gr = 0xfe03, caps_lock = 0xffe5, f1 = 0xffbe,
                   f2 = 0xffbf, f12 = 0xffc9;
}

/// An RFB client in a WebSocket. It shares no code with the server's side.
class Viewer {
public:
    /// Opens the `url` of a view link, and waits for the first picture.
    explicit Viewer(const std::string& url,
                    const std::vector<int>& encodings = {encoding::tight_png, encoding::size,
                                                         encoding::cursor, encoding::title});
    /// Cuts the connection, with no goodbye.
    ~Viewer();

    /// "101", or a refusal such as "401 UNAUTHENTICATED used".
    static std::string try_open(const std::string& url, const Headers& headers = {});

    /// Asks for the whole picture and waits for it. By then the server has read all that was sent before.
    void refresh();
    /// Takes updates until `ready` is true.
    void await(const std::function<bool()>& ready);
    /// Takes updates until the server closes the socket, and returns its code.
    int await_close();
    /// Takes one update. False if the socket closed instead.
    bool update();

    void send(std::string_view bytes);
    void key(unsigned keysym, bool down);
    void tap(unsigned keysym);
    void type(const std::string& text);
    void pointer(Point at, unsigned mask = 0);
    void cut_text(const std::string& latin1);

    /// Sends a text message.
    void say(const std::string& message);
    /// Waits for the next text message that is not a beat.
    std::string hear();
    /// Returns once the server has read all that was sent before, with the text messages that came meanwhile.
    std::vector<std::string> flush();

    Pixels picture;
    std::string title;
    /// Of the shape for the viewer's own pointer.
    Size cursor;
    std::size_t bytes_received = 0;

private:
    struct Socket;
    struct Closed {};

    void read_message();
    std::string read(std::size_t count);
    std::int64_t read_number(int size);
    void request(bool incremental);
    void read_update();
    void read_rectangle();
    Pixels read_tight(Size size);
    Pixels read_raw(Size size);

    std::unique_ptr<Socket> socket_;
    std::deque<std::string> heard_;
};

/// Makes a view link, and returns its `url`.
std::string view_link(Client& screen, const std::string& mode = "view");

}  // namespace screenhost::test
