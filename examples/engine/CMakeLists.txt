# cargo xtask dist --out target/dist
# cmake -S examples/engine -B target/engine -DCMAKE_PREFIX_PATH=$PWD/target/dist && cmake --build target/engine
cmake_minimum_required(VERSION 3.16)
project(engine C CXX)

find_package(dxschema 0.1 REQUIRED)

# Readies shaders for shipping, in C.
add_executable(cook cook.c)
target_link_libraries(cook PRIVATE dxschema::static)

# Fills a constant buffer through Direct3D's own reflection interfaces.
add_executable(material material.cpp)
target_link_libraries(material PRIVATE dxschema::dxschema)
if(NOT WIN32)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(DirectX REQUIRED IMPORTED_TARGET DirectX-Headers)
  target_link_libraries(material PRIVATE PkgConfig::DirectX)
endif()
