# Stands in for a checkout of gridmill, and builds at once: it copies the script bench/program,
# whenever that is newer than the last copy.
cmake_minimum_required(VERSION 3.21)
project(stand-in NONE)
add_custom_command(OUTPUT copy DEPENDS bench/program
                   COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/bench/program copy)
add_custom_target(gridmill ${CMAKE_COMMAND} -E copy copy gridmill DEPENDS copy)
if(EXISTS ${CMAKE_SOURCE_DIR}/bench/broken)
  add_custom_command(TARGET gridmill POST_BUILD COMMAND sh ${CMAKE_SOURCE_DIR}/bench/broken)
endif()
