# Tells gridmill_harness its compiler, flags and commit, for result files.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(gridmill_harness PRIVATE ${generated})

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" flags)
string(REPLACE "\\" "\\\\" flags "${flags}")
file(CONFIGURE OUTPUT ${generated}/build_flags.h @ONLY ESCAPE_QUOTES CONTENT [[
#define BUILD_COMPILER "@CMAKE_C_COMPILER_ID@ @CMAKE_C_COMPILER_VERSION@"
#define BUILD_FLAGS "@flags@"
]])

set(GRIDMILL_COMMIT "" CACHE STRING "The commit to record, for sources outside git")
set(stamp ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DCOMMIT=${GRIDMILL_COMMIT}
          -DHEADER=${generated}/build_commit.h -P ${CMAKE_CURRENT_LIST_DIR}/commit.cmake)
execute_process(COMMAND ${stamp}) # linters need the header before any build
add_custom_target(gridmill_commit COMMAND ${stamp} BYPRODUCTS ${generated}/build_commit.h
                  COMMENT "Reading the commit" VERBATIM)
add_dependencies(gridmill_harness gridmill_commit)
