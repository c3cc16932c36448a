#pragma once

#include <functional>

#include <boost/beast/http/fields.hpp>
#include <boost/beast/http/message.hpp>

#include "api/http/flow.hpp"

namespace screenhost::api {

using RequestHead = boost::beast::http::request_header<>;
using ResponseHead = boost::beast::http::response_header<>;

/// What can follow a request that has been passed on.
struct Reusable {
    bool client = false;
    bool service = false;
};

/// Thrown once part of the response has gone to the client, so that no error can be sent in its place.
class ResponseCutShort : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Passes one HTTP request on and its response back, with both bodies streaming at once and their bytes
/// unchanged. After a 101, it passes all bytes on. `passage.up.held` has the bytes that came behind the head,
/// and afterwards those of the next request. `edit` may change each response's head.
Reusable relay_request(Passage& passage, RequestHead head, const std::function<void(ResponseHead&)>& edit);

/// Sends a request that has no body, and returns the response, whose body may have 64 KiB.
std::pair<ResponseHead, std::string> fetch(Duplex& service, const RequestHead& head, const Budget& budget);

}  // namespace screenhost::api
