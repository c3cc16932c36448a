#pragma once

#include "common/system/tcp_stream.hpp"

namespace screenhost::api {

/// A client's connection. This is a class and not an alias so that headers can declare it without Asio.
class Stream : public TcpStream {
public:
    using TcpStream::TcpStream;
};

}  // namespace screenhost::api
