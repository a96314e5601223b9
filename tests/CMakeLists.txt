find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(GRIDMILL_TEST_EMULATOR "" CACHE STRING "A command that runs the unit tests, such as qemu")

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC support)
target_compile_definitions(test_support PUBLIC TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC gridmill_engine PkgConfig::CMOCKA m)

# FOLDER/test_NAME.c is the cmocka program FOLDER_NAME.
function(add_unit_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.c)
  foreach(source ${sources})
    string(REGEX REPLACE ".*/test_(.*)\\.c$" "${folder}_\\1" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${GRIDMILL_TEST_EMULATOR} $<TARGET_FILE:${name}>)
    set_tests_properties(${name} PROPERTIES LABELS "unit;${folder}")
  endforeach()
endfunction()

add_unit_tests(engine)
add_unit_tests(gen)

# The kernels' tests again, with each instruction set. One that the CPU lacks is skipped.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT GRIDMILL_TEST_EMULATOR)
  foreach(isa portable sse avx2 avx512 avx512vbmi)
    foreach(name engine_light engine_forklift engine_strips)
      add_test(NAME ${name}_${isa} COMMAND ${name})
      set_tests_properties(${name}_${isa} PROPERTIES LABELS "unit;engine;variant;full"
                           ENVIRONMENT GRIDMILL_CPU=${isa} SKIP_RETURN_CODE 77)
    endforeach()
  endforeach()
endif()

add_subdirectory(fuzz)
if(NOT GRIDMILL_PROGRAM)
  return()
endif()
add_unit_tests(bench gridmill_harness)
# It makes thousands of short runs, in which spinning threads would stall a busy machine.
set_tests_properties(bench_ranges PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

add_executable(gridmill-planted bench/planted.c ${PROJECT_SOURCE_DIR}/bench/cli/main.c)
target_link_libraries(gridmill-planted PRIVATE gridmill_harness)
target_link_options(gridmill-planted PRIVATE
                    LINKER:--wrap=gm_kernel_for,--wrap=gm_runner_run,--wrap=gm_tally_add_long)

# FOLDER/test_NAME.py is the unittest module FOLDER_NAME. It uses what was built as a user does.
find_package(Python3 REQUIRED)
set(environment GRIDMILL=$<TARGET_FILE:gridmill> GRIDMILL_SANITIZE=${GRIDMILL_SANITIZE}
                GRIDMILL_PLANTED=$<TARGET_FILE:gridmill-planted>
                PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/cli)
function(add_script_tests folder) # and more of the environment
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(script ${scripts})
    get_filename_component(module ${script} NAME_WE)
    string(REGEX REPLACE "^test" ${folder} name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set(labels ${folder})
    if(name MATCHES "_full$") # exhaustive, or needs more tools: tests/run leaves it to .ci/run
      list(APPEND labels full)
    endif()
    set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT "${environment};${ARGN}"
                         FAIL_REGULAR_EXPRESSION "Ran 0 tests")
  endforeach()
endfunction()

add_script_tests(cli)
set_tests_properties(cli_timing cli_revisions cli_stress PROPERTIES COST 100) # these start first

add_library(fail_allocation MODULE faults/fail_allocation.c)
target_link_libraries(fail_allocation PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fail_allocation PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "") # no sanitizer
add_executable(faults_client faults/client.c)
target_link_libraries(faults_client PRIVATE gridmill::shared)
add_script_tests(faults FAULTS_PRELOAD=$<TARGET_FILE:fail_allocation>
                 FAULTS_CLIENT=$<TARGET_FILE:faults_client> CC_ID=${CMAKE_C_COMPILER_ID})
set_tests_properties(faults_memory_full PROPERTIES COST 1000)

# A sanitized library could only be linked by sanitized programs.
if(GRIDMILL_INSTALL AND NOT GRIDMILL_SANITIZE)
  add_script_tests(install CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
  set_tests_properties(install_git_full PROPERTIES COST 1000)
endif()
