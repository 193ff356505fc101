# What `tools/test windows` runs under Wine: the unit tests, and a stand-in for the browser.
add_library(gmock STATIC /usr/src/googletest/googletest/src/gtest-all.cc /usr/src/googletest/googlemock/src/gmock-all.cc
  /usr/src/googletest/googlemock/src/gmock_main.cc)
target_include_directories(gmock SYSTEM PUBLIC /usr/src/googletest/googletest/include /usr/src/googletest/googlemock/include
  PRIVATE /usr/src/googletest/googletest /usr/src/googletest/googlemock)
target_compile_options(gmock PRIVATE -w)

# Alone, since the folder that holds them also has Linux's headers.
foreach(name rapidcheck rapidcheck.h)
  file(CREATE_LINK /usr/include/${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}" SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS ../unit/*.cpp ../support/*.cpp)
add_executable(unit_tests ${sources} ${PROGRAM_RESOURCES})
target_include_directories(unit_tests PRIVATE . ..)
target_include_directories(unit_tests SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# The helpers of properties go unused, and must be left out. Without inlining, there are also more names than an object
# file of Windows can hold.
target_compile_options(unit_tests PRIVATE -O1)
target_link_libraries(unit_tests PRIVATE tiller_mcp tiller_chat tiller_shell tiller_chromium tiller_appium gmock pugixml::pugixml
  Boost::headers)

add_executable(stand_in stand_in.cpp ${PROGRAM_RESOURCES})
target_link_libraries(stand_in PRIVATE tiller_io)
