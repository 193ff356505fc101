// Asks a tab why it is as it is: inspect, audit and explain.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

Task<Inspection> examine(View view, Ref ref, std::vector<std::string> properties, Progress& progress);
Task<Handling> handling_since(View view, Clock::time_point began, Progress& progress);
Task<Audit> audit(View view, AuditKind kind, Progress& progress);

}  // namespace tiller::web
