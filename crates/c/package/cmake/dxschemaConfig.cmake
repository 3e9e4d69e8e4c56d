# Defines the libraries dxschema::dxschema (shared) and dxschema::static, the executable dxschema::cli, and the
# function dxschema_add_bindings.
if(TARGET dxschema::dxschema)
  return()
endif()
get_filename_component(_dxschema_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(dxschema::dxschema SHARED IMPORTED)
add_library(dxschema::static STATIC IMPORTED)
add_executable(dxschema::cli IMPORTED)

# Points a property of a target at whichever of these files the package has.
function(_dxschema_locate target property)
  foreach(file IN LISTS ARGN)
    if(EXISTS "${_dxschema_root}/${file}")
      set_property(TARGET ${target} PROPERTY ${property} "${_dxschema_root}/${file}")
    endif()
  endforeach()
endfunction()

_dxschema_locate(dxschema::dxschema IMPORTED_LOCATION lib/libdxschema.so lib/libdxschema.dylib bin/dxschema_c.dll)
_dxschema_locate(dxschema::dxschema IMPORTED_IMPLIB lib/dxschema.lib lib/libdxschema.dll.a)
_dxschema_locate(dxschema::static IMPORTED_LOCATION lib/libdxschema.a lib/dxschema_static.lib)
_dxschema_locate(dxschema::cli IMPORTED_LOCATION bin/dxschema bin/dxschema.exe)
set_target_properties(dxschema::dxschema dxschema::static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_dxschema_root}/include")

string(REGEX REPLACE " ?-l" ";" _dxschema_system "@SYSTEM_LIBRARIES@")
set_property(TARGET dxschema::static PROPERTY INTERFACE_LINK_LIBRARIES ${_dxschema_system})
unset(_dxschema_system)
unset(_dxschema_root)

include("${CMAKE_CURRENT_LIST_DIR}/DxschemaBindings.cmake")
