# The builds of scripts/sanitize and scripts/fuzz. They need Clang.
set(SCREENHOST_SANITIZE "" CACHE STRING "address (with UBSan, and libFuzzer's coverage) or thread")
set(SCREENHOST_PLAIN_BUILD ${PROJECT_SOURCE_DIR}/build CACHE PATH "Where a sanitized build finds the guests' programs")
if(NOT SCREENHOST_SANITIZE)
  return()
endif()

if(SCREENHOST_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Most of the code is libraries' templates, whose coverage would only slow the fuzzers down.
  file(CONFIGURE OUTPUT covered.txt CONTENT "src:*\nfun:_ZN10screenhost*\nfun:_ZNK10screenhost*\nfun:_ZZ*10screenhost*\n")
  add_compile_options(-fsanitize=fuzzer-no-link -fsanitize-coverage-allowlist=${PROJECT_BINARY_DIR}/covered.txt)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(SCREENHOST_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  # Clang 14's TSan does not see pthread_mutex_clocklock, so std::timed_mutex must do without it.
  file(CONFIGURE OUTPUT no_clocklock.hpp CONTENT "#include <cstddef>\n#undef _GLIBCXX_USE_PTHREAD_MUTEX_CLOCKLOCK\n")
  add_compile_options(-include ${PROJECT_BINARY_DIR}/no_clocklock.hpp)
else()
  message(FATAL_ERROR "SCREENHOST_SANITIZE must be address or thread")
endif()
# Warnings are the plain build's job.
add_compile_options(${sanitizers} -gline-tables-only -w)
add_link_options(${sanitizers} -fuse-ld=lld)
# Clang calls it for atomic structs, which GCC handles inline.
link_libraries(atomic)

# Optimising instrumented code is slow, so only the libraries that walk bytes and pixels get it.
set(CMAKE_CXX_FLAGS_RELEASE -O0)
cmake_language(DEFER CALL set_property TARGET common display guest_core guest_desktop qmp APPEND PROPERTY COMPILE_OPTIONS -O1)

# An image holds the guests' programs, and counts as changed unless they are the plain build's, byte for byte.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/guest)
foreach(folder programs windows)
  file(CREATE_LINK ${SCREENHOST_PLAIN_BUILD}/guest/${folder} ${PROJECT_BINARY_DIR}/guest/${folder} SYMBOLIC)
endforeach()
file(GLOB programs RELATIVE ${PROJECT_BINARY_DIR}/guest/programs ${PROJECT_BINARY_DIR}/guest/programs/*)
set_property(GLOBAL PROPERTY SCREENHOST_GUEST_PROGRAMS ${programs})
foreach(target ${programs} windows_programs)
  add_custom_target(${target})
endforeach()
