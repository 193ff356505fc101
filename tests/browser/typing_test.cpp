#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Typing = BrowserTest;

TEST_F(Typing, ReplacesTextWithRealKeys) {
  open("<input id=i aria-label=City value=Oslo onkeydown='log(event.code)'>");
  EXPECT_EQ(fill("City", "A1"), "filled textbox \"City\" [e1]\n~ textbox \"City\" value=\"A1\" [e1]");
  EXPECT_EQ(logged(), is_firefox() ? "ShiftLeft,KeyA,Digit1" : "KeyA,Digit1");
  for (const std::string& text : {std::string("ąč 你好 👍🏽 \"q\" \\ <b>"), std::string(500, 'x'), std::string()}) {
    fill("City", text);
    EXPECT_EQ(value_of("i.value"), text);
  }
}

TEST_F(Typing, ReportsWhatAMaskMadeOfIt) {
  open(R"html(<input aria-label=Phone oninput="value = value.replace(/\D/g, '').replace(/(...)(?=.)/g, '$1-')">)html");
  EXPECT_THAT(fill("Phone", "5550142"), HasSubstr("its value is now \"555-014-2\""));
  EXPECT_THAT(fill("Phone", "55x"), StartsWith("mismatch:"));
}

TEST_F(Typing, SlowsDownForAMaskThatMovesTheCaretLate) {
  open(
      R"html(<input id=i aria-label=Code oninput="setSelectionRange(0, 0); requestAnimationFrame(() => setSelectionRange(99, 99))">)html");
  fill("Code", "123456");
  EXPECT_EQ(value_of("i.value"), "123456");
}

TEST_F(Typing, FailsWhenTheFieldDropsText) {
  open(
      "<input aria-label=Zip maxlength=3><input aria-label=Age type=number><input aria-label=Total "
      "readonly><button>Go</button>");
  EXPECT_THAT(fill("Zip", "12345"),
              StartsWith("mismatch: cannot fill e1: it takes at most 3 characters; its value is now \"123\""));
  EXPECT_THAT(fill("Age", "old"), StartsWith("mismatch:"));
  EXPECT_THAT(refused("send_keys", "Total", "'text':'1'"), StartsWith("disabled:"));
  EXPECT_THAT(fill("Go", "x"), StartsWith("invalid:"));
}

TEST_F(Typing, FillsARowOfCodeBoxes) {
  open(
      "<p id=c><input maxlength=1 aria-label=First><input maxlength=1><input maxlength=1></p><script>c.oninput = e => "
      "setTimeout(() => e.target.nextSibling?.focus())</script>");
  EXPECT_THAT(fill("First", "482"), StartsWith("filled"));
  EXPECT_EQ(value_of("[...c.children].map(box => box.value).join()"), "4,8,2");
}

TEST_F(Typing, FillsEditorsWithoutSendingAtALineBreak) {
  open(
      "<div id=e contenteditable aria-label=Body onkeydown=\"event.key == 'Enter' && !event.shiftKey && "
      "log('sent')\"><p>Old <b>text</b></p></div>");
  fill("Body", "One\nTwo");
  EXPECT_EQ(value_of("e.innerText.trim().split(/\\n+/).join()"), "One,Two");
  EXPECT_EQ(logged(), "");
}

TEST_F(Typing, SetsDatesAndSliders) {
  open(R"html(<input id=d type=date aria-label=Start><input id=r type=range aria-label=Volume>
    <div id=s role=slider tabindex=0 aria-label=Heat aria-valuenow=2 style='height:20px' onkeydown="ariaValueNow = +this.ariaValueNow + (event.key == 'ArrowUp' ? 1 : -1)"></div>)html");
  fill("Start", "2026-03-04");
  fill("Volume", "73");
  fill("Heat", "5");
  EXPECT_THAT(fill("Start", "soon"), HasSubstr("it takes YYYY-MM-DD"));
  EXPECT_THAT(fill("Volume", "101"), HasSubstr("from 0 to 100"));
  EXPECT_EQ(value_of("[d.value, r.value, s.ariaValueNow].join()"), "2026-03-04,73,5");
}

TEST_F(Typing, SetsASliderThatHidesInsideItsThumb) {
  open(
      "<p style='position:relative;width:20px;height:20px'><input id=r type=range aria-label=Volume "
      "style='clip-path:inset(50%);position:absolute;width:100%' onkeyup='if (/Arrow/.test(event.key)) kept = value'>");
  fill("Volume", "7");
  EXPECT_EQ(value_of("kept"), "7");
}

TEST_F(Typing, NeverShowsAPassword) {
  open("<input id=p type=password aria-label=Password><button onclick=\"p.type = 'text'\">Show</button>");
  EXPECT_THAT(fill("Password", "hunter") + click("Show") + snapshot() + on("get_element_text", "Password"),
              AllOf(HasSubstr("***"), Not(HasSubstr("hunter"))));
}

TEST_F(Typing, PressesKeysAndChords) {
  open("<form onsubmit='log(q.value); return false'><input id=q aria-label=Query></form>");
  fill("Query", "old");
  act("{'type':'press_key','key':'Control+a'},{'type':'type_text','text':'new'},{'type':'press_key','key':'BACK_SPACE'}"
      ",{'type':'press_key','key':'ENTER'}");
  EXPECT_EQ(logged(), "ne");
  EXPECT_THAT(act("{'type':'press_key','key':'Entr'}"), HasSubstr("did you mean Enter?"));
}

