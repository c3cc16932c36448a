# rules_tests runs the targets on their seeds, and scripts/fuzz under libFuzzer.
file(GLOB target_sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(fuzz_targets STATIC ${target_sources} lying_helper.cpp)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(fuzz_targets PRIVATE api machine test_pixels)
target_sources(rules_tests PRIVATE replay_test.cpp)
target_link_libraries(rules_tests PRIVATE fuzz_targets)

add_library(fuzz_mutator OBJECT engine/json_mutator.cpp)
target_link_libraries(fuzz_mutator PUBLIC common)

if(NOT SCREENHOST_SANITIZE STREQUAL "address")
  # So that the compiler and clang-tidy see it.
  target_sources(fuzz_mutator PRIVATE engine/entry.cpp)
  target_compile_definitions(fuzz_mutator PRIVATE FUZZ_TARGET=lines)
  return()
endif()
target_compile_options(fuzz_mutator PRIVATE -fno-sanitize=all)
file(GLOB fakes CONFIGURE_DEPENDS ../rules/fake_*.cpp)
add_library(fuzz_fakes OBJECT ${fakes})
target_link_libraries(fuzz_fakes PUBLIC screens)
foreach(source ${target_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} engine/entry.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_fakes fuzz_mutator fuzz_targets)
  # libFuzzer reads every counter of coverage after each run, those of unused code too.
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
endforeach()
