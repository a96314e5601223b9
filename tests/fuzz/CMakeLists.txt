# A build of the program compiles the targets, so that they cannot rot. The `fuzz` preset links them.
if(NOT GRIDMILL_PROGRAM AND NOT GRIDMILL_SANITIZE MATCHES fuzzer)
  return()
endif()

# The readers are compiled again here, so that fuzzing need not build the rest of the program.
set(input ${PROJECT_SOURCE_DIR}/bench/input)
include(${input}/build.cmake)
file(GLOB notations CONFIGURE_DEPENDS ${input}/notation/*.c)
add_library(fuzz_invariants STATIC invariants.c ${notations} ${input}/reader.c ${input}/decode.c
            ${input}/../os/open.c ${input}/../os/output.c)
target_include_directories(fuzz_invariants PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(fuzz_invariants PUBLIC gridmill_engine ${input_libraries})
foreach(reader text json tolerant)
  if(GRIDMILL_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${reader} fuzz_${reader}.c)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer LINKER:--wrap=gm_worth_streaming)
  else()
    add_library(fuzz_${reader} OBJECT fuzz_${reader}.c)
  endif()
  target_link_libraries(fuzz_${reader} PRIVATE fuzz_invariants)
endforeach()
