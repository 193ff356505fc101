#include "language/guidance.hpp"

#include <algorithm>
#include <map>

#include "language/page_view.hpp"
#include "language/sentences.hpp"

namespace tiller::language {
namespace {

struct Control {
  enum class Kind : std::uint8_t { field, dropdown, toggle, button };
  const Node* node;
  const Node* row;
  Kind kind;
  text::Strings options;

  [[nodiscard]] const std::string& name() const { return node->label(); }
};
using Kind = Control::Kind;
using Controls = std::vector<Control>;

void collect_controls(const Nodes& nodes, const Node* outer_row, Controls& controls) {
  for (const Node& node : nodes) {
    const Node* row = node.is_row() ? &node : outer_row;
    text::Strings options;
    for (const Node& child : node.children) {
      if (child.role == "option" && child.ref == 0) options.push_back(child.name);
    }
    const auto is_any = [&](std::string_view roles) { return text::contains(roles, " " + node.role + " "); };
    const bool takes_text =
        is_any(" textbox searchbox spinbutton slider combobox ") && !text::contains(node.states, "readonly");
    const Kind kind = !options.empty()                    ? Kind::dropdown
                      : takes_text                        ? Kind::field
                      : is_any(" checkbox radio switch ") ? Kind::toggle
                                                          : Kind::button;
    if (node.ref != 0 && node.role != "iframe") controls.push_back({&node, row, kind, std::move(options)});
    collect_controls(node.children, row, controls);
  }
}

bool is_named_in(const std::string& goal, const Node& row) {
  bool is_named = false;
  for_each_node(row.children, [&](const Node& part) {
    is_named |= part.role != "button" && !text::to_number(part.name) && mentions(goal, part.name);
  });
  return is_named;
}

/// The first part of a goal such as "do this and then that" on which nothing done so far bears. Empty when there is
/// none, or when the goal has only one part.
std::string pending_clause(const GoalState& state) {
  text::Strings clauses{""};
  for (const Token& token : tokenize(state.goal)) {
    const bool joins = !token.is_quoted && text::contains(" and then ", " " + text::lower(token.text) + " ");
    if (!joins) clauses.back() += (clauses.back().empty() ? "" : " ") + token.text;
    if (joins || (!token.is_quoted && token.text.ends_with('.'))) clauses.emplace_back();
  }
  std::erase_if(clauses, [](const std::string& clause) { return content_words(clause).empty(); });
  if (clauses.size() < 2) return "";
  for (const std::string& clause : clauses) {
    const text::Strings words = content_words(clause);
    const auto bears_on_it = [&](const CompletedStep& step) {
      return refers_to(clause, step.words) ||
             std::ranges::any_of(words, [&](const auto& word) { return has_form_of(step.words, word); });
    };
    if (std::ranges::none_of(state.completed, bears_on_it)) return clause;
  }
  return "";
}

/// Works out which of a page's controls the goal's words refer to.
class GoalMatcher {
 public:
  explicit GoalMatcher(const GoalState& state) : state_(state) {
    collect_controls(state.page.nodes, nullptr, controls_);
    for (const Control& control : controls_) ++twins_[control.name()];
  }

  [[nodiscard]] const Controls& controls() const { return controls_; }

  /// What the goal quotes, capitalises or gives in digits, and nothing on the page or done so far accounts for.
  [[nodiscard]] text::Strings loose_values() const {
    text::Strings values;
    bool follows_value = false;
    bool begins_sentence = true;
    for (const Token& token : tokenize(state_.goal)) {
      std::string word = token.text;
      while (!token.is_quoted && !word.empty() && text::contains(".,;:!?", word.substr(word.size() - 1)))
        word.pop_back();
      const bool is_capitalised = word.size() > 1 && word != text::lower(word) && !begins_sentence;
      const bool is_value = !word.empty() && (token.is_quoted || is_capitalised ||
                                              word.find_first_of("0123456789@") != std::string::npos);
      if (is_value && follows_value && !token.is_quoted) {
        values.back() += " " + word;
      } else if (is_value) {
        values.push_back(word);
      }
      follows_value = is_value && !token.is_quoted && word == token.text;
      begins_sentence = token.text.ends_with('.');
    }
    std::erase_if(values, [&](const std::string& value) {
      return std::ranges::any_of(state_.completed,
                                 [&](const CompletedStep& step) { return mentions(step.words, value); }) ||
             std::ranges::any_of(controls_, [&](const Control& control) { return is_about(control, value); });
    });
    return values;
  }

