#pragma once

#include <memory>

#include "screens/server_health.hpp"

namespace screenhost::api {

/// What Prometheus scrapes. No label has a name, an id or anything else that a caller chose. Any thread can
/// use it.
class Metrics {
public:
    Metrics();
    ~Metrics();

    /// `result` is "ok" or an error's code.
    void count_call(const std::string& operation, const std::string& result,
                    std::chrono::duration<double> time);
    std::string render(const screens::Counts& counts) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace screenhost::api
