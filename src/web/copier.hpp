// Copies a tab's documents, and the files that they are drawn with, for a trace.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

Task<std::vector<DocumentCopy>> copy_documents(const View& view, Ref target, Progress& progress);
Task<std::vector<std::string>> loaded_files(const View& view, std::string frame, std::vector<std::string> urls,
                                            Progress& progress);

}  // namespace tiller::web
