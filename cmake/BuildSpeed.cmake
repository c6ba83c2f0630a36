# ccache and mold are used when they are there.
find_program(GRIDGLASS_CCACHE ccache)
if(GRIDGLASS_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${GRIDGLASS_CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold GRIDGLASS_MOLD)
if(GRIDGLASS_MOLD)
    add_link_options(-fuse-ld=mold)
endif()
