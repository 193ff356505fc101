#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"

namespace tiller::cli {
namespace {

void write_line(std::FILE* stream, std::string line) {
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, ' ');
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}

}  // namespace

void print(std::string_view line) { write_line(stdout, std::string(line)); }
void print_error(std::string_view line) { write_line(stderr, "tiller: " + std::string(line)); }

}  // namespace tiller::cli
