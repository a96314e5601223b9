find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC support)
target_compile_definitions(test_support PUBLIC TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC gridmill_gen PkgConfig::CMOCKA m)

# FOLDER/test_NAME.c is the cmocka program FOLDER_NAME.
function(add_unit_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.c)
  foreach(source ${sources})
    string(REGEX REPLACE ".*/test_(.*)\\.c$" "${folder}_\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS unit)
  endforeach()
endfunction()

add_unit_tests(engine)
add_unit_tests(gen)
if(NOT GRIDMILL_PROGRAM)
  return()
endif()
add_unit_tests(bench gridmill_harness)

# cli/test_NAME.py runs the built program as a user does.
find_package(Python3 REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "cli_\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES LABELS cli
                       ENVIRONMENT "GRIDMILL=$<TARGET_FILE:gridmill>")
endforeach()
