#include "api/handles.hpp"
#include "wire/targets.hpp"

namespace tiller {
namespace {

using api::Access;
using api::Target;
using api::Turn;
using core::Strategy;

Locator narrowed(Target target, core::Locator::Step step) {
  target.locator.steps.push_back(std::move(step));
  return Access::make<Locator>(std::move(target));
}

/// An empty text would match nothing, and so pass every check of absence.
std::string non_blank(std::string text) {
  if (text::trim(text).empty()) throw Failure("invalid", "a locator's text cannot be empty");
  return text;
}

Locator queried(const Target& scope, Strategy by, const std::string& value, MatchOptions options = {},
                std::optional<std::string> name = std::nullopt) {
  return narrowed(scope, core::Query{by, non_blank(value), std::move(name), "",
                                     options.exact ? core::Matching::exact : core::Matching::strict});
}

Locator queried(const Target& scope, Strategy by, const std::string& value, const Pattern& pattern) {
  const std::string source = non_blank(pattern.source);
  return narrowed(scope, core::Query{by, by == Strategy::role ? value : source,
                                     by == Strategy::role ? std::optional(source) : std::nullopt, "",
                                     core::Matching::strict, pattern.flags});
}

Locator rewritten(Target target, const std::function<core::Locator(const core::Locator&)>& rewrite) {
  try {
    target.locator = rewrite(target.locator);
  } catch (const Error&) {
    api::rethrow_as_failure();
  }
  return Access::make<Locator>(std::move(target));
}

const core::Locator& on_same_page(const Target& own, const Locator& other) {
  const Target& target = Access::target_of(other);
  if (own.page.owner_before(target.page) || target.page.owner_before(own.page))
    throw Failure("invalid", "the two locators belong to different pages");
  return target.locator;
}

Task<Matches> find_now(Turn& turn, FindOptions options) {
  options.is_for_check = true;
  core::Locator locator = turn.target.locator;
  core::for_each_text(locator, [&](std::string& text) { text = turn.driver.secrets().expand(text); });
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  Matches matches = co_await turn.page->find(locator, options, progress);
  if (matches.lacks_frame) throw Error(Code::timeout, "a frame could not be read, and may hold a match");
  for (Match& match : matches.first) match.context = turn.driver.secrets().redact(match.context, Audience::program);
  co_return matches;
}

Task<ElementState> look(Turn& turn, const CallOptions& options) {
  const core::Command finding{command::FindElement{turn.target.locator}, api::timeout_of(options.timeout)};
  const wire::Report report = co_await api::run_command(turn, finding);
  ElementState element = report.as<outcome::Found>()->element;
  element.text.written = turn.driver.secrets().redact(element.text.written, Audience::program);
  if (element.value) element.value = turn.driver.secrets().redact(*element.value, Audience::program);
  co_return element;
}

ElementState state_of(const Target& target, const CallOptions& options) {
  return api::call<ElementState>(target, options, [&](Turn& turn) { return look(turn, options); });
}

Task<std::optional<std::string>> attribute_of(Turn& turn, std::string name, const CallOptions& options) {
  const ElementState element = co_await look(turn, options);
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  auto value = co_await turn.page->in_browser("an attribute").attribute(element.node.ref, name, progress);
  if (value) value = turn.driver.secrets().redact(*value, Audience::program);
  co_return value;
}

Task<std::string> picture_of(Turn& turn, const CallOptions& options) {
  const ElementState element = co_await look(turn, options);
  core::PictureRequest request;
  request.capture.ref = element.node.ref;
  const core::Picture picture = co_await turn.driver.screenshot(request, turn.deadline);
  co_return text::from_base64(picture.base64);
}

}  // namespace

Locator Scope::get_by_role(const std::string& role) const {
  return queried(*target_, Strategy::role, text::lower(role));
}
Locator Scope::get_by_role(const std::string& role, const std::string& name, MatchOptions options) const {
  return queried(*target_, Strategy::role, text::lower(role), options, non_blank(name));
}
Locator Scope::get_by_label(const std::string& text, MatchOptions options) const {
  return queried(*target_, Strategy::label, text, options);
}
Locator Scope::get_by_text(const std::string& text, MatchOptions options) const {
  return queried(*target_, Strategy::text, text, options);
}
Locator Scope::get_by_placeholder(const std::string& text, MatchOptions options) const {
  return queried(*target_, Strategy::placeholder, text, options);
}
Locator Scope::get_by_test_id(const std::string& id) const { return queried(*target_, Strategy::testid, id); }

Locator Scope::get_by_alt_text(const std::string& text, MatchOptions options) const {
  return queried(*target_, Strategy::alt, text, options);
}
Locator Scope::get_by_title(const std::string& text, MatchOptions options) const {
  return queried(*target_, Strategy::title, text, options);
}
Locator Scope::get_by_role(const std::string& role, const RoleOptions& options) const {
  return get_by_role(role).in_state(options);
}
Locator Scope::get_by_role(const std::string& role, const Pattern& name) const {
  return queried(*target_, Strategy::role, text::lower(role), name);
}
Locator Scope::get_by_label(const Pattern& text) const { return queried(*target_, Strategy::label, "", text); }
Locator Scope::get_by_text(const Pattern& text) const { return queried(*target_, Strategy::text, "", text); }
Locator Scope::get_by_placeholder(const Pattern& text) const {
  return queried(*target_, Strategy::placeholder, "", text);
}

Locator Scope::locator(const std::string& selector) const {
  return rewritten(*target_, [&](const core::Locator& own) { return own.then_selector(selector); });
}

Scope Scope::frame_locator(const std::string& selector) const {
  Target target = Access::target_of(locator(selector));
  target.locator = target.locator.then(core::Locator::Frame());
  return Access::make<Scope>(std::move(target));
}

Locator Locator::in_state(const RoleOptions& states) const {
  Target target = *target_;
  const auto require = [&](const char* property, const auto& value) {
    if (value) target.locator.steps.emplace_back(core::Locator::HasProperty{property, fmt::format("{}", *value)});
  };
  require("checked", states.checked);
  require("disabled", states.disabled);
  require("expanded", states.expanded);
  require("level", states.level);
  require("pressed", states.pressed);
  require("selected", states.selected);
  return Access::make<Locator>(std::move(target));
}
Locator Locator::showing(const Pattern& text) const {
  return narrowed(*target_, core::Locator::HasText{non_blank(text.source), false, text.flags});
}
Locator Locator::or_(const Locator& other) const {
  return rewritten(*target_,
                   [&](const core::Locator& own) { return own.combined(on_same_page(*target_, other), true); });
}
Locator Locator::and_(const Locator& other) const {
  return rewritten(*target_,
                   [&](const core::Locator& own) { return own.combined(on_same_page(*target_, other), false); });
}
Locator Locator::with_hidden() const { return rewritten(*target_, &core::Locator::with_hidden); }

Locator Locator::filter(const Filter& filter) const {
  using core::Locator;
  Target target = *target_;
  auto& steps = target.locator.steps;
  if (filter.has_text) steps.emplace_back(Locator::HasText{non_blank(*filter.has_text)});
  if (filter.has_not_text) steps.emplace_back(Locator::HasText{non_blank(*filter.has_not_text), true});
  if (filter.has) steps.emplace_back(Locator::Has{on_same_page(target, *filter.has)});
  if (filter.has_not) steps.emplace_back(Locator::Has{on_same_page(target, *filter.has_not), true});
  return Access::make<tiller::Locator>(std::move(target));
}

Locator Locator::nth(int index) const { return narrowed(*target_, core::Locator::Nth{index}); }
std::string Locator::description() const { return wire::describe(target_->locator); }

ActionResult Locator::click(const CallOptions& options) const {
  return api::act(*target_, command::ClickElement{target_->locator}, options);
}
ActionResult Locator::click_with(const std::vector<std::string>& modifiers, const CallOptions& options) const {
  return api::act(*target_, command::ClickElement{.target = target_->locator, .modifiers = modifiers}, options);
}
ActionResult Locator::click_at(double x, double y, const CallOptions& options) const {
  return api::act(*target_, command::ClickElement{.target = target_->locator, .x = x, .y = y}, options);
}
ActionResult Locator::force_click(const CallOptions& options) const {
  return api::act(*target_, command::UseMouse{target_->locator, core::Motion::click}, options);
}
ActionResult Locator::focus(const CallOptions& options) const {
  return api::act(*target_, command::SetFocus{target_->locator}, options);
}
ActionResult Locator::blur(const CallOptions& options) const {
  return api::act(*target_, command::SetFocus{target_->locator, true}, options);
}
ActionResult Locator::type(const std::string& text, const CallOptions& options) const {
  focus(options);
  return api::act(*target_, command::TypeKeys{text}, options);
}
ActionResult Locator::double_click(const CallOptions& options) const {
  return api::act(*target_, command::DoubleClick{target_->locator}, options);
}
ActionResult Locator::right_click(const CallOptions& options) const {
  return api::act(*target_, command::RightClick{target_->locator}, options);
}
ActionResult Locator::hover(const CallOptions& options) const {
  return api::act(*target_, command::Hover{target_->locator}, options);
}
ActionResult Locator::drag_to(const Locator& destination, const CallOptions& options) const {
  return api::act(*target_, command::DragAndDrop{target_->locator, on_same_page(*target_, destination)}, options);
}
ActionResult Locator::drag_by(double dx, double dy, const CallOptions& options) const {
  return api::act(*target_, command::DragAndDrop{.target = target_->locator, .dx = dx, .dy = dy}, options);
}
ActionResult Locator::select_text(const CallOptions& options) const {
  return api::act(*target_, command::SelectText{target_->locator}, options);
}
ActionResult Locator::paste(const std::string& text, const CallOptions& options) const {
  return api::act(*target_, command::Paste{.target = target_->locator, .text = text}, options);
}
ActionResult Locator::scroll_into_view(const CallOptions& options) const {
  return api::act(*target_, command::Scroll{target_->locator}, options);
}
ActionResult Locator::fill(const std::string& text, const CallOptions& options) const {
  return api::act(*target_, command::SendKeys{target_->locator, text}, options);
}
ActionResult Locator::press(const std::string& key, const CallOptions& options) const {
  return api::act(*target_, command::PressKey{target_->locator, key}, options);
}
ActionResult Locator::check(const CallOptions& options) const {
  return api::act(*target_, command::SetChecked{target_->locator, true}, options);
}
ActionResult Locator::uncheck(const CallOptions& options) const {
  return api::act(*target_, command::SetChecked{target_->locator, false}, options);
}
ActionResult Locator::select_option(const std::string& text, const CallOptions& options) const {
  return select_options({text}, options);
}
ActionResult Locator::select_options(const std::vector<std::string>& texts, const CallOptions& options) const {
  if (texts.empty()) throw Failure("invalid", "give at least one option");
  return api::act(*target_, command::SelectOption{target_->locator, texts}, options);
}
ActionResult Locator::set_input_files(const std::vector<std::filesystem::path>& files,
                                      const CallOptions& options) const {
  if (files.empty()) throw Failure("invalid", "give at least one file");
  return api::act(*target_, command::UploadFile{target_->locator, {files.begin(), files.end()}}, options);
}

std::size_t Locator::count(const CallOptions& options) const {
  return api::call<Matches>(*target_, options, [](Turn& turn) { return find_now(turn, {.most = 0}); }).count;
}

std::vector<Locator> Locator::all(const CallOptions& options) const {
  std::vector<Locator> each;
  for (const std::size_t total = count(options); each.size() < total;)
    each.push_back(nth(static_cast<int>(each.size())));
  return each;
}

std::vector<std::string> Locator::all_texts(const CallOptions& options) const {
  const auto matches = api::call<Matches>(
      *target_, options, [](Turn& turn) { return find_now(turn, {.most = FindOptions::all, .with_texts = true}); });
  std::vector<std::string> texts;
  for (const Match& match : matches.first) texts.push_back(match.context);
  return texts;
}

bool Locator::is_visible(const CallOptions& options) const {
  const std::size_t visible = count(options);
  if (visible > 1) throw Failure("ambiguous", fmt::format("{} elements match {}", visible, description()));
  return visible == 1;
}

std::string Locator::text(const CallOptions& options) const { return state_of(*target_, options).text.written; }
bool Locator::is_enabled(const CallOptions& options) const { return state_of(*target_, options).is_enabled; }

std::string Locator::input_value(const CallOptions& options) const {
  const auto value = state_of(*target_, options).value;
  if (!value) throw Failure("invalid", description() + " is no field");
  return *value;
}

bool Locator::is_checked(const CallOptions& options) const {
  const auto checked = state_of(*target_, options).is_checked;
  if (!checked) throw Failure("invalid", description() + " is not a checkbox, radio button or switch");
  return *checked;
}

std::optional<std::string> Locator::get_attribute(const std::string& name, const CallOptions& options) const {
  return api::call<std::optional<std::string>>(*target_, options,
                                               [&](Turn& turn) { return attribute_of(turn, name, options); });
}

std::optional<Box> Locator::bounding_box(const CallOptions& options) const {
  const Json box = api::run(*target_, command::ReadProperty{target_->locator, "box"}, options).value;
  const auto side = [&](const char* name) { return io::number_member(box, name); };
  return box.is_null() ? std::nullopt : std::optional(Box{side("x"), side("y"), side("width"), side("height")});
}

Value Locator::inspect(const std::vector<std::string>& properties, const CallOptions& options) const {
  return api::to_value(api::run(*target_, command::Inspect{target_->locator, properties}, options).value);
}

std::string Locator::screenshot(const CallOptions& options) const {
  return api::call<std::string>(*target_, options, [&](Turn& turn) { return picture_of(turn, options); });
}

Value Locator::run_script(const std::string& function, const Value& argument, const CallOptions& options) const {
  return api::call<Value>(*target_, options,
                          [&](Turn& turn) { return api::evaluate(turn, function, argument, options); });
}

}  // namespace tiller