  /// The fields and choices that the goal names, and that have not been dealt with.
  [[nodiscard]] Controls entries() const {
    const bool has_value = !loose_values().empty();
    const bool names_field = std::ranges::any_of(controls_, [&](const Control& each) {
      return each.kind == Kind::field && !is_done(each) && is_pointed_to(each);
    });
    const bool has_typed = std::ranges::any_of(state_.completed, &CompletedStep::is_entry);
    Controls found;
    for (Control control : controls_) {
      std::erase_if(control.options, [&](const auto& option) {
        return !mentions(state_.goal, option) || option == control.node->value;
      });
      const Control* sender = sender_of(control.node->ref);
      // "Invite kim@example.com" names the field by its button.
      const bool takes_value = has_value && !names_field && sender != nullptr && is_pointed_to(*sender);
      const bool is_wanted = control.kind == Kind::field
                                 ? (is_pointed_to(control) && (has_value || !has_typed)) || takes_value
                             : control.kind == Kind::toggle ? is_pointed_to(control)
                                                            : !control.options.empty();
      if (is_wanted && !is_done(control)) found.push_back(std::move(control));
    }
    return found;
  }

  /// Those that the goal's next part names; or else the one that sends what has been entered, unless the goal is only
  /// to enter it.
  [[nodiscard]] Controls buttons() const {
    const std::string clause = pending_clause(state_);
    Controls found;
    std::ranges::copy_if(controls_, std::back_inserter(found), [&](const Control& each) {
      const bool is_next =
          clause.empty() || refers_to(clause, each.name()) || (each.row != nullptr && is_named_in(clause, *each.row));
      return each.kind == Kind::button && !is_done(each) && is_pointed_to(each) && is_next;
    });
    const auto& completed = state_.completed;
    const text::Strings words = text::words(state_.goal);
    const bool only_enters =
        words.empty() ||
        text::contains(" type enter fill set change select choose check tick turn ", " " + words.front() + " ");
    const Control* sender = !completed.empty() && completed.back().is_entry ? sender_of(completed.back().ref) : nullptr;
    if (sender != nullptr && (is_pointed_to(*sender) || (found.empty() && !only_enters))) return {*sender};
    return found;
  }

 private:
  [[nodiscard]] bool is_done(const Control& control) const {
    return std::ranges::count(state_.completed, control.node->ref, &CompletedStep::ref) > 0;
  }

  static bool is_about(const Control& control, const std::string& value) {
    bool is_in_row = false;
    if (control.row != nullptr)
      for_each_node(control.row->children, [&](const Node& part) { is_in_row |= mentions(part.name, value); });
    return is_in_row || mentions(control.name(), value) ||
           std::ranges::any_of(control.options, [&](const auto& option) { return mentions(option, value); });
  }

  /// Whether the goal means this control. Of several with one name, the goal must also name the control's row; and
  /// where that row has no other control, naming the row is enough.
  [[nodiscard]] bool is_pointed_to(const Control& control) const {
    const bool is_named = refers_to(state_.goal, control.name());
    if (control.row == nullptr || twins_.at(control.name()) == 1) return is_named;
    return is_named_in(state_.goal, *control.row) &&
           (is_named || std::ranges::count(controls_, control.row, &Control::row) == 1);
  }

  /// The first button after a field, unless that is one that every row has.
  [[nodiscard]] const Control* sender_of(Ref ref) const {
    const auto field = std::ranges::find_if(controls_, [&](const Control& each) { return each.node->ref == ref; });
    const auto found =
        std::find_if(field, controls_.end(), [](const Control& each) { return each.node->role == "button"; });
    return found == controls_.end() ||
                   (found->row != nullptr && found->row != field->row && twins_.at(found->name()) > 1)
               ? nullptr
               : &*found;
  }

