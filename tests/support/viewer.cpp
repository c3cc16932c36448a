#include "tests/support/viewer.hpp"

#include <regex>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "common/text.hpp"

namespace screenhost::test {
namespace {

namespace websocket = boost::beast::websocket;

std::string big_endian(std::int64_t number, int size) {
    std::string bytes;
    while (size-- > 0) {
        bytes += static_cast<char>(number >> 8 * size);
    }
    return bytes;
}

void expect(bool holds, const std::string& what) {
    if (!holds) {
        throw std::runtime_error("The live view broke RFB: " + what);
    }
}

}  // namespace

struct Viewer::Socket {
    std::string open(const std::string& url, const Headers& headers) {
        std::smatch link;
        expect(std::regex_match(url, link, std::regex(R"(http://(127\.0\.0\.1:(\d+))/view/(\w+)#t=(.*))")),
               url);
        stream.next_layer().connect(
            {boost::asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(std::stoi(link[2]))});
        stream.next_layer().set_option(boost::asio::ip::tcp::no_delay(true));
        stream.binary(true);
        stream.read_message_max(0);
        stream.set_option(websocket::stream_base::decorator(
            [headers, ticket = link[4].str()](websocket::request_type& request) {
                request.set("Sec-WebSocket-Protocol", "kubi.v1, " + ticket);
                for (const auto& [name, value] : headers) {
                    request.set(name, value);
                }
            }));
        websocket::response_type response;
        // Unlike the blocking form, this one gives the reply of a refusal.
        stream.async_handshake(response, link[1].str(), "/v1/screens/" + link[3].str() + "/viewer",
                               [](boost::system::error_code) {});
        io.run();
        if (response.result_int() == 101) {
            expect(response["Sec-WebSocket-Protocol"] == "kubi.v1", "the subprotocol");
            return "101";
        }
        const Json error = Json::parse(response.body())["error"];
        const Json reason = error["details"]["reason"];
        return std::to_string(response.result_int()) + " " + error["code"].as_string() +
               (reason.is_string() ? " " + reason.as_string() : "");
    }

