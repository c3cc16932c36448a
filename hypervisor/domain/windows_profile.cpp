#include "hypervisor/domain/windows_profile.hpp"

#include "hypervisor/domain/firmware.hpp"
#include "hypervisor/xml.hpp"

namespace screenhost::hypervisor {
namespace {

// Only those that any KVM has and that a migration carries: `frequencies` and `reenlightenment` are for
// Hyper-V inside the guest. `synic`, `tlbflush` and `ipi` need `vpindex`; `stimer` needs `synic` and the
// clock.
void add_enlightenments(pugi::xml_node domain) {
    const pugi::xml_node hyperv = add(domain.child("features"), "hyperv", {{"mode", "custom"}});
    for (const char* name :
         {"relaxed", "vapic", "vpindex", "runtime", "synic", "stimer", "tlbflush", "ipi"}) {
        add(hyperv, name, {{"state", "on"}});
    }
    add(hyperv, "spinlocks", {{"state", "on"}, {"retries", "8191"}});
    add(domain.child("clock"), "timer", {{"name", "hypervclock"}, {"present", "yes"}});
}

}  // namespace

void add_windows_platform(pugi::xml_node domain, const DomainPlan& plan) {
    const pugi::xml_node os = domain.child("os");
    add_text(os, "loader", uefi_code, {{"readonly", "yes"}, {"secure", "yes"}, {"type", "pflash"}});
    add_text(os, "nvram", variables_path(plan.name), {{"template", uefi_variables}});
    // Only code in system management mode may then write the variables.
    add(domain.child("features"), "smm", {{"state", "on"}});
    add(add(domain.child("devices"), "tpm", {{"model", "tpm-crb"}}), "backend",
        {{"type", "emulator"}, {"version", "2.0"}});
    domain.child("clock").attribute("offset") = "localtime";
    if (plan.accelerator == Accelerator::Kvm) {
        add_enlightenments(domain);
    }
}

}  // namespace screenhost::hypervisor
