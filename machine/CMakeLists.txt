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
add_dependencies(machine windows_programs)
screenhost_embed(machine windows_helper_program ${PROJECT_BINARY_DIR}/guest/windows
                 ${PROJECT_BINARY_DIR}/guest/windows/screenhost-helper.exe)
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/guest/page/*.js)
screenhost_embed(machine page_scripts ${PROJECT_SOURCE_DIR}/guest/page ${scripts})
