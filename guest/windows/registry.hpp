#pragma once

#include "guest/windows/system.hpp"

namespace screenhost::guest {

/// Opens a key under HKEY_LOCAL_MACHINE, and creates the key if it is missing.
class RegistryKey {
public:
    /// With REG_OPTION_VOLATILE, a new key lasts until the guest reboots.
    explicit RegistryKey(const wchar_t* path, DWORD options = REG_OPTION_NON_VOLATILE);
    RegistryKey(const RegistryKey&) = delete;
    ~RegistryKey() { ::RegCloseKey(key_); }

    /// Returns an empty string if the key has no such text value.
    std::string get(const wchar_t* name) const;
    void set(const wchar_t* name, const std::string& value) const;

private:
    HKEY key_ = nullptr;
};

}  // namespace screenhost::guest
