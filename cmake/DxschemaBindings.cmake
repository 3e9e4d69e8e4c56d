# dxschema_add_bindings(TARGET OUTPUT <header> SHADERS <file or folder>... [OPTIONS <argument>...])
#
# Writes a C++ header with `dxschema bindings` before TARGET is compiled, and again whenever a shader or a file that one
# includes has changed. TARGET can include it by its name. The header starts from the current binary folder, and all
# other paths from the current source folder. A shader may be the output of a custom command.
#
# The command is the imported target `dxschema::cli`, or else DXSCHEMA_EXECUTABLE, which is sought on the path.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(dxschema_add_bindings target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT" "SHADERS;OPTIONS")
    if(NOT arg_OUTPUT OR NOT arg_SHADERS OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: dxschema_add_bindings(TARGET OUTPUT <header> SHADERS <path>... [OPTIONS <argument>...])")
    endif()
    if(TARGET dxschema::cli)
        set(command dxschema::cli)
    else()
        find_program(DXSCHEMA_EXECUTABLE dxschema REQUIRED)
        set(command "${DXSCHEMA_EXECUTABLE}")
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE header)
    cmake_path(GET header PARENT_PATH folder)

    set(arguments "")
    set(files "")
    foreach(shader IN LISTS arg_SHADERS)
        cmake_path(ABSOLUTE_PATH shader NORMALIZE)
        string(APPEND arguments "\"${shader}\"\n")
        if(NOT IS_DIRECTORY "${shader}")
            list(APPEND files "${shader}")
        endif()
    endforeach()
    # A renderer has more shaders than a command line has room for on Windows.
    file(GENERATE OUTPUT "${header}.arguments" CONTENT "${arguments}")

    add_custom_command(
        OUTPUT "${header}"
        COMMAND "${command}" bindings "@${header}.arguments" --lang cpp ${arg_OPTIONS} -o "${header}" --depfile "${header}.d"
        DEPENDS "${command}" "${header}.arguments" ${files}
        DEPFILE "${header}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Writing ${arg_OUTPUT}"
        VERBATIM)
    target_sources(${target} PRIVATE "${header}")
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    target_compile_features(${target} PUBLIC cxx_std_17)
endfunction()

cmake_policy(POP)
