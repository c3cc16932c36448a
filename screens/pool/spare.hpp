#pragma once

#include "screens/context.hpp"

// The slow steps on a spare: a VM that belongs to no screen yet.
namespace screenhost::screens {

/// What a create asks for.
struct ScreenSpec {
    std::string image;
    std::optional<std::string> template_id;
    Shape shape;
    bool operator==(const ScreenSpec&) const = default;
};

ScreenSpec default_spec(const Settings& settings);

/// Whether the host has room for `wanted` beside what is promised.
bool fits(machine::Host& host, const Resources& wanted, const std::vector<Resources>& promised);

/// Boots the spec's image, and saves its desktop under the name `save`. `rest` lets time pass.
void make_boot_save(const Context& context, const std::string& id, const ScreenSpec& spec,
                    const std::string& save, const std::function<void(Millis)>& rest, const Budget& budget);

/// Starts a VM from saved memory, as the screen with this id will need it. A spare from an image runs, and
/// has its identity. A spare from a template stands still, since its programs may have work under way, and
/// the result is then null.
std::shared_ptr<machine::Machine> prepare_spare(const Context& context, const std::string& id,
                                                const ScreenSpec& spec, const Budget& budget);

/// Removes the VM, its files and its record. If the spare has become a screen, only the record goes.
void remove_spare(const Context& context, const std::string& id);

/// Removes a boot save from which a screen has failed to come up. The next create makes a new save.
void distrust_boot_save(const Context& context, const std::string& image, const Shape& shape);

}  // namespace screenhost::screens
