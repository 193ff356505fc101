#include "llm/model.hpp"

#include <algorithm>

#include <ctime>

#include "io/text.hpp"
#include "io/url.hpp"
#include "llm/dialects.hpp"

namespace tiller::llm {
namespace {

constexpr int most_retries = 3;
constexpr Millis listing_timeout{10'000};

bool is_out_of_credit(const io::HttpResponse& response) {
  return text::contains(response.body, "insufficient_quota") ||
         text::contains(response.body, "enforced_spend_limit_reached");
}

text::Strings models_in(const Json& list) {
  text::Strings names;
  for (const Json& each : io::member(list, "data")) names.push_back(io::string_member(each, "id"));
  if (names.empty()) {
    for (const Json& each : io::member(list, "models"))
      names.push_back(text::replace_all(io::string_member(each, "name"), "models/", ""));
  }
  return names;
}

Json body_of(const io::HttpResponse& response) { return io::try_parse_json(response.body).value_or(Json()); }

/// OpenRouter reports errors inside a 200, and those of the provider behind it inside a choice.
const Json& error_in(const Json& body) {
  const Json& choices = io::member(body, "choices");
  return io::member(choices.is_array() && !choices.empty() && !body.contains("error") ? choices.front() : body,
                    "error");
}

int true_status(const io::HttpResponse& response, const Json& body) {
  const double inner = io::number_member(error_in(body), "code");
  return response.is_success() && inner >= 400 && inner < 600 ? static_cast<int>(inner) : response.status;
}

std::string error_message(const io::HttpResponse& response, const Json& body) {
  for (const auto& text : {io::string_member(error_in(body), "message"), io::string_member(body, "error"),
                           io::string_member(body, "message")}) {
    if (!text.empty()) return text::shorten(text, 400);
  }
  return text::shorten(text::squeeze(response.body), 200);
}

std::optional<double> seconds_asked(const io::HttpResponse& response, const Json& body) {
  if (const auto ms = text::to_number(io::header_value(response.headers, "retry-after-ms"))) return *ms / 1000;
  const std::string after = io::header_value(response.headers, "retry-after");
  if (const auto seconds = text::to_number(after)) return seconds;
  if (const auto date = io::parse_http_date(after)) return static_cast<double>(*date - std::time(nullptr));
  for (const Json& detail : io::member(io::member(body, "error"), "details")) {
    if (const auto seconds = text::to_number(text::replace_all(io::string_member(detail, "retryDelay"), "s", "")))
      return seconds;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Millis> retry_delay(const io::HttpResponse& response, int attempt) {
  const Json body = body_of(response);
  const int status = true_status(response, body);
  const std::string advice = io::header_value(response.headers, "x-should-retry");
  const bool is_lasting = is_out_of_credit(response) || text::contains(response.body, "exceed_context_size");
  const bool is_passing = (status == 408 || status == 409 || status == 429 || status >= 500) && !is_lasting;
  if (attempt >= most_retries || status < 400 || advice == "false" || (!is_passing && advice != "true"))
    return std::nullopt;
  const double seconds = seconds_asked(response, body).value_or(0.5 * (1U << static_cast<unsigned>(attempt)));
  return Millis(static_cast<std::int64_t>(1000 * std::clamp(seconds, 0.0, 86'400.0)));
}

Model::Model(const Settings& settings, io::HttpClient& http)
    : http_(http), timeout_(settings.llm_timeout_ms), assistance_(settings.llm_assist) {
  try {
    endpoint_ = choose_endpoint(settings);
  } catch (const Error& error) {
    setup_error_ = Error::unavailable(Code::model, error.what());
  }
}

bool Model::needs_assistance() const {
  constexpr double most_billions = 9;
  if (assistance_ != "auto" || !is_self_hosted()) return assistance_ == "on";
  std::string name = text::lower(endpoint_->model);
  std::ranges::replace_if(name, [](char letter) { return text::contains(":_/", {&letter, 1}); }, '-');
  double billions = 0;
  for (const std::string& part : text::split_list(name, '-')) {
    const double size = text::to_number(part.substr(0, part.size() - 1)).value_or(0);
    billions = std::max(billions, part.ends_with('b') ? size : part.ends_with('m') && size >= 50 ? size / 1000 : 0);
  }
  return billions > 0 && billions <= most_billions;
}

std::string Model::name() const {
  return endpoint_ ? endpoint_->name() : setup_error_ ? fmt::format("none ({})", setup_error_->what()) : "none";
}

Task<io::HttpResponse> Model::send_with_retries(const io::HttpRequest& request, const Deadline& deadline) {
  const Deadline limit = deadline.within(timeout_);
  for (int attempt = 0;; ++attempt) {
    // A connection that was kept open may have been closed by the other end, so one failure is tried again at once.
    std::optional<Millis> delay = Millis(0);
    try {
      io::HttpResponse response = co_await http_.send(request, limit);
      delay = retry_delay(response, attempt);
      if (!delay || *delay >= limit.remaining()) co_return response;
    } catch (const Error& error) {
      if (error.code() == Code::cancelled) throw;
      if (error.code() == Code::limit) throw Error(Code::model, error.what());
      if (error.code() == Code::timeout)
        throw Error(Code::model, "{} did not answer in {} ms; TILLER_LLM_TIMEOUT allows more", name(),
                    timeout_.count());
      if (attempt > 0) throw Error::unavailable(Code::model, fmt::format("cannot reach {}: {}", name(), error.what()));
    }
    const Deadline pause = limit.within(*delay);
    co_await pause.passing();
  }
}

Task<io::HttpResponse> Model::send(const Prompt& prompt, const Deadline& deadline) {
  const auto request_to = [&](const Endpoint& endpoint) {
    io::HttpRequest request = endpoint.request;
    request.body = io::to_text(encode_prompt(endpoint, prompt));
    request.max_response_bytes = max_reply_bytes;
    return request;
  };
  Endpoint other = endpoint_.value_or(Endpoint());
  const io::HttpRequest first = request_to(other);
  io::HttpResponse response = co_await send_with_retries(first, deadline);
  if (response.status == 404 && !other.second_url.empty()) {
    other.request.url = std::exchange(other.second_url, "");
  } else if (response.status != 400 || other.dialect != Dialect::bedrock ||
             std::exchange(other.wants_plain_request, true)) {
    co_return response;
  }
  const io::HttpRequest second = request_to(other);
  response = co_await send_with_retries(second, deadline);
  if (response.is_success()) endpoint_ = other;
  co_return response;
}

Task<Error> Model::diagnose(const io::HttpResponse& response, const Deadline& deadline) {
  const Endpoint endpoint = endpoint_.value_or(Endpoint());
  const Json body = body_of(response);
  const int status = true_status(response, body);
  std::string message = fmt::format("{} answered {}: {}", name(), status, error_message(response, body));
  bool is_unavailable = (status >= 401 && status <= 404) || status == 410 || is_out_of_credit(response);
  // Some answer 400 for a bad key or an unknown model. Their list of models tells those from a bad request.
  if ((status == 400 || status == 404 || status == 410) && !endpoint.models_url.empty()) {
    const io::HttpRequest listing{.url = endpoint.models_url, .headers = endpoint.request.headers};
    const Deadline limit = deadline.within(listing_timeout);
    try {
      const io::HttpResponse list = co_await http_.send(listing, limit);
      const text::Strings served = models_in(body_of(list));
      const bool is_gone = !served.empty() && std::ranges::count(served, endpoint.model) == 0 &&
                           (status != 400 || text::contains(response.body, endpoint.model));
      const bool refuses_key = list.status == 401 || (list.status == 400 && endpoint.dialect == Dialect::gemini);
      is_unavailable |= is_gone || refuses_key;
      if (is_gone)
        message +=
            fmt::format("{} TILLER_MODEL={}/NAME to one that it serves: {}", message.ends_with('.') ? " Set" : "; set",
                        endpoint.provider, text::shorten(text::join(served, ", "), 2000));
    } catch (const Error&) {
      deadline.throw_if_cancelled();
    }
  }
  co_return is_unavailable ? Error::unavailable(Code::model, message) : Error(Code::model, message);
}

Task<std::string> Model::complete(const Prompt& prompt, Usage& usage, const Deadline& deadline) {
  if (setup_error_) throw Error(*setup_error_);
  if (!endpoint_) {
    throw Error::unavailable(
        Code::model,
        "this is not a literal step, and no model is set up. Reword it (see `tiller run --help`), or "
        "set OPENAI_API_KEY, or TILLER_MODEL=provider/name with that provider's key or "
        "TILLER_LLM_ENDPOINT. Codex passes a server only the variables in its env_vars");
  }
  const Dialect dialect = endpoint_->dialect;
  const io::HttpResponse response = co_await send(prompt, deadline);
  const Json body = body_of(response);
  if (true_status(response, body) >= 300) {
    const Error error = co_await diagnose(response, deadline);
    throw Error(error);
  }
  auto completion = decode_completion(dialect, body);
  if (!completion)
    throw Error(Code::model, "{} gave a reply that is not a completion: {}", name(), error_message(response, body));
  usage += completion->usage;
  if (completion->end == Completion::End::refused)
    throw Error(Code::model, "{} refused: {}", name(), text::shorten(completion->text, 300));
  if (completion->end == Completion::End::truncated)
    throw Error(Code::model, "the answer of {} was cut short, and was not used", name());
  co_return std::move(completion->text);
}

}  // namespace tiller::llm
