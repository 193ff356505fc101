// tiller against what the running Chromium itself says.
#include <set>

#include "chromium/browser.hpp"
#include "support/browser_test.hpp"
#include "web/web_context.hpp"

namespace tiller::testing {
namespace {

class Oracle : public BrowserTest {
 protected:
  Oracle() {
    const fs::path executable = browser_variables().contains("TILLER_BROWSER_PATH")
                                    ? fs::path(browser_variables().at("TILLER_BROWSER_PATH"))
                                    : chromium::find_executable(true).value_or("");
    process_.emplace(
        loop(), io::Process::Options{.command = {executable.string(), "--headless", "--disable-gpu",
                                                 "--disable-background-networking", "--disable-component-update",
                                                 "--no-first-run", io::is_root() ? "--no-sandbox" : "--mute-audio",
                                                 "--remote-debugging-port=0",
                                                 "--user-data-dir=" + (folder() / "profile").string(), "about:blank"}});
    socket_url = io::block_on(loop(), process_->line_after("DevTools listening on ", deadline)).value_or("");
    http_url = "http" + socket_url.substr(2, socket_url.find("/devtools") - 2);
  }

  Deadline deadline{loop(), Millis(120'000)};
  std::string socket_url;
  std::string http_url;

 private:
  std::optional<io::Process> process_;
};

const Json& named(const Json& list, const char* key, const std::string& name) {
  static const Json none;
  const auto found = std::ranges::find_if(list, [&](const Json& item) { return item[key] == name; });
  return found == list.end() ? none : *found;
}

TEST_F(Oracle, KnowsEveryCommandEventAndFieldThatWeList) {
  const Json theirs =
      Json::parse(io::block_on(loop(), workspace->http.send({.url = http_url + "/json/protocol"}, deadline)).body);
  const Json ours = Json::parse(io::read_file("protocol/cdp.json"));
  const auto definition = [&](const std::string& name, const char* group, const char* key) -> const Json& {
    return named(io::member(named(theirs["domains"], "domain", name.substr(0, name.find('.'))), group), key,
                 name.substr(name.find('.') + 1));
  };
  const auto compare = [](const std::string& owner, const Json& fields, const Json& actual) {
    for (const auto& [written, type] : fields.items()) {
      const Json& field = named(actual, "name", text::replace_all(written, "?", ""));
      ASSERT_FALSE(field.is_null()) << owner << "." << written;
      if (io::flag_member(field, "optional")) {
        EXPECT_TRUE(written.ends_with('?')) << owner << "." << written;
      }
      const std::string kind = type;
      if (field.contains("type") && kind != "any") {
        EXPECT_EQ(field["type"] == "binary" ? "string" : field["type"], kind.ends_with("[]") ? "array" : kind)
            << owner << "." << written;
      }
    }
  };
  for (const auto& [name, fields] : ours["types"].items())
    compare(name, fields, io::member(definition(name, "types", "id"), "properties"));
  for (const auto& [name, fields] : ours["events"].items()) {
    EXPECT_FALSE(definition(name, "events", "name").is_null()) << name;
    compare(name, fields, io::member(definition(name, "events", "name"), "parameters"));
  }
  for (const auto& [name, command] : ours["commands"].items()) {
    const Json& actual = definition(name, "commands", "name");
    EXPECT_FALSE(actual.is_null()) << name;
    compare(name, io::member(command, "params"), io::member(actual, "parameters"));
    compare(name, io::member(command, "returns"), io::member(actual, "returns"));
  }
}

TEST_F(Oracle, AgreesOnRolesAndNamesInABrowserThatIsOnlyAttached) {
  site.page("/", io::read_file("tests/browser/names.html"));
  call("start_driver", {{"server_url", http_url}});
  act("{'type':'navigate','url':'/'}");
  const std::set<std::string> roles{"button",     "link",   "textbox",  "searchbox", "checkbox",
                                    "radio",      "switch", "combobox", "listbox",   "slider",
                                    "spinbutton", "tab",    "menuitem", "heading",   "navigation",
                                    "dialog",     "group",  "table",    "treeitem",  "progressbar"};
  std::multiset<std::string> ours;
  const auto session = toolbox->session_of({*toolbox, Json::object(), deadline});
  const Snapshot page = io::block_on(loop(), session->driver.read(0, Reading::unseen, deadline));
  for_each_node(page.nodes, [&](const Node& node) {
    if (roles.contains(node.role)) ours.insert(node.role + " " + node.name);
  });

  cdp::Connection connection(io::block_on(loop(), io::open_websocket(socket_url, deadline)));
  const auto ask = [&](const std::string& id, const char* method, const Json& params) {
    return io::block_on(loop(), connection.send(id, method, io::to_text(params)).get(deadline));
  };
  const Json targets = ask("", "Target.getTargets", Json::object())["targetInfos"];
  const std::string id =
      ask("", "Target.attachToTarget",
          {{"targetId", named(targets, "url", site.url() + "/")["targetId"]}, {"flatten", true}})["sessionId"];
  std::multiset<std::string> theirs;
  const Json tree = ask(id, "Accessibility.getFullAXTree", Json::object());
  for (const Json& node : tree["nodes"]) {
    const std::string role = io::string_member(io::member(node, "role"), "value");
    const std::string name = text::squeeze(io::string_member(io::member(node, "name"), "value"));
    // A snapshot leaves out a group that has no name.
    if (roles.contains(role) && node["ignored"] == false && (role != "group" || !name.empty()))
      theirs.insert(role + " " + name);
  }
  EXPECT_THAT(ours, ::testing::ContainerEq(theirs));
  EXPECT_GT(ours.size(), 45U);

  call("stop_driver");
  EXPECT_TRUE(ask("", "Browser.getVersion", Json::object()).contains("product"));
}

}  // namespace
}  // namespace tiller::testing
