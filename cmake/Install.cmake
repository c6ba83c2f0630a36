# The programs lie together in lib/gridglass, since they find each other and their data from their own folder.
set(programs lib/gridglass)
install(TARGETS gridglass gridglass-worker gridglass-runtime DESTINATION ${programs})
file(CREATE_LINK ../${programs}/gridglass ${PROJECT_BINARY_DIR}/gridglass-link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/gridglass-link DESTINATION bin RENAME gridglass)
install(DIRECTORY resources kernels DESTINATION share/gridglass)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/gridglass/locale DESTINATION share/gridglass OPTIONAL)

# An installed toolkit stays where it is. NVIDIA's wheels lie in the checkout, which may go, so they come along.
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR ${cudaRoot} hasOwnToolkit)
if(hasOwnToolkit)
    install(DIRECTORY ${cudaRoot}/ DESTINATION ${programs}/cuda USE_SOURCE_PERMISSIONS
        PATTERN *.alt.so* EXCLUDE PATTERN __pycache__ EXCLUDE)
endif()

install(DIRECTORY app/python DESTINATION share/gridglass PATTERN __pycache__ EXCLUDE)
install(FILES packaging/gridglass.desktop DESTINATION share/applications)
install(FILES packaging/gridglass.xml DESTINATION share/mime/packages)
install(FILES packaging/gridglass.1 DESTINATION share/man/man1)
install(FILES resources/icons/gridglass.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md LICENSE DESTINATION share/doc/gridglass)
install(DIRECTORY docs DESTINATION share/doc/gridglass PATTERN make EXCLUDE)

# A wheel holds only the programs and their data, and depends on NVIDIA's wheels for the toolkit.
set(forWheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS gridglass gridglass-worker gridglass-runtime DESTINATION bin ${forWheel})
install(DIRECTORY resources kernels DESTINATION share/gridglass ${forWheel})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/gridglass/locale DESTINATION share/gridglass OPTIONAL ${forWheel})

set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gridglass)
set(CPACK_PACKAGE_CONTACT Gridglass)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "shows how CUDA runs")
set(CPACK_PACKAGE_DESCRIPTION "Gridglass draws a kernel's blocks, warps and memory requests as live diagrams,\nmeasured on an NVIDIA GPU or simulated without one.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${cudaRoot}/lib ${cudaRoot}/lib64)
# What is loaded or started at run time. nvcc needs g++ for any file with host code.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, fonts-dejavu-core, g++")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)
include(CPack)
