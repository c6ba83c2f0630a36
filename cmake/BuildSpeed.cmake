# A target's sources are compiled as one file. Most of a small file's time goes into the headers and templates that its
# neighbours need too.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# A library is then one object, so the linker must drop the functions, and the shared libraries, that nothing uses.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

# The compiler need not let another library replace our functions, and so may inline them.
add_compile_options(-fno-semantic-interposition)

# ccache and mold are used when they are there.
find_program(GRIDGLASS_CCACHE ccache)
if(GRIDGLASS_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${GRIDGLASS_CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold GRIDGLASS_MOLD)
if(GRIDGLASS_MOLD)
    add_link_options(-fuse-ld=mold)
endif()
