#include "io/json.hpp"

#include <charconv>
#include <unordered_map>

#include "io/error.hpp"

namespace tiller::io {
namespace {

constexpr std::size_t escape_length = 6;  // \uXXXX

/// The code unit of the \uXXXX escape at `at`, or 0.
unsigned escaped_unit(std::string_view text, std::size_t at) {
  if (at + escape_length > text.size() || text[at] != '\\' || text[at + 1] != 'u') return 0;
  unsigned unit = 0;
  const char* end = text.data() + at + escape_length;
  return std::from_chars(text.data() + at + 2, end, unit, 16).ptr == end ? unit : 0;
}

bool is_high(unsigned unit) { return unit >= 0xD800 && unit <= 0xDBFF; }
bool is_low(unsigned unit) { return unit >= 0xDC00 && unit <= 0xDFFF; }

bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string) {
      if (letter == '\\') ++at;
      in_string = letter != '"';
    } else if (letter == '"') {
      in_string = true;
    } else if (letter == '[' || letter == '{') {
      if (++depth > max_json_depth) return true;
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
  return false;
}

/// The library's own builder looks each key up among those before it, which takes time by the square of their number.
class Builder {
 public:
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*written*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) { return add(std::move(name)); }
  bool start_object(std::size_t /*size*/) { return begin(); }
  bool start_array(std::size_t /*size*/) { return begin(); }
  bool end_array() { return add(end()); }

  bool end_object() {
    constexpr std::size_t few = 32;
    Json::array_t parts = end();
    Json::object_t object;
    object.reserve(parts.size() / 2);
    std::unordered_map<std::string, std::size_t> places;
    for (std::size_t at = 0; at < parts.size(); at += 2) {
      auto& name = parts[at].get_ref<std::string&>();
      if (parts.size() <= few) {
        object[name] = std::move(parts[at + 1]);
        continue;
      }
      const auto [place, is_new] = places.try_emplace(name, object.size());
      if (is_new) object.emplace_back(std::move(name), nullptr);
      object.data()[place->second].second = std::move(parts[at + 1]);  // NOLINT: operator[] takes a key
    }
    return add(std::move(object));
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) {
    reason = error.what();
    return false;
  }

  void member(const std::string& name, const Json& value) {
    add(name);
    add(value);
  }
  Json take() { return std::move(open_.front().front()); }
  std::string reason;

 private:
  bool add(Json value) {
    open_.back().push_back(std::move(value));
    return true;
  }
  bool begin() {
    open_.emplace_back();
    return true;
  }
  Json::array_t end() {
    Json::array_t parts = std::move(open_.back());
    open_.pop_back();
    return parts;
  }

  std::vector<Json::array_t> open_ = std::vector<Json::array_t>(1);
};

}  // namespace

void repair_surrogates(std::string& text) {
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at)) {
    const unsigned unit = escaped_unit(text, at);
    if (is_high(unit) && is_low(escaped_unit(text, at + escape_length))) {
      at += 2 * escape_length;
      continue;
    }
    if (is_high(unit) || is_low(unit)) text.replace(at + 2, 4, "fffd");
    at += 2;
  }
}

Json parse_json(std::string_view text, std::string_view what) {
  if (nests_too_deeply(text)) throw Error(Code::limit, "{} nests deeper than {} levels", what, max_json_depth);
  // The library would take it for the end, and drop what follows.
  if (text.find('\0') != std::string_view::npos) throw Error(Code::invalid, "{} is not JSON: it has a zero byte", what);
  if (Builder builder; Json::sax_parse(text, &builder)) return builder.take();
  std::string repaired(text);
  repair_surrogates(repaired);
  Builder builder;
  if (Json::sax_parse(repaired, &builder)) return builder.take();
  const std::string reason = builder.reason.substr(builder.reason.find("] ") + 2);
  throw Error(Code::invalid, "{} is not JSON: {}", what, reason.substr(0, reason.find("; last read")));
}

std::optional<Json> try_parse_json(std::string_view text) {
  try {
    return parse_json(text, "");
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string to_plain_text(const Json& value) { return value.is_string() ? value.get<std::string>() : to_text(value); }

void merge(Json& object, const Json& newer) {
  Builder builder;
  builder.start_object(0);
  for (const Json* each : {&std::as_const(object), &newer}) {
    for (const auto& [name, value] : each->items()) builder.member(name, value);
  }
  builder.end_object();
  object = builder.take();
}

const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  if (!object.is_object()) return null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string string_member(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string();
}

double number_member(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_number() ? value.get<double>() : 0;
}

bool flag_member(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_boolean() && value.get<bool>();
}

}  // namespace tiller::io
