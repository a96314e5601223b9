# Writes to HEADER the commit that SOURCE is at. It runs at every build, so the commit is never
# stale, and touches the header only when that changes.
cmake_minimum_required(VERSION 3.21)
if(NOT COMMIT AND EXISTS "${SOURCE}/.git")
  set(git git --no-optional-locks -C "${SOURCE}")
  execute_process(COMMAND ${git} rev-parse --short=12 HEAD
                  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND ${git} status --porcelain -- CMakeLists.txt engine gen bench
                  OUTPUT_VARIABLE changes ERROR_QUIET)
  if(COMMIT AND changes)
    string(APPEND COMMIT "-dirty")
  endif()
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
file(CONFIGURE OUTPUT "${HEADER}" CONTENT "#define BUILD_COMMIT \"@COMMIT@\"\n" @ONLY)
