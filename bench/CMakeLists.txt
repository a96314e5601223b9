find_package(benchmark REQUIRED)
find_package(PNG REQUIRED)
include(input/build.cmake)
pkg_check_modules(PROGRAM REQUIRED IMPORTED_TARGET libseccomp libdw)

# Everything but main() is a library, so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cc)
list(FILTER sources EXCLUDE REGEX "/bench/(cli/main\\.c|(mpi|package|languages/[a-z]+)/[^/]*)$")
add_library(gridmill_harness STATIC ${sources})
target_include_directories(gridmill_harness PUBLIC .)
target_compile_definitions(gridmill_harness PUBLIC GRIDMILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(gridmill_harness PUBLIC gridmill_engine benchmark::benchmark PNG::PNG
                      PkgConfig::PROGRAM ${input_libraries} m)

# Sets `variable` to a file's bytes, as the inside of a C string. A change to the file renews it.
function(read_as_c_string variable file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  set(${variable} "${bytes}" PARENT_SCOPE)
endfunction()

include(solver/engine/build.cmake)
include(languages/embed.cmake)
include(search/embed.cmake)

add_executable(gridmill cli/main.c)
target_link_libraries(gridmill PRIVATE gridmill_harness)
set_target_properties(gridmill PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