    boost::asio::io_context io;
    websocket::stream<boost::asio::ip::tcp::socket, false> stream{io};
    boost::beast::flat_buffer incoming;
    /// RFB's bytes that have not been taken yet.
    boost::beast::flat_buffer buffer;
};

std::string view_link(Client& screen, const std::string& mode) {
    return screen.post("/viewer", Json::object({{"mode", mode}})).ok()["url"].as_string();
}

std::string Viewer::try_open(const std::string& url, const Headers& headers) {
    return Socket().open(url, headers);
}

Viewer::Viewer(const std::string& url, const std::vector<int>& encodings)
    : socket_(std::make_unique<Socket>()) {
    const std::string outcome = socket_->open(url, {});
    expect(outcome == "101", outcome);
    expect(read(12) == "RFB 003.008\n", "the version");
    send("RFB 003.008\n");
    expect(read(2) == "\1\1", "the security types");
    send("\1");
    expect(read_number(4) == 0, "the security result");
    send("\1");
    const int width = static_cast<int>(read_number(2));
    picture = Pixels::filled({width, static_cast<int>(read_number(2))}, 0xFF00FF);
    expect(read(16) == std::string("\x20\x18\0\1\0\xff\0\xff\0\xff\x10\x08\0\0\0\0", 16), "the pixel format");
    title = read(read_number(4));
    std::string message = big_endian(2 << 8, 2) + big_endian(std::ssize(encodings), 2);
    for (const int one : encodings) {
        message += big_endian(one, 4);
    }
    send(message);
    refresh();
}

Viewer::~Viewer() = default;

void Viewer::read_message() {
    boost::beast::flat_buffer& buffer = socket_->buffer;
    const auto result = std::make_shared<std::optional<boost::system::error_code>>();
    socket_->incoming.clear();
    socket_->stream.async_read(socket_->incoming,
                               [result](boost::system::error_code error, std::size_t) { *result = error; });
    socket_->io.restart();
    socket_->io.run_for(120s);
    expect(result->has_value(), "nothing came for two minutes");
    if (**result) {
        throw Closed();
    }
    const auto message = socket_->incoming.data();
    if (socket_->stream.got_binary()) {
        buffer.commit(boost::asio::buffer_copy(buffer.prepare(message.size()), message));
    } else if (std::string text(static_cast<const char*>(message.data()), message.size()); text != "beat") {
        heard_.push_back(std::move(text));
    }
}

std::string Viewer::read(std::size_t count) {
    boost::beast::flat_buffer& buffer = socket_->buffer;
    while (buffer.size() < count) {
        read_message();
    }
    std::string bytes(static_cast<const char*>(buffer.data().data()), count);
    buffer.consume(count);
    bytes_received += count;
    return bytes;
}

std::int64_t Viewer::read_number(int size) {
    std::int64_t number = 0;
    for (const char byte : read(size)) {
        number = number << 8 | static_cast<std::uint8_t>(byte);
    }
    return number;
}

void Viewer::request(bool incremental) {
    send(big_endian(3 << 8 | static_cast<int>(incremental), 2) + big_endian(0, 4) +
         big_endian(picture.size.width, 2) + big_endian(picture.size.height, 2));
}

void Viewer::refresh() {
    request(false);
    read_update();
}

bool Viewer::update() {
    try {
        request(true);
        read_update();
        return true;
    } catch (const Closed&) {
        return false;
    }
}

void Viewer::await(const std::function<bool()>& ready) {
    for (const Budget budget(120s); !ready();) {
        expect(update() && !budget.spent(), "the awaited picture never came");
    }
}

int Viewer::await_close() {
    for (const Budget budget(120s); update();) {
        expect(!budget.spent(), "the view stayed open");
    }
    return socket_->stream.reason().code;
}

void Viewer::read_update() {
    expect(read_number(2) == 0, "a message that is no update");
    for (std::int64_t left = read_number(2); left > 0; --left) {
        read_rectangle();
    }
}

void Viewer::read_rectangle() {
    std::array<int, 4> numbers{};
    for (int& number : numbers) {
        number = static_cast<int>(read_number(2));
    }
    const Point at{numbers[0], numbers[1]};
    const Size size{numbers[2], numbers[3]};
    const auto kind = static_cast<std::int32_t>(read_number(4));
    if (kind == encoding::size) {
        picture = Pixels::filled(size, 0xFF00FF);
    } else if (kind == encoding::title) {
        title = read(read_number(4));
    } else if (kind == encoding::cursor) {
        cursor = size;
        read((size.width * 4 + (size.width + 7) / 8) * size.height);
    } else {
        expect(kind == encoding::raw || kind == encoding::tight_png, "an encoding that was not offered");
        const Pixels part = kind == encoding::raw ? read_raw(size) : read_tight(size);
        expect(part.size == size && at.x + size.width <= picture.size.width &&
                   at.y + size.height <= picture.size.height,
               "a rectangle of the wrong size");
        for (int y = 0; y < size.height; ++y) {
            std::copy_n(&part.rgb[y * size.width * 3], size.width * 3,
                        &picture.rgb[((at.y + y) * picture.size.width + at.x) * 3]);
        }
    }
}

Pixels Viewer::read_raw(Size size) {
    const std::string bgrx = read(size.width * size.height * 4);
    Pixels part = Pixels::filled(size, 0);
    for (std::size_t i = 0; i < bgrx.size() / 4; ++i) {
        std::reverse_copy(&bgrx[4 * i], &bgrx[4 * i + 3], &part.rgb[3 * i]);
    }
    return part;
}

Pixels Viewer::read_tight(Size size) {
    if (read_number(1) == 0x80) {
        return Pixels::filled(size, read_number(3));
    }
    std::size_t length = 0;
    for (int i = 0; i < 3; ++i) {
        const std::int64_t byte = read_number(1);
        length |= (i < 2 ? byte & 0x7f : byte) << 7 * i;
        if (byte < 0x80) {
            break;
        }
    }
    return decode_image(read(length));
}

// A socket that the server has closed shows at the next read.
void Viewer::send(std::string_view bytes) {
    boost::system::error_code ignored;
    socket_->stream.write(boost::asio::buffer(bytes), ignored);
}

void Viewer::say(const std::string& message) {
    socket_->stream.text(true);
    send(message);
    socket_->stream.binary(true);
}

std::string Viewer::hear() {
    while (heard_.empty()) {
        read_message();
    }
    std::string message = std::move(heard_.front());
    heard_.pop_front();
    return message;
}

std::vector<std::string> Viewer::flush() {
    say("flush");
    std::vector<std::string> others;
    for (std::string message; !(message = hear()).starts_with("flushed ");) {
        others.push_back(message);
    }
    return others;
}

void Viewer::key(unsigned keysym, bool down) {
    send(big_endian(4 << 8 | static_cast<int>(down), 2) + big_endian(keysym, 6));
}

void Viewer::tap(unsigned keysym) {
    key(keysym, true);
    key(keysym, false);
}

void Viewer::type(const std::string& text) {
    for (const char32_t character : to_utf32(text)) {
        tap(character < 0x100 ? character : 0x1000000 + character);
    }
}

void Viewer::pointer(Point at, unsigned mask) {
    send(big_endian(5 << 8 | mask, 2) + big_endian(at.x, 2) + big_endian(at.y, 2));
}

void Viewer::cut_text(const std::string& latin1) {
    send(big_endian(6 << 24, 4) + big_endian(std::ssize(latin1), 4) + latin1);
}

}  // namespace screenhost::test