  const GoalState& state_;
  Controls controls_;
  std::map<std::string, int> twins_;
};

/// Each run of up to three of the goal's words, after its first.
text::Strings phrases_of(const std::string& goal) {
  const text::Strings words = text::split_list(text::replace_all(goal, ",", ""), ' ');
  text::Strings phrases{""};
  for (std::size_t start = 1; start < words.size(); ++start) {
    std::string phrase;
    for (std::size_t end = start; end < std::min(start + 3, words.size()); ++end)
      phrases.push_back(phrase += (phrase.empty() ? "" : " ") + words[end]);
  }
  return phrases;
}

text::Strings labels_of(const Controls& controls, std::initializer_list<Kind> kinds) {
  text::Strings labels;
  for (const Control& control : controls) {
    if (std::ranges::count(kinds, control.kind) > 0) labels.push_back(wire::identify(*control.node));
  }
  return labels;
}

}  // namespace

Json guided_step(const GoalState& state, const std::string& shown) {
  const GoalMatcher matcher(state);
  Controls controls = state.is_tiny_model ? matcher.entries() : matcher.controls();
  const bool has_entries = state.is_tiny_model && !controls.empty();
  if (state.is_tiny_model && !has_entries) controls = matcher.buttons();
  std::erase_if(controls,
                [&](const Control& each) { return !text::contains(shown, fmt::format("[e{}]", each.node->ref)); });

  Json choices = Json::array();
  const auto add = [&](const char* type, const text::Strings& targets, const Json& text) {
    if (!targets.empty() && is_allowed(type, state)) choices.push_back(step_schema({type}, one_of(targets), text));
  };
  const auto if_goal_says = [&](std::string_view words, const text::Strings& targets = {""}) {
    const bool says = std::ranges::any_of(
        text::split(words, ' '), [&](const auto& word) { return text::contains(text::lower(state.goal), word); });
    return says && !has_entries ? targets : text::Strings();
  };
  const Json nothing = one_of({""});
  const text::Strings fields = labels_of(controls, {Kind::field});
  const text::Strings buttons = state.is_tiny_model ? labels_of(controls, {Kind::button})
                                                    : labels_of(controls, {Kind::button, Kind::toggle, Kind::field});
  const text::Strings values = matcher.loose_values();
  add("click_element", buttons, nothing);
  add("send_keys", fields,
      !state.is_tiny_model ? any_text() : one_of(values.empty() ? phrases_of(state.goal) : values));
  add("set_checked", labels_of(controls, {Kind::toggle}), one_of({"true", "false"}));
  for (const Control& control : controls) {
    if (control.kind == Kind::dropdown) add("select_option", {wire::identify(*control.node)}, one_of(control.options));
  }
  add("press_key", fields.empty() || state.is_tiny_model ? if_goal_says("escape key") : text::Strings{""},
      one_of({"Enter", "Escape", "Tab", "ArrowDown", "ArrowUp"}));
  add("hover", if_goal_says("hover mouse", buttons), nothing);
  add("double_click", if_goal_says("double", buttons), nothing);
  add("right_click", if_goal_says("right context", buttons), nothing);
  add("drag_and_drop", if_goal_says("drag move", buttons), one_of(buttons));
  add("upload_file", if_goal_says("upload attach", buttons), any_text());
  if (!text::contains(state.goal, "@")) add("navigate", if_goal_says("http www. .com .org localhost"), any_text());
  if (state.has_dialog) add("handle_dialog", {""}, one_of({"true", "false"}));
  add("scroll", if_goal_says("scroll"), one_of({"down", "up", "bottom", "top"}));
  add("go_back", if_goal_says("back previous"), nothing);
  add("evaluate", if_goal_says("script"), any_text());
  if (choices.empty() && state.is_tiny_model)
    throw Error(Code::not_found,
                "the goal cannot be met here by so small a model: its words point to nothing on the page");
  return choices.empty() ? step_schema({"go_back"}, nothing, nothing) : Json{{"anyOf", choices}};
}

bool has_work_left(const GoalState& state) {
  const GoalMatcher matcher(state);
  if (!matcher.entries().empty()) return true;
  if (const auto values = matcher.loose_values(); !values.empty())
    throw Error(Code::mismatch, "the goal was not met: nothing was done with {}", wire::quote(values.front()));
  const std::string clause = pending_clause(state);
  const bool has_buttons = !matcher.buttons().empty();
  if (!clause.empty() && !has_buttons)
    throw Error(Code::mismatch, "the goal was not met: nothing was done about {}", wire::quote(clause));
  return has_buttons && (state.completed.back().is_entry || !clause.empty());
}

}  // namespace tiller::language
