// Completion scripts, made from the command line's own definition.
#include "cli/commands.hpp"

namespace tiller::cli {
namespace {

std::string long_options(const CommandInfo& command) {
  return command.options.empty() ? "" : "--" + text::join(command.options, " --");
}

std::string for_bash(const std::vector<CommandInfo>& commands) {
  std::string cases;
  text::Strings names;
  for (const CommandInfo& command : std::span(commands).subspan(1)) {
    cases += fmt::format("      {}) command=$word options='{}'; break ;;\n", command.name, long_options(command));
    names.push_back(command.name);
  }
  return fmt::format(R"bash(_tiller() {{
  local word command='' options='' current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in
{}    esac
  done
  if [[ $current == -* ]]; then
    COMPREPLY=($(compgen -W "$options {}" -- "$current"))
  elif [[ -z $command ]]; then
    COMPREPLY=($(compgen -W '{}' -- "$current"))
  fi
}}
complete -o default -F _tiller tiller)bash",
                     cases, long_options(commands.front()), text::join(names, " "));
}

std::string for_fish(const std::vector<CommandInfo>& commands) {
  text::Strings lines;
  for (const CommandInfo& command : commands) {
    const std::string when =
        command.name.empty() ? "" : fmt::format(" -n '__fish_seen_subcommand_from {}'", command.name);
    if (!command.name.empty()) lines.push_back("complete -c tiller -f -n __fish_use_subcommand -a " + command.name);
    for (const auto& option : command.options) lines.push_back(fmt::format("complete -c tiller{} -l {}", when, option));
  }
  return text::join(lines, "\n");
}

}  // namespace

std::string completion_script(const std::string& shell, const std::vector<CommandInfo>& commands) {
  if (shell == "fish") return for_fish(commands);
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + for_bash(commands);
}

}  // namespace tiller::cli
