pkg_check_modules(XKBCOMMON REQUIRED IMPORTED_TARGET xkbcommon)

screenhost_library(qmp)
target_link_libraries(qmp PUBLIC common PRIVATE PkgConfig::XKBCOMMON)
