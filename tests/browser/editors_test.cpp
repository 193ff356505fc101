// Editors, terminals, selections and the clipboard.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Editors = BrowserTest;

/// Draws its own text, takes keys through a hidden field, and indents and closes brackets when they are typed.
constexpr const char* drawn_editor = R"html(
  <div style="position:relative;width:400px;height:200px">
    <textarea id=proxy aria-label=Code style="position:absolute;width:1px;height:1px;opacity:0"></textarea>
    <pre id=shown aria-hidden=true>old</pre></div>
  <script>
    let isAllSelected = false;
    const put = text => { shown.textContent = (isAllSelected ? '' : shown.textContent) + text; isAllSelected = false };
    proxy.onkeydown = e => {
      if (e.ctrlKey && e.key == 'a') isAllSelected = true;
      else if (e.key == 'Backspace') put('');
      else if (e.key == 'Enter') put('\n    ');
      else if (e.key.length == 1) put(e.key == '(' ? '()' : e.key);
      e.preventDefault();
    };
    proxy.onpaste = e => { put(e.clipboardData.getData('text/plain')); e.preventDefault() };
  </script>)html";

TEST_F(Editors, CodeGoesInAsItIsAndIsReadWithItsLines) {
  EXPECT_THAT(open(drawn_editor), HasSubstr("textbox \"Code\" value=\"old\" [e1]"));
  const std::string code = "def f(x):\n  return (x)\nf(1)";
  EXPECT_THAT(fill("Code", code), StartsWith("filled"));
  EXPECT_EQ(value_of("shown.textContent"), code);
}

TEST_F(Editors, ATerminalGetsItsCommandOnceAndTheReplyIsUnverified) {
  open(R"html(<div class=xterm style="position:relative;height:99px">
    <textarea class=xterm-helper-textarea aria-label=Terminal style="position:absolute;opacity:0"
      onkeydown="log(event.key); event.preventDefault()"></textarea></div>)html");
  EXPECT_THAT(fill("Terminal", "ls\n"), HasSubstr("unverified"));
  EXPECT_EQ(logged(), "l,s,Enter");
}

TEST_F(Editors, KeysDoNotFollowAFocusThatIsTakenForGood) {
  open(R"html(<input id=a aria-label=Cell oninput="disabled = true; b.focus()">
    <input id=b aria-label=Other onkeydown="log(event.key)">)html");
  EXPECT_THAT(fill("Cell", "add"), AllOf(StartsWith("mismatch:"), HasSubstr("took the focus")));
  EXPECT_EQ(logged(), "");
}

TEST_F(Editors, SelectsOnePlaceInAText) {
  open("<p id=p>One <b>two</b> three, one more</p><textarea id=t aria-label=Notes>a due b</textarea>");
  EXPECT_THAT(act("{'type':'select_text','by':'id','value':'p','text':'two three'}"), StartsWith("selected the text"));
  EXPECT_EQ(value_of("String(getSelection())"), "two three");
  EXPECT_THAT(act("{'type':'select_text','by':'id','value':'p','text':'ne'}"), StartsWith("ambiguous:"));
  on("select_text", "Notes", "'text':'due'");
  act("{'type':'type_text','text':'paid'}");
  EXPECT_EQ(value_of("t.value"), "a paid b");
}

TEST_F(Editors, PastesTextAndFiles) {
  io::write_file(folder() / "a.txt", "tea");
  open(R"html(<input id=i aria-label=City><button>Plain</button>
    <textarea aria-label=Chat onpaste="log(event.clipboardData.files[0].name)"></textarea>)html");
  EXPECT_THAT(on("paste", "City", "'text':'Oslo'"), AllOf(StartsWith("pasted into"), Not(HasSubstr("unverified"))));
  EXPECT_EQ(value_of("i.value"), "Oslo");
  EXPECT_THAT(on("paste", "Plain", "'text':'Oslo'"), StartsWith("mismatch:"));
  if (is_firefox()) return;  // Its made-up clipboards hold no files.
  on("paste", "Chat", fmt::format("'filePath':'{}'", (folder() / "a.txt").string()));
  EXPECT_EQ(logged(), "a.txt");
}

TEST_F(Editors, UsesTheSearchBoxOfAListThatDrawsFewOptions) {
  open(R"html(<input id=box role=combobox aria-label=Room aria-controls=list aria-expanded=false>
    <div id=list role=listbox></div><script>
    const rooms = Array.from({length: 200}, (_, at) => 'Room ' + at);
    box.onclick = box.oninput = () => {
      box.ariaExpanded = true;
      list.innerHTML = rooms.filter(room => room.includes(box.value)).slice(0, 5).map(room => `<p role=option>${room}`).join('');
    };
    list.onclick = e => { log(box.value = e.target.textContent); list.innerHTML = ''; box.ariaExpanded = false };
    </script>)html");
  EXPECT_THAT(on("select_option", "Room", "'text':'Room 150'"), StartsWith("selected \"Room 150\""));
  EXPECT_EQ(logged(), "Room 150");
}

TEST_F(Editors, ReadsAChoiceBackFromBesideItsSearchBox) {
  EXPECT_THAT(open(R"html(<label>Licence</label><div><input type=hidden>
    <input role=combobox aria-controls=menu onclick="menu.hidden = false"><span id=chosen></span>
    <div id=menu role=listbox hidden onclick="chosen.textContent = 'MIT'; hidden = true"><p role=option>MIT</div></div>)html"),
              HasSubstr("combobox hint=\"Licence\" [e1]"));
  EXPECT_THAT(on("select_option", "e1", "'text':'MIT'"), AllOf(StartsWith("selected"), Not(HasSubstr("unverified"))));
}

}  // namespace
}  // namespace tiller::testing
