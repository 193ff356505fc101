# The layers, from the bottom up. docs/architecture.md says what each is for.

add_custom_command(
  OUTPUT "${TILLER_GENERATED}/include/cdp/protocol.hpp" "${TILLER_GENERATED}/include/cdp/protocol.cpp"
  COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/generate/cdp.py" "${PROJECT_SOURCE_DIR}/protocol/cdp.json"
          "${TILLER_GENERATED}/include/cdp"
  DEPENDS "${PROJECT_SOURCE_DIR}/tools/generate/cdp.py" "${PROJECT_SOURCE_DIR}/protocol/cdp.json"
  VERBATIM)
tiller_embed(src/page/lineage/main.js tiller::web::lineage_script)
tiller_embed(src/page/runtime/main.js tiller::web::runtime_script)

tiller_layer(io LIBRARIES Boost::headers CURL::libcurl Threads::Threads "${STB_LIBRARY}")
target_link_libraries(tiller_io PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(tiller_io PUBLIC TILLER_VERSION="${PROJECT_VERSION}")
tiller_layer(settings USES io)
tiller_layer(surface USES settings)

tiller_layer(web USES surface GENERATED "${TILLER_GENERATED}/lineage_script.cpp" "${TILLER_GENERATED}/runtime_script.cpp")
tiller_layer(cdp USES io GENERATED "${TILLER_GENERATED}/include/cdp/protocol.cpp")
target_include_directories(tiller_cdp PUBLIC "${TILLER_GENERATED}/include")
tiller_layer(webdriver USES io)
tiller_layer(chromium USES web cdp webdriver)
tiller_layer(bidi USES io)
tiller_embed(src/page/firefox/main.js tiller::firefox::herald_script)
tiller_layer(firefox USES web bidi GENERATED "${TILLER_GENERATED}/herald_script.cpp")
tiller_layer(appium USES surface webdriver LIBRARIES pugixml::pugixml)
tiller_layer(platform USES surface LIBRARIES tiller_chromium tiller_firefox tiller_appium OpenSSL::Crypto "${MINIZIP_LIBRARY}")

tiller_embed(protocol/operations.json tiller::ops::vocabulary_json)
tiller_layer(ops USES surface LIBRARIES pugixml::pugixml GENERATED "${TILLER_GENERATED}/vocabulary_json.cpp")
tiller_layer(store USES io LIBRARIES SQLite::SQLite3)
tiller_layer(llm USES settings)
tiller_layer(language USES ops llm store)
tiller_layer(session USES language platform)
tiller_embed(src/suite/report.html tiller::suite::report_page)
tiller_layer(suite USES session LIBRARIES pugixml::pugixml GENERATED "${TILLER_GENERATED}/report_page.cpp")
tiller_layer(tools USES suite)
tiller_layer(chat USES tools)
tiller_layer(mcp USES tools)
tiller_layer(http USES mcp)
tiller_layer(cli USES http chat LIBRARIES CLI11::CLI11)

add_executable(tiller_program cli/main.cpp)
target_link_libraries(tiller_program PRIVATE tiller_cli)
set_target_properties(tiller_program PROPERTIES OUTPUT_NAME tiller)

# The public library. It is shared, so that its users need none of the layers' own dependencies to build.
add_library(tiller SHARED api/browser.cpp)
add_library(tiller::tiller ALIAS tiller)
target_include_directories(tiller PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_features(tiller INTERFACE cxx_std_17)
target_link_libraries(tiller PRIVATE tiller_session)
set_target_properties(tiller PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
