# add_layer(NAME [USES layers...] [LIBRARIES libraries...] [APART files...] [WITH_STORE]) builds src/NAME as
# layer::NAME.
#
# Each layer's headers get an include root of their own, so including a layer that it does not use fails to
# compile. The layers that it uses are passed on to its own users, except the store: only a layer that says
# WITH_STORE can reach the database.
#
# In a unity build, the layer's files are compiled together, so each header is parsed once. APART names the
# files that include a large library that the others should not see.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER WITH_STORE "" "USES;LIBRARIES;APART")
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(control_room_${name} STATIC ${sources})
  add_library(layer::${name} ALIAS control_room_${name})

  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root}/control_room)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/control_room/${name} ${root}/control_room/${name} SYMBOLIC)
  target_include_directories(control_room_${name} PUBLIC ${root})

  list(TRANSFORM LAYER_USES PREPEND layer::)
  target_link_libraries(control_room_${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_LIBRARIES})
  if(LAYER_WITH_STORE)
    target_link_libraries(control_room_${name} PRIVATE layer::store)
  endif()

  list(TRANSFORM LAYER_APART PREPEND ${folder}/)
  set_source_files_properties(${LAYER_APART} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
