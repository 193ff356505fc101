#include "suite/dry_run.hpp"

#include "language/grammar/grammar.hpp"
#include "suite/placeholders.hpp"
#include "suite/values.hpp"

namespace tiller::suite {
namespace {

/// Nothing when it is not a literal step.
std::optional<Forecast::Kind> literal_kind_of(const std::string& sentence) {
  const auto kind_of = [](const std::optional<language::Commands>& commands) -> std::optional<Forecast::Kind> {
    if (!commands) return std::nullopt;
    return language::depends_on_page(*commands) ? Forecast::Kind::page : Forecast::Kind::literal;
  };
  const auto kind_of_lookup = [&](const std::string& request) {
    const auto lookup = language::parse_lookup(request);
    return kind_of(!lookup             ? std::nullopt
                   : lookup->operation ? std::optional(language::Commands{*lookup->operation})
                                       : language::Commands());
  };
  if (const auto wanted = remembering_in(sentence))
    return wanted->response_field ? Forecast::Kind::literal : kind_of_lookup(wanted->what);
  if (const auto statement = language::statement_in(sentence)) return kind_of(language::parse_statement(*statement));
  if (const auto request = language::request_in(sentence)) return kind_of_lookup(*request);
  const auto kind = kind_of(language::parse_step(sentence));
  return !kind && language::click_named_by(sentence) ? Forecast::Kind::page : kind;
}

class Forecaster {
 public:
  explicit Forecaster(session::Workspace& workspace)
      : workspace_(workspace), session_(workspace, workspace.defaults()) {
    for (const auto& [file, entry] : session_.agent.cache().entries()) cached_.insert(io::string_member(entry, "step"));
  }

  void add(const Job& job) {
    Values values(workspace_.settings.variables, session_.driver.secrets(), Json::object());
    remembered_.clear();
    test_ = fmt::format("{}: {}", job.suite->file.string(), job.name());
    const auto scopes = job.suite->scopes();
    const auto add_all = [&](const Section& section, const fs::path& file) {
      for (const Step& step : section.steps) add(step, file, values);
    };
    for (const auto hook : {&Hooks::before_all, &Hooks::before_each}) {
      for (const Hooks* scope : scopes) add_all(scope->*hook, scope->file);
    }
    add_all(*job.test, job.suite->file);
    for (const auto hook : {&Hooks::after_each, &Hooks::after_all}) {
      for (const Hooks* scope : scopes) add_all(scope->*hook, scope->file);
    }
  }

  std::vector<Forecast> forecasts;
  CacheUsers users;

 private:
  /// The words that the cache knows a step by.
  std::string words_of(const std::string& filled) {
    const std::string sentence = session_.agent.without_passwords(filled);
    const auto wanted = remembering_in(sentence);
    const std::string asked =
        wanted ? wanted->what
               : language::statement_in(sentence).value_or(language::request_in(sentence).value_or(sentence));
    return session_.driver.secrets().redact(text::squeeze(asked));
  }

  /// A step that is literal as it stands may have an entry too, if the page did not fit its words.
  void note_stored_forms(const Step& step, Values& values) {
    for (const std::string& name : remembered_) values.keep(name, text::random_hex(16));
    const std::string words = words_of(values.fill_in(with_first_parts(step)));
    session_.agent.parameters = values.parameters();
    stored_forms_ = session_.agent.stored_forms_of(words);
    // Where a remembered value stands, an entry may have its name, or the value of some run.
    for (std::string& form : stored_forms_) {
      for (const std::string& name : remembered_) form = text::replace_all(form, "${" + name + "}", "*");
    }
  }

  void add(const Step& step, const fs::path& file, Values& values) {
    const Secrets& secrets = session_.driver.secrets();
    Forecast forecast{place_of(step, file), secrets.mask(session_.agent.without_passwords(as_shown(step.text)))};
    try {
      read(step, file, values, forecast);
    } catch (const Error& error) {
      forecast.kind = Forecast::Kind::mistake;
      forecast.remark = secrets.redact(error.what());
    }
    for (const std::string& each : stored_forms_) users[each].insert(test_);
    if (seen_.emplace(forecast.place, forecast.step, forecast.kind).second) forecasts.push_back(std::move(forecast));
  }

  void read(const Step& step, const fs::path& file, Values& values, Forecast& forecast) {
    stored_forms_.clear();
    note_stored_forms(step, values);
    std::string sentence;
    // What a run would remember is not known, and may be a number or an address.
    for (const char* stand_in : {"1", "/a"}) {
      for (const std::string& name : remembered_) values.keep(name, stand_in);
      sentence = values.fill_in(with_first_parts(step));
      if (const auto data = data_file_in(sentence))
        return values.use_data(workspace_.files.resolve((step.file.empty() ? file : step.file).parent_path() / *data));
      if (const auto wanted = remembering_in(sentence)) remembered_.insert(wanted->name);
      if (const auto kind = literal_kind_of(sentence)) {
        forecast.kind = *kind;
        if (kind == Forecast::Kind::page) forecast.remark = "it runs if its plain words are a name on the page";
        return;
      }
    }
    const bool is_cached = std::ranges::any_of(cached_, [&](const std::string& stored) {
      return std::ranges::any_of(stored_forms_,
                                 [&](const std::string& form) { return text::fits_pattern(stored, form); });
    });
    forecast.kind = is_cached ? Forecast::Kind::cached : Forecast::Kind::model;
    if (const std::string nearest =
            language::nearest_wording(words_of(sentence), language::statement_in(sentence).has_value());
        !nearest.empty() && !is_cached)
      forecast.remark = "the nearest wording is: " + nearest;
  }

  /// ${card.id} becomes ${card}, where that is remembered.
  [[nodiscard]] Step with_first_parts(Step step) const {
    for (const std::string& name : remembered_) {
      for (const char* mark : {".", "["}) {
        for (std::size_t at = 0; (at = step.text.find("${" + name + mark, at)) != std::string::npos;) {
          at += name.size() + 2;
          step.text.erase(at, step.text.find('}', at) - at);
        }
      }
    }
    return step;
  }

  session::Workspace& workspace_;
  session::Session session_;
  std::set<std::string> cached_;
  std::set<std::string> remembered_;
  std::string test_;
  text::Strings stored_forms_;
  std::set<std::tuple<std::string, std::string, Forecast::Kind>> seen_;
};

}  // namespace

std::vector<Forecast> foresee(const Selection& selection, session::Workspace& workspace) {
  Forecaster forecaster(workspace);
  for (const Job& job : selection.jobs) {
    if (!job.is_skipped()) forecaster.add(job);
  }
  return std::move(forecaster.forecasts);
}

CacheUsers cache_users(const Selection& selection, session::Workspace& workspace) {
  Forecaster forecaster(workspace);
  for (const Job& job : selection.jobs) forecaster.add(job);
  for (const Forecast& each : forecaster.forecasts) {
    if (each.kind == Forecast::Kind::mistake)
      throw Error(Code::invalid, "{}: {}; so it is not known which entries the suites use", each.place, each.remark);
  }
  return std::move(forecaster.users);
}

}  // namespace tiller::suite
