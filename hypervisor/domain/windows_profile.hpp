#pragma once

#include <pugixml.hpp>

#include "hypervisor/domain/domain_xml.hpp"

namespace screenhost::hypervisor {

/// What the profile needs of the host, from the package ovmf: firmware with Secure Boot, and variables that
/// hold Microsoft's keys.
inline constexpr const char* uefi_code = "/usr/share/OVMF/OVMF_CODE_4M.ms.fd";
inline constexpr const char* uefi_variables = "/usr/share/OVMF/OVMF_VARS_4M.ms.fd";

/// Adds UEFI, a TPM and Hyper-V's interfaces to a `<domain>` that is otherwise whole.
void add_windows_platform(pugi::xml_node domain, const DomainPlan& plan);

}  // namespace screenhost::hypervisor
