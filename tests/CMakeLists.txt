find_package(Catch2 REQUIRED)
include(Catch)

# The same program, except that it can be told to die at its Nth durable step.
add_executable(control-room-faulty ${PROJECT_SOURCE_DIR}/src/main.cpp fault_points.cpp)
target_link_libraries(control-room-faulty PRIVATE front_ends)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support_sources} ${PROJECT_SOURCE_DIR}/src/no_fault_points.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Catch2::Catch2 layer::store)
# Tests spend their time in child processes, so optimizing them would only slow the build.
target_compile_options(test_support PUBLIC -O0)
target_compile_definitions(test_support PUBLIC
  CONTROL_ROOM_BINARY="$<TARGET_FILE:control-room>"
  CONTROL_ROOM_FAULTY_BINARY="$<TARGET_FILE:control-room-faulty>"
  CONTROL_ROOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# add_suite(NAME folders...) builds those folders' tests as NAME-tests.
function(add_suite name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE test_support)
  add_dependencies(${name}-tests control-room control-room-faulty)
  catch_discover_tests(${name}-tests TEST_PREFIX "${name}: " PROPERTIES TIMEOUT 1200)
endfunction()

add_suite(unit sys domain)
add_suite(scenario scenarios)
add_suite(hard-case hard_cases)
add_suite(recovery recovery)
add_suite(hook hooks)
add_suite(project evidence knowledge)
add_suite(runner runner)
add_suite(approval approval)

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
