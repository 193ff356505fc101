#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"
#include "io/system.hpp"

namespace tiller::cli {
namespace {

void write_line(std::FILE* stream, std::string_view text) { io::write_standard(stream, for_terminal(text) + '\n'); }

}  // namespace

std::string for_terminal(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, ' ');
  // U+0080 to U+009F, which some terminals obey as they do the escape character. JSON keeps its meaning.
  for (char32_t control = 0x80; control < 0xA0 && text::contains(safe, "\xC2"); ++control) {
    std::string bytes;
    text::append_utf8(bytes, control);
    safe = text::replace_all(safe, bytes, fmt::format("\\u{:04x}", static_cast<unsigned>(control)));
  }
  return safe;
}

void print(std::string_view line) { write_line(stdout, line); }
void print_bytes(std::string_view bytes) {
  if (!io::write_standard(stdout, bytes)) throw Error(Code::storage, "cannot write to standard output");
}
void print_error(std::string_view line) { write_line(stderr, "tiller: " + std::string(line)); }

}  // namespace tiller::cli
