# screenhost_library(NAME): a static library of every .cpp file in and below the current folder.
function(screenhost_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
endfunction()

# screenhost_embed(TARGET FUNCTION BASE FILE...): compiles files into TARGET, so that the program
# runs from anywhere. Defines `std::span<const EmbeddedFile> screenhost::FUNCTION()`, with each
# file named by its path relative to BASE (see common/embedded.hpp).
function(screenhost_embed target function base)
  set(blobs "")
  set(entries "")
  set(index 0)
  foreach(file ${ARGN})
    file(RELATIVE_PATH name ${base} ${file})
    set(symbol "embedded_${function}_${index}")
    string(APPEND blobs "SCREENHOST_EMBED(${symbol}, \"${file}\")\n")
    string(APPEND entries "        {\"${name}\", {${symbol}_begin, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
