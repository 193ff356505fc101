// Files for a browser that cannot read this disk: they travel as data, and become File objects in the page.
#pragma once

#include "io/json.hpp"

namespace tiller::chromium {

/// Throws `limit` past 64 MiB in all, and `unsupported` for a folder.
Json pack_files(const std::vector<std::string>& paths);

/// Called on a file input, with what pack_files() gave.
constexpr const char* unpack_files_function = R"(function (files) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
    transfer.items.add(new File([bytes], name, { type }));
  }
  this.files = transfer.files;
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
})";

}  // namespace tiller::chromium
