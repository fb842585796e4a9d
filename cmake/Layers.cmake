# add_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...]) builds src/NAME as layer::NAME.
#
# Each layer's headers get an include root of their own, so that including a layer that the target
# does not link fails to compile.
function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(control_room_${name} STATIC ${sources})
  add_library(layer::${name} ALIAS control_room_${name})

  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root}/control_room)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/control_room/${name} ${root}/control_room/${name} SYMBOLIC)
  target_include_directories(control_room_${name} PUBLIC ${root})
  target_link_libraries(control_room_${name} ${ARGN})
endfunction()
