#pragma once

#include "screens/operations/lifecycle.hpp"

namespace screenhost::screens {

/// The options that both a create and a fork accept.
struct Description {
    /// The server makes a name up if this is empty.
    std::string name;
    std::optional<store::Kind> kind;
    std::optional<store::Color> color;
    store::Labels labels;
    std::optional<bool> history_detail;
    std::optional<Seconds> ends_in;
};

struct NewScreen {
    Description description;
    std::optional<std::string> template_id;
    std::optional<std::string> image;
    std::optional<int> vcpu;
    std::optional<int> memory_mb;
    std::optional<int> disk_gb;
    std::optional<Size> desktop;
    std::optional<Egress> egress;
    std::vector<std::string> allowed;
};

/// Makes new screens: from an image, from a template, or as a fork of another.
class Creator {
public:
    Creator(const OperationServices& services, Lifecycle& lifecycle)
        : services_(services), context_(services.context), lifecycle_(lifecycle) {}

    Operation create(const Pass& pass, const NewScreen& request);
    /// With no snapshot, the fork is a copy of the screen as it is now.
    Operation fork(const Pass& pass, const Description& description,
                   const std::optional<std::string>& snapshot_id);

private:
    Operation create_prepared(ScreenRow row, const Order& order, Pool::Taken vm);
    /// The caller must hold pins (see Pins) on `order.save_id` and on the new screen's id.
    Operation begin(ScreenRow row, const Order& order, const std::optional<std::string>& notice = {});

    const OperationServices& services_;
    const Context& context_;
    Lifecycle& lifecycle_;
};

}  // namespace screenhost::screens
