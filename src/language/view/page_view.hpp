// A page as a model reads it, and as the replay cache remembers it.
#pragma once

#include <memory>

#include "io/text.hpp"
#include "wire/lines.hpp"

namespace tiller::language {

/// A page at one moment.
class PageView {
 public:
  PageView() : PageView(Snapshot()) {}
  /// `struck` and `looks` are the page's readings of those names.
  explicit PageView(Snapshot page, const Nodes& struck = {}, Nodes looks = {});

  [[nodiscard]] const Snapshot& page() const { return *page_; }
  /// The title and address, the content without refs and with nothing folded, then what is struck through, and
  /// the looks.
  [[nodiscard]] const wire::Lines& lines() const { return lines_; }
  [[nodiscard]] wire::Lines lines_with_refs() const;
  /// As the page has it, without escapes.
  [[nodiscard]] std::string words_of(std::size_t line) const;
  [[nodiscard]] bool has(Ref ref) const;
  /// Whether these words, or a part of them, are struck through somewhere.
  [[nodiscard]] bool strikes(std::string_view words) const;
  /// The same for two pages that read the same.
  [[nodiscard]] std::string fingerprint() const;
  [[nodiscard]] bool has_fingerprint(const std::string& stored) const;

 private:
  [[nodiscard]] std::string text_to_fingerprint() const;

  std::shared_ptr<const Snapshot> page_;  // The lines point into it.
  wire::Lines lines_;
  wire::Lines extra_;
  Nodes looks_;
  text::Strings struck_;
};

struct Excerpt {
  std::string text;  ///< Marked off as data, in a way that the page's own text cannot end.
  std::vector<std::size_t> lines;
  bool is_narrowed = false;
};

/// The lines that bear most on `topic`, in the page's order and within the budget. Each gap is counted.
Excerpt excerpt_of(const wire::Lines& lines, std::string_view topic, std::size_t max_tokens, bool is_numbered);

std::string unescaped(std::string_view line);
/// Where a line has a quotation: not as a part of a longer number or word.
std::optional<std::size_t> place_of_quotation(std::string_view words, std::string_view quotation);
/// Whether `text` has the words of `part`, in a row, in any letter case.
bool mentions(std::string_view text, std::string_view part);

}  // namespace tiller::language
