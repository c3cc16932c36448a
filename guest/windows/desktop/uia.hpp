#pragma once

#include "guest/windows/system.hpp"
// These headers need windows.h first.
#include <oleauto.h>
#include <wrl/client.h>

// This file declares the parts of UI Automation that the helper uses, since Debian 12's mingw-w64 lacks them.
// Each COM method is called by its vtable index, taken from the order in Windows' UIAutomationClient.h.
namespace screenhost::guest::uia {

using Object = Microsoft::WRL::ComPtr<IUnknown>;

template <int slot, typename... Parameters>
struct Method {
    HRESULT operator()(const Object& object, Parameters... arguments) const {
        using Function = HRESULT(STDMETHODCALLTYPE*)(IUnknown*, Parameters...);
        return object.Get() == nullptr
                   ? E_POINTER
                   : (*reinterpret_cast<Function**>(object.Get()))[slot](object.Get(), arguments...);
    }
};

constexpr GUID automation_class{0xe22ad333, 0xb25f, 0x460c, {0x83, 0xd0, 0x05, 0x81, 0x10, 0x73, 0x95, 0xc9}};
constexpr GUID automation_interface{
    0x34723aff, 0x0c9d, 0x49d0, {0x98, 0x96, 0x7a, 0xb5, 0x2d, 0xf8, 0xcd, 0x8a}};
constexpr auto timed_out = static_cast<HRESULT>(0x80131505);

// These methods belong to IUIAutomation2.
constexpr Method<10, HWND, IUnknown*, IUnknown**> element_from_window;
constexpr Method<20, IUnknown**> create_cache_request;
constexpr Method<61, DWORD> set_connection_timeout;
constexpr Method<63, DWORD> set_transaction_timeout;

// These methods belong to IUIAutomationCacheRequest.
constexpr Method<3, int> add_property;
constexpr Method<7, int> set_scope;
constexpr int element_alone = 1;
constexpr int whole_subtree = 7;

// These methods belong to IUIAutomationElement.
constexpr Method<3> set_focus;
constexpr Method<9, IUnknown*, IUnknown**> read_again;
constexpr Method<12, int, VARIANT*> cached_property;
constexpr Method<14, int, const GUID*, IUnknown**> current_pattern_as;
constexpr Method<19, IUnknown**> cached_children;

// IUIAutomationElementArray and IUIAutomationTextRangeArray both have these methods.
constexpr Method<3, int*> get_length;
constexpr Method<4, int, IUnknown**> get_item;

// This method belongs to IUIAutomationTextRange.
constexpr Method<12, int, BSTR*> get_text;

struct Pattern {
    int id;
    GUID interface_id;
};

constexpr Pattern invoking{10000,
                           {0xfb377fbe, 0x8ea6, 0x46d5, {0x9c, 0x73, 0x64, 0x99, 0x64, 0x2d, 0x30, 0x59}}};
constexpr Pattern text_value{10002,
                             {0xa94cd8b1, 0x0844, 0x4cd6, {0x9d, 0x2d, 0x64, 0x05, 0x37, 0xab, 0x39, 0xe9}}};
constexpr Pattern range_value{10003,
                              {0x59213f4f, 0x7346, 0x49e5, {0xb1, 0x20, 0x80, 0x55, 0x59, 0x87, 0xa1, 0x48}}};
constexpr Pattern expanding{10005,
                            {0x619be086, 0x1f4e, 0x4ee4, {0xba, 0xfa, 0x21, 0x01, 0x28, 0x73, 0x87, 0x30}}};
constexpr Pattern selecting{10010,
                            {0xa8efa66a, 0x0fda, 0x421a, {0x91, 0x94, 0x38, 0x02, 0x1f, 0x35, 0x78, 0xea}}};
constexpr Pattern long_text{10014,
                            {0x32eba289, 0x3583, 0x42c9, {0x9c, 0x59, 0x3b, 0x6d, 0x9a, 0x1e, 0x9b, 0x6a}}};
constexpr Pattern toggling{10015,
                           {0x94cf8058, 0x9b8d, 0x4ab9, {0x8b, 0xfd, 0x4c, 0xd0, 0xa3, 0x3c, 0x8c, 0x70}}};
constexpr Pattern scrolling_to{
    10017, {0xb488300f, 0xd015, 0x4f19, {0x9c, 0x29, 0xbb, 0x59, 0x5e, 0x36, 0x45, 0xef}}};

/// Calls a pattern's first method, which is Invoke, Expand, Select, Toggle or ScrollIntoView.
constexpr Method<3> perform;
constexpr Method<4> collapse;
constexpr Method<3, BSTR> set_text;
constexpr Method<3, double> set_number;
constexpr Method<6, IUnknown**> visible_ranges;

enum class Property {
    RuntimeId = 30000,
    Box = 30001,
    ControlType = 30003,
    Name = 30005,
    HasFocus = 30008,
    IsEnabled = 30010,
    ClassName = 30012,
    HelpText = 30013,
    IsPassword = 30019,
    IsOffscreen = 30022,
    Framework = 30024,
    IsRequired = 30025,
    Expands = 30028,
    Invokes = 30031,
    HasRange = 30033,
    Selects = 30036,
    Toggles = 30041,
    HasValue = 30043,
    Value = 30045,
    IsReadOnly = 30046,
    RangeValue = 30047,
    ExpandState = 30070,
    IsModal = 30077,
    IsSelected = 30079,
    ToggleState = 30086,
};

constexpr int first_control_type = 50000;

}  // namespace screenhost::guest::uia
