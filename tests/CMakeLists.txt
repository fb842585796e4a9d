find_package(Catch2 REQUIRED)
include(Catch)
set(CMAKE_UNITY_BUILD ON)

# The same program, except that it can be told to die at its Nth durable step.
add_executable(control-room-faulty ${PROJECT_SOURCE_DIR}/src/main.cpp fault_points.cpp)
target_link_libraries(control-room-faulty PRIVATE front_ends)
set_target_properties(control-room-faulty PROPERTIES UNITY_BUILD OFF)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support_sources} ${PROJECT_SOURCE_DIR}/src/no_fault_points.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Catch2::Catch2 layer::store layer::dispatch)
# Tests spend their time in child processes, so optimizing them would only slow the build.
target_compile_options(test_support PUBLIC -O0)
target_compile_definitions(test_support PUBLIC
  CONTROL_ROOM_BINARY="$<TARGET_FILE:control-room>"
  CONTROL_ROOM_FAULTY_BINARY="$<TARGET_FILE:control-room-faulty>"
  CONTROL_ROOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Each folder that has C++ tests becomes FOLDER-tests. All but `recovery` are named after a layer.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE /.* "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}-tests ${sources})
  target_link_libraries(${folder}-tests PRIVATE test_support)
  add_dependencies(${folder}-tests control-room control-room-faulty)
  catch_discover_tests(${folder}-tests TEST_PREFIX "${folder}: " PROPERTIES TIMEOUT 1200)
endforeach()
target_link_libraries(dispatch-tests PRIVATE front_ends)
target_link_libraries(commands-tests PRIVATE front_ends)

# add_outside_suite(NAME INTERPRETER SCRIPT [arguments...]) runs a suite that drives other programs, which
# scripts/test.sh installs. Its first argument is the binary, and exit 77 means that this machine cannot run it.
function(add_outside_suite name interpreter script)
  add_test(NAME ${name} COMMAND ${interpreter} ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:control-room> ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS outside SKIP_RETURN_CODE 77 TIMEOUT 1200 COST 1000)
endfunction()

add_outside_suite("codex: the real client against a scripted model" python3 codex/run.py
                  ${PROJECT_SOURCE_DIR}/build/codex/node_modules/.bin/codex)
add_outside_suite("board: the page in Chromium, and its API" "node;--test-reporter=spec" board/run.js)
add_outside_suite("telegram: the bot against a stand-in" python3 run_suite.py telegram)
add_outside_suite("manual: examples, schemas, completion and the man page" python3 run_suite.py manual)
