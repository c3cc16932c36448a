pkg_check_modules(SD_BUS REQUIRED IMPORTED_TARGET libsystemd)

screenhost_library(machine)
target_link_libraries(machine PUBLIC common guest_core guest_desktop qmp display hypervisor images
                      PRIVATE PkgConfig::SD_BUS)

# The guest's programs, by name: screenhost-helper must come last (see install.sh).
get_property(programs GLOBAL PROPERTY SCREENHOST_GUEST_PROGRAMS)
list(SORT programs)
add_dependencies(machine ${programs})
list(TRANSFORM programs PREPEND ${PROJECT_BINARY_DIR}/guest/programs/)
screenhost_embed(machine helper_programs ${PROJECT_BINARY_DIR}/guest/programs ${programs})
screenhost_embed(machine helper_install_script ${PROJECT_SOURCE_DIR}/guest/linux
                 ${PROJECT_SOURCE_DIR}/guest/linux/install.sh)
