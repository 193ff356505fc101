#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"

namespace tiller::cli {
namespace {

void write_line(std::FILE* stream, std::string_view text) {
  const std::string line = for_terminal(text) + '\n';
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}

}  // namespace

std::string for_terminal(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, ' ');
  return safe;
}

void print(std::string_view line) { write_line(stdout, line); }
void print_bytes(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
    throw Error(Code::storage, "cannot write to standard output");
}
void print_error(std::string_view line) { write_line(stderr, "tiller: " + std::string(line)); }

}  // namespace tiller::cli
