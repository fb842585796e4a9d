cmake_minimum_required(VERSION 3.22)
project(control-room VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A queue, review and linear commits for many Codex tasks in one Git repository")

option(BUILD_TESTING "Build the tests" OFF)
option(CONTROL_ROOM_PREFER_STATIC "Link archives where they work, for a faster start" ON)
option(CONTROL_ROOM_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" $ENV{CONTROL_ROOM_WARNINGS_AS_ERRORS})

option(CMAKE_UNITY_BUILD "Compile each layer's files together, which is three times as quick" ON)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The time goes to system calls and to Git, so -O1 runs as fast as -O3 and builds in half the time.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initializers leave out fields on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${CONTROL_ROOM_WARNINGS_AS_ERRORS}>:-Werror>)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Embed.cmake)

# From the bottom up. references/architecture.md says what each is for.
add_layer(sys LIBRARIES spdlog::spdlog_header_only external::libsodium external::libutf8proc
              APART format.cpp json.cpp log.cpp)
add_layer(domain USES sys)
add_layer(store USES domain LIBRARIES external::sqlite3)
add_layer(git USES domain LIBRARIES external::libgit2)
add_layer(project USES git WITH_STORE)
add_layer(records USES project WITH_STORE)
add_layer(tasks USES records WITH_STORE)
add_layer(knowledge USES records WITH_STORE)
add_layer(workspace USES tasks WITH_STORE)
add_layer(review USES workspace WITH_STORE)
add_layer(checks USES review)
add_layer(train USES checks WITH_STORE)
add_layer(landing USES train knowledge WITH_STORE)
add_layer(reports USES train knowledge WITH_STORE)
add_layer(notify USES reports WITH_STORE)
add_layer(protocol USES notify)
add_layer(settlement USES landing protocol WITH_STORE)
add_layer(agents USES notify LIBRARIES Boost::headers APART websocket.cpp)
add_layer(installation USES reports)
add_layer(views USES notify)
add_layer(dispatch USES settlement installation views)
add_layer(commands USES dispatch agents)
add_layer(cli USES dispatch LIBRARIES CLI11::CLI11)
add_layer(codex USES dispatch agents)
add_layer(runner USES dispatch agents)
add_layer(telegram USES dispatch)
add_layer(board USES dispatch LIBRARIES Boost::headers APART http_server.cpp)

# Every layer sees the headers of these two. sys/format.cpp compiles fmt's implementation, once.
target_link_libraries(control_room_sys PUBLIC nlohmann_json::nlohmann_json)
target_include_directories(control_room_sys SYSTEM PUBLIC
                           $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(control_room_sys PRIVATE FMT_HEADER_ONLY)

# The one place where our own code's speed shows: writing a long queue as JSON.
set_source_files_properties(src/sys/json.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_library(front_ends OBJECT src/command_table.cpp)
target_link_libraries(front_ends PUBLIC layer::commands layer::cli layer::codex layer::runner layer::telegram
                                        layer::board external::runtime)

file(GLOB manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} references/*.md references/schemas/* completions/*)
embed_files(control_room_project . SKILL.md AGENTS.block.md agents/openai.yaml ${manual})
file(GLOB_RECURSE page CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/board/page src/board/page/*)
embed_files(control_room_board src/board/page ${page})
target_compile_definitions(control_room_dispatch PRIVATE CONTROL_ROOM_VERSION="${PROJECT_VERSION}")

add_executable(control-room src/main.cpp src/no_fault_points.cpp)
target_link_libraries(control-room PRIVATE front_ends)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Packaging.cmake)
