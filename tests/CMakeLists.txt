find_package(Catch2 REQUIRED)
include(Catch)

# The same program, except that it can be told to die at its Nth durable step.
add_executable(control-room-faulty ${PROJECT_SOURCE_DIR}/src/main.cpp fault_points.cpp)
target_link_libraries(control-room-faulty PRIVATE layer::codex external::runtime)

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
