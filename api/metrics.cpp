#include "api/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "common/text.hpp"

namespace screenhost::api {
namespace {

const prometheus::Histogram::BucketBoundaries call_seconds{0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                                           0.5,   1,    2.5,   10,   30};

std::int64_t resident_bytes() {
    return parse_int(split(read_file("/proc/self/statm"), ' ').at(1)).value() * ::sysconf(_SC_PAGESIZE);
}

std::int64_t count_entries(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

}  // namespace

struct Metrics::Parts {
    prometheus::Registry registry;
    prometheus::Family<prometheus::Counter>& calls = prometheus::BuildCounter()
                                                         .Name("screenhost_calls_total")
                                                         .Help("API calls, by result.")
                                                         .Register(registry);
    prometheus::Family<prometheus::Histogram>& times =
        prometheus::BuildHistogram()
            .Name("screenhost_call_duration_seconds")
            .Help("Until the reply begins, with any wait that was asked for.")
            .Register(registry);
};

Metrics::Metrics() : parts_(std::make_unique<Parts>()) {}

Metrics::~Metrics() = default;

void Metrics::count_call(const std::string& operation, const std::string& result,
                         std::chrono::duration<double> time) {
    parts_->calls.Add({{"operation", operation}, {"result", result}}).Increment();
    parts_->times.Add({{"operation", operation}}, call_seconds).Observe(time.count());
}

std::string Metrics::render(const screens::Counts& counts) const {
    prometheus::Registry now;
    const auto gauge = [&](const char* name, const char* help, std::int64_t value,
                           const prometheus::Labels& labels = {}) {
        prometheus::BuildGauge().Name(name).Help(help).Register(now).Add(labels).Set(
            static_cast<double>(value));
    };
    gauge("screenhost_info", "The version and the accelerator.", 1,
          {{"version", SCREENHOST_VERSION}, {"accelerator", std::string(name_of(counts.host.accelerator))}});
    for (const std::string_view name : names_of(store::State())) {
        const auto count = counts.screens.find(from_name<store::State>(name).value());
        if (name != name_of(store::State::Deleted)) {
            gauge("screenhost_screens", "Screens, by state.",
                  count != counts.screens.end() ? count->second : 0, {{"state", std::string(name)}});
        }
    }
    gauge("screenhost_unhealthy_screens", "Running screens of which a part does not answer.",
          counts.unhealthy);
    gauge("screenhost_held_screens", "Screens that a person has control of.", counts.holds);
    for (const auto& [state, count] :
         {std::pair("ready", counts.pool.ready), {"preparing", counts.pool.preparing}}) {
        gauge("screenhost_pool_vms", "VMs that are there for screens to come.", count, {{"state", state}});
    }
    gauge("screenhost_views", "Open live views.", counts.views);
    gauge("screenhost_running_commands", "Commands that have not ended.", counts.commands);
    gauge("screenhost_input_calls", "Input calls that run or wait for their turn.", counts.input_calls);
    gauge("screenhost_host_memory_free_bytes", "The host's available memory.",
          counts.host.free_memory_mb << 20);
    gauge("screenhost_state_disk_free_bytes", "Free space in the state folder.",
          counts.host.free_disk_mb << 20);
    gauge("process_resident_memory_bytes", "The server's own memory.", resident_bytes());
    gauge("process_open_fds", "The server's open files and sockets.", count_entries("/proc/self/fd"));
    gauge("process_threads", "The server's threads.", count_entries("/proc/self/task"));
    const prometheus::TextSerializer text;
    return text.Serialize(now.Collect()) + text.Serialize(parts_->registry.Collect());
}

}  // namespace screenhost::api
