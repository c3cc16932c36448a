#pragma once

#include "screens/context.hpp"

// The slow steps on a VM that is no screen's yet.
namespace screenhost::screens {

/// What a create asks for.
struct ScreenSpec {
    std::string image;
    std::optional<std::string> template_id;
    Shape shape;
    bool operator==(const ScreenSpec&) const = default;
};

ScreenSpec default_spec(const Settings& settings);

/// Boots the spec's image, and saves its desktop under this name. `rest` lets time pass.
void make_boot_save(const Context& context, const std::string& id, const ScreenSpec& spec,
                    const std::string& save, const std::function<void(Millis)>& rest, const Budget& budget);

/// Starts a VM from saved memory, as the screen with this id will need it. One from an image runs, and has
/// its identity. One from a template stands still, since its programs may have work under way; for that, the
/// result is null.
std::shared_ptr<machine::Machine> prepare_spare(const Context& context, const std::string& id,
                                                const ScreenSpec& spec, const Budget& budget);

/// Removes the VM, its files and its record. Of one that has become a screen, only the record.
void remove_spare(const Context& context, const std::string& id);

/// For when a screen from this image did not come up from memory. The save is made anew at the next create.
void distrust_boot_save(const Context& context, const std::string& image, const Shape& shape);

}  // namespace screenhost::screens
