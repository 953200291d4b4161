# Only the headers are needed here: the library loads when a TIFF file is first met.
find_package(TIFF 4.5 QUIET)
if(TIFF_FOUND)
  set_source_files_properties(src/ops/image/codecs/tiff.cpp PROPERTIES
    COMPILE_DEFINITIONS FLASHOVER_TIFF INCLUDE_DIRECTORIES "${TIFF_INCLUDE_DIRS}")
else()
  message(NOTICE "TIFF files are left out: they need the headers of libtiff 4.5 or later")
endif()
