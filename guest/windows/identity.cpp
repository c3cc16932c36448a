#include "guest/windows/identity.hpp"

#include <array>

#include "guest/windows/registry.hpp"
#include "guest/wire/identity.hpp"
// These headers need windows.h first.
#include <devguid.h>
#include <iphlpapi.h>
#include <setupapi.h>

namespace screenhost::guest {
namespace {

void set_clock(std::int64_t time_ms) {
    HANDLE token = nullptr;
    TOKEN_PRIVILEGES wanted{1, {{{}, SE_PRIVILEGE_ENABLED}}};
    ::LookupPrivilegeValueW(nullptr, SE_SYSTEMTIME_NAME, &wanted.Privileges[0].Luid);
    ::OpenProcessToken(::GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token);
    ::AdjustTokenPrivileges(owned(token, "Cannot set the clock").get(), FALSE, &wanted, 0, nullptr, nullptr);

    const auto ticks = static_cast<std::uint64_t>(time_ms + from_1601_to_1970_ms) * 10'000;
    const FILETIME time{static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32)};
    SYSTEMTIME now{};
    require(::FileTimeToSystemTime(&time, &now) != 0 && ::SetSystemTime(&now) != 0, "Cannot set the clock");
}

void take_names(const wire::TakeIdentity& identity) {
    // Keep the machine id in our own registry key. Windows' MachineGuid must not change, since stored
    // cryptographic keys are named after it.
    const RegistryKey own(LR"(SOFTWARE\screenhost)");
    if (own.get(L"MachineId") == identity.machine_id) {
        return;
    }
    const std::string name = identity.hostname.substr(0, MAX_COMPUTERNAME_LENGTH);
    // SetComputerNameEx takes effect only at the next boot. So also set the Tcpip registry value, from which
    // programs and DHCP read the name until then.
    require(::SetComputerNameExW(ComputerNamePhysicalDnsHostname, wide(name).c_str()) != 0,
            "Cannot set the computer's name");
    RegistryKey(LR"(SYSTEM\CurrentControlSet\Services\Tcpip\Parameters)").set(L"Hostname", name);
    // Write the machine id last. The check above takes it as proof that all the other steps are done.
    own.set(L"MachineId", identity.machine_id);
}

bool has_address(const wire::TakeAddress& wanted) {
    std::vector<IP_ADAPTER_INFO> cards(64);
    ULONG size = cards.size() * sizeof(IP_ADAPTER_INFO);
    const IP_ADAPTER_INFO* card =
        ::GetAdaptersInfo(cards.data(), &size) == ERROR_SUCCESS ? cards.data() : nullptr;
    for (; card != nullptr; card = card->Next) {
        std::array<char, 18> mac{};
        const BYTE* bytes = card->Address;
        std::snprintf(mac.data(), mac.size(), "%02x:%02x:%02x:%02x:%02x:%02x", bytes[0], bytes[1], bytes[2],
                      bytes[3], bytes[4], bytes[5]);
        if (wanted.mac == mac.data() && wanted.address == card->IpAddressList.IpAddress.String) {
            return true;
        }
    }
    return false;
}

/// Restarts each network card, so that it reads this VM's MAC address from QEMU and asks for a new IP
/// address.
void restart_network_cards() {
    const std::unique_ptr<void, decltype(&::SetupDiDestroyDeviceInfoList)> cards(
        ::SetupDiGetClassDevsW(&GUID_DEVCLASS_NET, L"PCI", nullptr, DIGCF_PRESENT),
        &::SetupDiDestroyDeviceInfoList);
    SP_DEVINFO_DATA card{.cbSize = sizeof card};
    for (DWORD index = 0; ::SetupDiEnumDeviceInfo(cards.get(), index, &card) != 0; ++index) {
        SP_PROPCHANGE_PARAMS change{{sizeof(SP_CLASSINSTALL_HEADER), DIF_PROPERTYCHANGE},
                                    DICS_PROPCHANGE,
                                    DICS_FLAG_CONFIGSPECIFIC,
                                    0};
        require(::SetupDiSetClassInstallParamsW(cards.get(), &card, &change.ClassInstallHeader,
                                                sizeof change) != 0 &&
                    ::SetupDiCallClassInstaller(DIF_PROPERTYCHANGE, cards.get(), &card) != 0,
                "Cannot restart the network card");
    }
}

}  // namespace

void answer_identity_requests(Server& server) {
    server.handle<wire::TakeIdentity>([](const wire::TakeIdentity& identity) {
        std::string refusals;
        for (const auto& step : std::array<std::function<void()>, 2>{[&] { set_clock(identity.time_ms); },
                                                                     [&] { take_names(identity); }}) {
            try {
                step();
            } catch (const wire::Refusal& refusal) {
                refusals.append(refusals.empty() ? "" : " ").append(refusal.what());
            }
        }
        return refusals;
    });
    server.handle<wire::TakeAddress>([](const wire::TakeAddress& request) {
        if (request.renew && !has_address(request)) {
            restart_network_cards();
        }
        for (int tries_left = 10; tries_left > 0 && !has_address(request); --tries_left) {
            ::Sleep(50);
        }
        return has_address(request);
    });
}

}  // namespace screenhost::guest
