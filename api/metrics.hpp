#pragma once

#include <memory>

#include "screens/server_health.hpp"

namespace screenhost::api {

/// The Prometheus metrics. No label holds a name, an id or other text that a caller chose. Thread-safe.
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
