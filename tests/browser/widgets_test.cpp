// The ways of widget libraries, each reduced to a small page.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Widgets = BrowserTest;

TEST_F(Widgets, TheMarkedPartOfAnOptionIsNoOption) {
  open(R"html(<input role=combobox aria-label=Sex aria-controls=list oninput="draw(value)" onclick="draw('')">
    <div role=listbox id=list></div><script>function draw(part) {
      list.innerHTML = `<div role=option onclick="log(1)">${part ? 'Fe<span>male</span>' : 'Female'}</div>` }</script>)html");
  EXPECT_THAT(refused("select_option", "Sex", "'text':'Male'"), StartsWith("not_found:"));
  EXPECT_EQ(logged(), "");
}

TEST_F(Widgets, AHighlightIsNoChoice) {
  open(R"html(<div role=combobox aria-label=Skills aria-expanded=true><div role=listbox id=tags></div><input id=box>
    <div role=listbox aria-multiselectable=true id=list style="position:absolute"><div role=option>Java</div>
    <div role=option>JavaScript</div><div role=option>Rust</div></div></div>
    <style>#list [aria-selected=true]::after { content: ' Press to select' }</style>
    <script>const highlight = () => list.firstElementChild.ariaSelected = true;
    list.onclick = ({ target }) => { log(target.textContent); target.ariaSelected = true; tags.append(target); highlight() };
    highlight()</script>)html");
  EXPECT_THAT(on("select_option", "Skills", "'text':['Java','Rust']"), StartsWith("selected \"Java, Rust\""));
  on("select_option", "Skills", "'text':'Java'");
  EXPECT_EQ(logged(), "Java,Rust");
}

TEST_F(Widgets, AnEditorThatPastesLateGetsItsTextOnce) {
  open(R"html(<div contenteditable id=e aria-label=Letter></div><script>e.onpaste = event => {
    const [text, bin] = [event.clipboardData.getData('text/plain'), document.createElement('div')];
    document.body.append(bin);
    setTimeout(() => { bin.remove(); document.execCommand('insertText', false, text) }) }</script>)html");
  if (is_firefox()) GTEST_SKIP() << "Firefox keeps a paste's data from the page";
  EXPECT_THAT(fill("Letter", "a\nb"), StartsWith("filled"));
  EXPECT_EQ(value_of("e.textContent"), "ab");
}

TEST_F(Widgets, ACardLandsInAListThatLooksOnATimerAndAtHalves) {
  open(R"html(<p id=card style="width:80px;cursor:grab">Card<p id=slot style="position:absolute;margin:0;left:400px;
    top:20px;height:30px;cursor:grab">Slot<script>let at, over = 'nothing';
    onmousemove = event => at = event;
    setInterval(() => over = at && document.elementFromPoint(at.x, at.y) == slot && at.y != 35 ? 'slot' : 'nothing', 50);
    onmouseup = () => log(over)</script>)html");
  on("drag_and_drop", "Card", "'targetRef':'" + ref("Slot") + "'");
  EXPECT_EQ(logged(), "slot");
}

TEST_F(Widgets, AnEditorSaysWhenItHasNotDrawnAllAndKeepsItsOwnSelection) {
  EXPECT_THAT(open(R"html(<div class=ace_editor style="height:30px;overflow:hidden;position:relative">
    <textarea class=ace_text-input style="position:absolute;opacity:0"></textarea>
    <div class=ace_line>one</div><div class=ace_line>two</div></div>)html"),
              HasSubstr("partly-shown"));
  EXPECT_THAT(act("{'type':'select_text','by':'css','value':'.ace_editor','text':'one'}"), StartsWith("unsupported:"));
}

TEST_F(Widgets, FiguresThatStandApartAreNotReadAsOne) {
  open(R"html(<p>10<sup>3</sup> and <span style="margin-right:20px">56</span><span>78</span> and 1<b>2</b>
    <p style="content-visibility:hidden">Unseen<p style="transform:scale(0)">Unseen<p inert>Seen
    <ol reversed><li>a<li value=7>b<li>c</ol>)html");
  for (const std::string& text : {snapshot(), call("snapshot", {{"markdown", true}}).text}) {
    EXPECT_THAT(text, AllOf(HasSubstr("10^3 and 56 78 and 1"), HasSubstr("Seen"), Not(HasSubstr("Unseen"))));
  }
  EXPECT_THAT(call("snapshot", {{"markdown", true}}).text, HasSubstr("3. a\n7. b\n6. c"));
  EXPECT_THAT(act("{'type':'expect','text':'103','timeout':50}"), StartsWith("mismatch:"));
}

}  // namespace
}  // namespace tiller::testing
