#include "recording/markup.hpp"

#include <utility>

#include "io/text.hpp"

namespace tiller::recording {
namespace {

class MarkupWriter {
 public:
  MarkupWriter(const DocumentCopy& document, const Secrets& secrets, const std::string& call)
      : document_(document), secrets_(secrets), call_(call) {}

  Markup write() && {
    for (const std::string& part : text::split(document_.parts, DocumentCopy::part_end)) {
      if (!part.empty()) add(part.front(), part.substr(1));
    }
    if (markup_.nodes == 0) return {R"(["HTML",{}])", 1};
    return std::move(markup_);
  }

 private:
  void add(char kind, const std::string& rest) {
    if (kind == '"') {
      // A framework may write one word as several text nodes.
      text_ += rest;
    } else if (kind == '@') {
      const std::size_t space = rest.find(' ');
      add_attribute(rest.substr(0, space), rest.substr(space + 1));
    } else if (kind == '*') {
      attributes_["__playwright_target__"] = call_;
    } else if (kind == '#') {
      if (document_.frames.contains(rest)) attributes_["src"] = "/snapshot/" + document_.frames.at(rest);
    } else {
      flush();
      markup_.json += kind == '>' ? "]" : fmt::format("{}[{}", markup_.json.empty() ? "" : ",", io::to_text(rest));
      if (kind == '>') return;
      attributes_ = Json::object();
      ++markup_.nodes;
    }
  }

  /// A secret may have become known only after the page's picture was taken, which then did not cover it.
  void note_drawn(const std::string& text) { markup_.shows_secret |= secrets_.redact(text) != text; }

  void add_attribute(const std::string& name, const std::string& value) {
    if (name == "__playwright_value_" || name == "placeholder") note_drawn(value);
    attributes_[name] = value.starts_with("data:") ? secrets_.redact(value) : secrets_.mask(value);
  }

  void flush() {
    if (!attributes_.is_null()) markup_.json += "," + io::to_text(std::exchange(attributes_, nullptr));
    if (text_.empty()) return;
    note_drawn(text_);
    markup_.json += "," + io::to_text(secrets_.mask(std::exchange(text_, "")));
    ++markup_.nodes;
  }

  const DocumentCopy& document_;
  const Secrets& secrets_;
  const std::string& call_;
  Markup markup_;
  Json attributes_;  // Of the element that was opened last, until they are written.
  std::string text_;
};

}  // namespace

Markup to_markup(const DocumentCopy& document, const Secrets& secrets, const std::string& call) {
  return MarkupWriter(document, secrets, call).write();
}

}  // namespace tiller::recording
