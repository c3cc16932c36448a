pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libisal libturbojpeg libwebp zlib)

screenhost_library(display)
target_link_libraries(display PUBLIC common PRIVATE PkgConfig::CODECS)
# At -O2, GCC 12 leaves loops over rows of bytes unvectorised.
target_compile_options(display PRIVATE $<$<CONFIG:Release>:-O3>)
