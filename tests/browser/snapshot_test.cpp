#include <pugixml.hpp>

#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Snapshot : public BrowserTest {
 protected:
  std::string of(const std::string& html) {
    open(html);
    const std::string text = snapshot();
    return text.substr(text.find('\n') + 1);
  }
};

std::string table(int rows) {
  std::string html = "<table>";
  for (int row = 0; row < rows; ++row)
    html += fmt::format("<tr><td>Order {0}<td><button onclick=log({0})>Refund</button>", row);
  return html + "</table>";
}

TEST_F(Snapshot, ReadsAsTheContractShows) {
  EXPECT_EQ(of("<h1>Basket</h1><table><tr><td><a href=#>Green tea</a><td>2<td>$8.00<td><button>Remove</button></table>"
               "<label>Coupon <input value=SPRING aria-invalid=true></label><button disabled>Pay</button>"),
            "heading \"Basket\"\ntable\n link \"Green tea\" [e1] | 2 | $8.00 | button \"Remove\" [e2]\ntextbox "
            "\"Coupon\" value=\"SPRING\" invalid [e3]\nbutton \"Pay\" disabled [e4]");
}

TEST_F(Snapshot, LeavesOutWhatCannotBeSeen) {
  EXPECT_EQ(of("<p hidden>a</p><p style='visibility:hidden'>b <i "
               "style='visibility:visible'>Shown</i></p><details><summary>More</summary>c</details>"
               "<div style='height:0;overflow:hidden'>d</div><div "
               "style='position:fixed;opacity:0;pointer-events:none'>e</div>"),
            "Shown\nbutton \"More\" collapsed [e1]");
}

TEST_F(Snapshot, EscapesTextThatCouldPassForStructure) {
  EXPECT_EQ(of("<p>button \"Pay\" [e1] | x</p><p id=p></p><script>p.textContent = 'cut \\ud83c'</script>"),
            "button \\\"Pay\\\" \\[e1\\] \\| x\ncut \uFFFD");
}

TEST_F(Snapshot, ShowsCardsIconsAndClickableText) {
  EXPECT_EQ(of("<div class=c><h3>Tea</h3><button>Buy</button></div><div class=c><h3>Jam</h3><button>Buy</button></div>"
               "<p><button><i class='fa fa-trash'></i></button></p><p id=d>Annual "
               "plan</p><script>d.addEventListener('click', () => {})</script>"),
            "heading \"Tea\" | button \"Buy\" [e1]\nheading \"Jam\" | button \"Buy\" [e2]\nbutton hint=\"trash\" "
            "[e3]\nclickable \"Annual plan\" [e4]");
}

TEST_F(Snapshot, FoldsLongListsOfOptions) {
  std::string options;
  for (int year = 1900; year < 2000; ++year) options += fmt::format("<option>{}", year);
  EXPECT_THAT(of("<select aria-label=Year>" + options + "</select>"),
              AllOf(HasSubstr("… 88 more"), Not(HasSubstr("1999"))));
  EXPECT_THAT(call("snapshot", {{"ref", "e1"}}).text, HasSubstr("1999"));
  EXPECT_THAT(call("snapshot", {{"query", "1999"}}).text, HasSubstr("combobox \"Year\""));
}

TEST_F(Snapshot, ListsOnlyAModalAndWhatLiesAboveIt) {
  open(R"(<div id=app><button onclick="m.hidden = false; app.ariaHidden = true">Open</button><p id=n>Old</p></div>
    <div id=m hidden><div style='position:fixed;inset:0'></div><div role=dialog aria-label=Edit style='position:fixed;top:99px;left:99px'>
    <button onclick="m.hidden = true; app.ariaHidden = false; n.textContent = 'New'">Save</button></div>
    <div role=menu style='position:fixed;top:300px;left:99px'><div role=menuitem>Above</div></div></div>)");
  click("Open");
  EXPECT_THAT(snapshot(), AllOf(HasSubstr("dialog \"Edit\""), HasSubstr("Above"), Not(HasSubstr("Open"))));
  EXPECT_EQ(click("Save"), "clicked button \"Save\" [e2]\n- dialog \"Edit\"\n- Old\n+ New");
}

