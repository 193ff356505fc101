# The libraries that `audit` loads into a page when it is asked to. npm fetches them, and they are embedded as they come.
# To build with no network, put the two packages into the node_modules of TILLER_AUDIT_LIBRARIES first.
set(TILLER_AUDIT_LIBRARIES "${PROJECT_BINARY_DIR}/audit" CACHE PATH "Holds node_modules with axe-core and web-vitals")
set(axe_core "${TILLER_AUDIT_LIBRARIES}/node_modules/axe-core")
set(web_vitals "${TILLER_AUDIT_LIBRARIES}/node_modules/web-vitals")

if(NOT EXISTS "${axe_core}" OR NOT EXISTS "${web_vitals}")
  find_program(NPM npm REQUIRED)
  execute_process(
    COMMAND "${NPM}" install --silent --ignore-scripts --prefix "${TILLER_AUDIT_LIBRARIES}" axe-core@4.14.1 web-vitals@6.2.3
    COMMAND_ERROR_IS_FATAL ANY)
endif()

configure_file("${axe_core}/LICENSE" licences/axe-core COPYONLY)
configure_file("${axe_core}/LICENSE-3RD-PARTY.txt" licences/axe-core-dependencies COPYONLY)
configure_file("${web_vitals}/LICENSE" licences/web-vitals COPYONLY)
configure_file("${axe_core}/axe.min.js" "${TILLER_GENERATED}/libraries/axe-core.txt" COPYONLY)
configure_file("${web_vitals}/dist/web-vitals.attribution.iife.js" "${TILLER_GENERATED}/libraries/web-vitals.txt" COPYONLY)
