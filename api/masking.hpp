#pragma once

#include "api/route.hpp"

namespace screenhost::api {

/// Masks a screen's secrets in a route's replies, so that handlers need not know which strings came from the
/// guest. Every string is masked, except those that the schema shows the server wrote. Without that
/// exception, a short secret such as a PIN would corrupt any id or time that happened to contain it.
class ReplyMask {
public:
    ReplyMask(const Route& route, screens::Mask secrets) : route_(route), secrets_(std::move(secrets)) {}

    /// Returns the reply with its secrets masked. `status` selects the success or the error schema.
    Json apply(const Json& reply, int status) const;
    Error apply(Error error) const;

private:
    Json apply(const Json& value, const Json& schema, const Json& unmasked_members) const;

    const Route& route_;
    const screens::Mask secrets_;
};

}  // namespace screenhost::api