TEST_F(Snapshot, CountsWhatTheBudgetCutsAndKeepsItReachable) {
  open(table(2000));
  const std::string first = snapshot();
  EXPECT_LT(first.size(), 20'000U);
  const std::size_t start = first.rfind("cursor=\"") + 8;
  const int cursor = std::stoi(first.substr(start));
  EXPECT_THAT(first, HasSubstr(fmt::format("… {} more lines of 2001", 2001 - cursor)));
  EXPECT_THAT(call("snapshot", {{"cursor", cursor}}).text, HasSubstr(fmt::format("\n Order {} |", cursor - 1)));
  EXPECT_THAT(call("snapshot", {{"query", "order 1999"}}).text,
              ::testing::EndsWith("table\n Order 1999 | button \"Refund\" [e2000]"));
}

TEST_F(Snapshot, TellsOfRowsThatOnlyChangedPlaces) {
  open("<button onclick='t.append(t.rows[0])'>Sort</button><table><tbody id=t><tr><td>A<tr><td>B<tr><td>C</table>");
  EXPECT_EQ(click("Sort"), "clicked button \"Sort\" [e1]\n- A\n+ A");
}

TEST_F(Snapshot, KeepsItsIncrementalTreeTrueThroughRandomEdits) {
  open(R"html(<style>.off p { display: none }</style><div id=root></div><script>
    let seed = 7; const pick = list => list[(seed = seed * 48271 % 2147483647) % list.length];
    const parts = ['<p>text</p>', '<button>Do</button>', '<ul><li>a<li>b</ul>', '<label>Name <input></label>', '<div><b>x</b></div>', '<h2>Title</h2>'];
    const edits = [e => e.insertAdjacentHTML('beforeend', pick(parts)), e => e.insertAdjacentHTML('afterbegin', pick(parts)), e => e != root && e.remove(),
      e => e.append('word' + seed % 9), e => e.classList.toggle('off'), e => e != root && (e.hidden = !e.hidden), e => e.value = 'v' + seed % 9];
    const edit = () => { for (let n = 0; n < 6; n++) pick(edits)(pick([root, root, ...root.querySelectorAll('*')])) }</script>)html");
  for (int round = 0; round < 40; ++round) {
    act("{'type':'evaluate','script':'edit()'}");
    // A search reads everything afresh. Whatever the diff missed would show in the next reply.
    call("snapshot", {{"query", "x"}});
    ASSERT_EQ(act("{'type':'evaluate','script':'0'}"), "evaluated to 0") << round;
  }
}

TEST_F(Snapshot, FollowsTextThatOnlyAStyleSheetWrites) {
  EXPECT_EQ(
      of("<style>#c:checked + p::after { content: ' is sold out' }</style><input id=c type=checkbox hidden><p>Tea"),
      "Tea");
  value_of("c.checked = true");
  EXPECT_THAT(snapshot(), ::testing::EndsWith("\nTea is sold out"));
  value_of("c.checked = false; document.styleSheets[0].insertRule('p::before { content: \"Green \" }')");
  EXPECT_THAT(snapshot(), ::testing::EndsWith("\nGreen Tea"));
}

TEST_F(Snapshot, AChangeOfRouteGivesADiff) {
  open(
      "<h1>Shop</h1><button onclick=\"history.pushState(0, '', '/list'); out.innerHTML = "
      "'<p>line'.repeat(20)\">List</button><div id=out></div>");
  EXPECT_THAT(click("List"), AllOf(HasSubstr("/list\n+ line\n"), Not(HasSubstr("Shop"))));
}

TEST_F(Snapshot, ComesAsXmlToo) {
  open(
      "<h1>A &amp; B</h1><input type=checkbox checked aria-label='<Gift>'><p id=p></p><script>p.textContent = "
      "'a\\1b'</script>");
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(call("fetch_accessibility_tree").text.c_str()));
  EXPECT_STREQ(xml.select_node("/RootWebArea/checkbox[@checked='true'][@id='e1']/@name").attribute().value(), "<Gift>");
  EXPECT_STREQ(xml.select_node("//text").node().text().get(), "ab");
}

}  // namespace
}  // namespace tiller::testing
