pkg_check_modules(XKBCOMMON REQUIRED IMPORTED_TARGET xkbcommon)

screenhost_library(qmp)
target_link_libraries(qmp PUBLIC common PRIVATE PkgConfig::XKBCOMMON)
screenhost_embed(qmp key_aliases ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/key_aliases.json)
