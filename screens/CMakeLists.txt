find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)

screenhost_library(screens)
target_link_libraries(screens PUBLIC common display qmp store PRIVATE Boost::url PkgConfig::ARCHIVE)
