#pragma once

#include <initializer_list>
#include <sstream>
#include <string>
#include <utility>

#include <pugixml.hpp>

#include "common/error.hpp"

namespace screenhost::hypervisor {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

/// Appends an element, and returns it.
inline pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes = {}) {
    pugi::xml_node node = parent.append_child(name);
    for (const auto& [key, value] : attributes) {
        node.append_attribute(key) = value.c_str();
    }
    return node;
}

inline void add_text(pugi::xml_node parent, const char* name, const std::string& text,
                     Attributes attributes = {}) {
    add(parent, name, attributes).text() = text.c_str();
}

/// Overrides one QEMU property of the device whose libvirt alias is "ua-<name>".
inline void override_device(pugi::xml_node domain, const std::string& name, Attributes property) {
    const pugi::xml_node device =
        add(domain.child("qemu:override"), "qemu:device", {{"alias", "ua-" + name}});
    add(add(device, "qemu:frontend"), "qemu:property", property);
}

inline std::string to_text(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

inline pugi::xml_document parse_xml(const std::string& text) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_string(text.c_str()); !result) {
        throw Error(Code::Internal, std::string("Cannot read XML from libvirt: ") + result.description());
    }
    return document;
}

}  // namespace screenhost::hypervisor
