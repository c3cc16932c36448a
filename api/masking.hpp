#pragma once

#include "api/route.hpp"

namespace screenhost::api {

/// Masks a screen's secrets in what a route answers, so that its handler need not know which of its texts
/// came from the guest. Every text is masked, unless its schema shows that the server wrote it: a short
/// secret, such as a PIN, would otherwise spoil any id or time that happened to contain it.
class ReplyMask {
public:
    ReplyMask(const Route& route, screens::Mask secrets) : route_(route), secrets_(std::move(secrets)) {}

    /// For the JSON of a reply with this status.
    Json apply(const Json& reply, int status) const;
    Error apply(Error error) const;

private:
    Json apply(const Json& value, const Json& schema, const Json& unmasked_members) const;

    const Route& route_;
    const screens::Mask secrets_;
};

}  // namespace screenhost::api
