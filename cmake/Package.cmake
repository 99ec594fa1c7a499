# The .deb that the target `package` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lightwell project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "The lightwell command, and the C++ libraries with their headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# These are opened at run time. So is libcuda, but naming it would make apt install a GPU driver.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1, libglfw3, libopengl0, libvulkan1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
