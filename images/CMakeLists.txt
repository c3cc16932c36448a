screenhost_library(images)
target_link_libraries(images PUBLIC common)