TEST_F(Typing, SelectsFromNativeDropdowns) {
  open(
      "<select aria-label=Size onchange=log(value)><option>Small<option value=xl>Extra large<option "
      "disabled>Huge</select><select id=m multiple aria-label=Tags><option>a<option>b<option>c</select>");
  on("select_option", "Size", "'text':'extra large'");
  EXPECT_THAT(refused("select_option", "Size", "'text':'large'"),
              AllOf(StartsWith("not_found:"), HasSubstr("option \"Extra large\"")));
  EXPECT_THAT(refused("select_option", "Size", "'text':'Huge'"), StartsWith("disabled:"));
  EXPECT_EQ(logged(), "xl");
  EXPECT_THAT(on("select_option", "Tags", "'text':['c','a']"), HasSubstr("value=\"a, c\""));
}

TEST_F(Typing, SelectsFromAnAriaDropdownThatDrawsOnlyWhatIsInView) {
  open(
      R"html(<div role=combobox tabindex=0 aria-label=Year aria-controls=l style='height:30px' onclick='l.hidden = false; draw()'></div>
    <div id=l role=listbox hidden style='height:100px;overflow:auto' onscroll=draw() onclick='log(previousElementSibling.textContent = event.target.textContent)'><div id=all style='height:1000px;position:relative'></div></div>
    <script>const draw = () => all.innerHTML = [0, 1, 2, 3, 4, 5].map(n => n + (l.scrollTop / 20 | 0))
      .map(n => `<div role=option style='position:absolute;top:${20 * n}px'>${1980 + n}</div>`).join('')</script>)html");
  EXPECT_THAT(on("select_option", "Year", "'text':'2011'"), StartsWith("selected \"2011\""));
  EXPECT_EQ(logged(), "2011");
}

TEST_F(Typing, AListOfSeveralEndsWithWhatWasAskedForAndCloses) {
  const std::string page =
      R"html(<div id=box role=combobox tabindex=0 aria-label=Tags aria-controls=list aria-expanded=false
      onclick="show(true)">Red, Blue</div><div id=list hidden KIND></div>
    <script>let chosen = new Set(['Red', 'Blue']);
    const show = is => { list.hidden = !is; box.ariaExpanded = is };
    onkeydown = event => event.key == 'Escape' && show(false);
    for (const name of ['Red', 'Green', 'Blue']) {
      const option = list.appendChild(Object.assign(document.createElement('p'), { textContent: name }));
      const mark = () => list.role && Object.assign(option, { role: 'option', ariaSelected: chosen.has(name) });
      mark();
      option.onclick = () => {
        if (list.role && !list.ariaMultiSelectable) { chosen.clear(); show(false) }
        chosen.delete(name) || chosen.add(name); mark(); box.textContent = [...chosen].sort().join(', ') };
    }</script>)html";
  const std::map<std::string, std::string> replies{
      {"role=listbox aria-multiselectable=true", "selected \"Green, Red\""},
      {"class=unmarked", "selected \"Blue, Green, Red\""},
      {"role=listbox", "it takes only one option, and now has: \"Green\""}};
  for (const auto& [kind, reply] : replies) {
    open(text::replace_all(page, "KIND", kind));
    EXPECT_THAT(on("select_option", "Tags", "'text':['Red','Green']"), HasSubstr(reply));
    EXPECT_EQ(value_of("list.hidden"), "true");
  }
}

TEST_F(Typing, FillsOneSectionOfADateAndSeesWhatItMadeOfIt) {
  open(
      R"html(<span role=spinbutton contenteditable aria-label=Month onfocus="typed = ''" onkeydown="event.preventDefault();
      if (event.ctrlKey) return log('all'); typed += event.key; if (+typed > 12) typed = event.key;
      textContent = typed.padStart(2, 0); if (+typed > 1) nextSibling.focus()">MM</span><input>)html");
  EXPECT_THAT(fill("Month", "3"), HasSubstr("its value is now \"03\""));
  EXPECT_THAT(fill("Month", "13"), StartsWith("mismatch:"));
  EXPECT_EQ(logged(), "");
}

TEST_F(Typing, UploadsToHiddenInputsAndThroughChoosers) {
  io::write_file(folder() / "résumé 1.txt", "hello");
  open(
      R"html(<input id=f type=file hidden onchange='log(files[0].name)'><button id=b>Attach</button><script>b.onclick = () => {
    const input = document.createElement('input'); input.type = 'file'; input.onchange = async () => log(await input.files[0].text()); input.click(); }</script>)html");
  const std::string file = "'filePath':'" + (folder() / "résumé 1.txt").string() + "'";
  act("{'type':'upload_file','by':'id','value':'f'," + file + "}");
  on("upload_file", "Attach", file);
  EXPECT_EQ(logged(), "résumé 1.txt,hello");
  EXPECT_THAT(on("upload_file", "Attach", "'filePath':'" + (folder() / "none").string() + "'"),
              HasSubstr("there is no file"));
}

}  // namespace
}  // namespace tiller::testing
