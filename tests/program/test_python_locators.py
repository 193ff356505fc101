"""Which elements a locator means."""

import pytest
from tiller import expect

TREE = """<ul><li id=docs>Docs <button id=outer>Delete</button>
    <ul><li id=file>a.txt <button id=inner>Delete</button></ul><li id=next>Next</ul>"""
FORMS = """<form id=wrong><p id=host></p></form><form id=right>Fine</form>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<b id=error class=error>Required</b>'</script>"""


def ids(locator):
    return " ".join(each.get_attribute("id") for each in locator.all())


def test_a_chained_selector_is_matched_inside_its_scope(page):
    page.set_content(TREE)
    found = {
        "li button": "inner",
        "button": "outer inner",
        "> button": "outer",
        ":scope button": "outer inner",
        "> button, li": "outer file",
        "button:not(:scope > *)": "inner",
        "+ li": "next",
        ":scope": "docs",
        "body button": "",
    }
    assert {selector: ids(page.locator("#docs").locator(selector)) for selector in found} == found
    assert ids(page.locator("li", has=page.locator("li button"))) == "docs"


def test_a_selector_crosses_into_shadow_roots(any_page):
    any_page.set_content(FORMS)
    found = {
        "form .error": "error",
        "#host > b": "error",
        "form > b": "",
        "form:has(.error)": "wrong",
        "form:not(:has(p b))": "right",
        "b:not(form *)": "",
        "#wrong >> p b": "error",
    }
    assert {selector: ids(any_page.locator(selector)) for selector in found} == found


def test_a_selector_by_text_may_be_one_of_several_or_lead_to_a_sibling(page):
    page.set_content(TREE)
    assert ids(page.locator("li:has-text('Next'), #outer")) == "outer next"
    assert ids(page.locator("#docs").locator("li:has-text('Next'), button:text('Delete')")) == "outer inner"
    assert ids(page.locator("li:has-text('Docs') + li")) == "next"


def test_what_is_behind_a_modal_is_read_as_it_is_checked(page):
    page.set_content("""<label>Name <input></label><p>Saving</p><button>Save</button>
        <div role=dialog aria-modal=true style="position: fixed; inset: 0">Sure? <button>Yes</button></div>""")
    for behind in page.get_by_label("Name"), page.get_by_text("Saving"), page.get_by_role("button", name="Save"):
        assert (behind.is_visible(), behind.count()) == (True, 1)
        expect(behind).to_have_count(1)
    expect(page.get_by_text("Saving")).to_have_text(["Saving"])


def test_a_margin_parts_words_and_a_highlight_does_not(page):
    page.set_content("""<li id=a><b>Table</b><span style="margin-left: 12px">Sold</span>
        <li id=b><span style="margin-right: 12px">Chair</span>Sold
        <li id=c>Un<mark style="padding: 4px">sold</mark>""")
    assert ids(page.locator("li", has_text="Sold")) == "a b"
    expect(page.locator("li")).to_have_text(["Table Sold", "Chair Sold", "Unsold"])


def test_a_list_neither_has_nor_lacks_the_text_of_an_option_that_is_not_chosen(page):
    page.set_content("<select><option>User<option>Admin</select>")
    offers = expect(page.locator("select"))
    offers.not_to_contain_text("Guest")
    with pytest.raises(AssertionError, match='it has "User Admin"'):
        offers.not_to_contain_text("Admin", timeout=1)
    with pytest.raises(AssertionError, match='it has "User"'):
        offers.to_contain_text("Admin", timeout=1)


def test_boxes_whose_letters_touch_are_one_word(page):
    letters = "".join(f"<span>{each}</span>" for each in "Error")
    page.set_content(f"""<style>span {{ display: inline-block }}</style>
        <h1>{letters}</h1><p><span style="width: 99px">Not</span><span>paid</span>
        <p id=icon><span style="font-family: Icons">add</span>New""")
    expect(page.locator("#icon")).to_have_text("add New")
    expect(page.get_by_text("Error")).to_be_visible()
    expect(page.get_by_text("Not paid")).to_be_visible()


def test_a_scripts_source_is_no_text_of_the_page(page):
    page.set_content("<p hidden>Waiting</p><script>const later = 'Order saved'</script>")
    expect(page.get_by_text("Waiting")).to_be_attached()
    expect(page.get_by_text("Order saved")).not_to_be_attached()


def test_what_shows_is_attached(page):
    page.set_content("""<p>Not<br>paid<i hidden>!</i></p><div id=host>Email</div>
        <script>host.attachShadow({ mode: 'open' }).innerHTML = '<label><input><slot></slot></label>'</script>""")
    for shown in page.get_by_text("Not paid"), page.get_by_label("Email"):
        assert shown.evaluate_all("all => all.length") == shown.count() == 1
        expect(shown).to_be_attached()
    expect(page.locator("p", has_not=page.locator("i"))).to_be_attached()


def test_a_hidden_element_has_a_role_only_when_asked(page):
    page.set_content("<button>Save</button><button hidden>Save</button>")
    ways = page.get_by_role("button"), page.get_by_role("button", include_hidden=True), page.locator("button")
    assert [each.evaluate_all("all => all.length") for each in ways] == [1, 2, 2]


def test_an_inner_locator_is_run_in_each_outer_element(page):
    page.set_content("<li><b id=a>1</b><b id=b>2</b><li><b id=c>3</b><i id=d>4</i></li><i id=outside>5</i>")
    rows, bold = page.locator("li"), page.locator("b")
    assert ids(rows.locator(bold.first)) == "a c"
    assert ids(rows.locator(bold.first).last) == "c"
    assert ids(rows.locator(bold.nth(2))) == ""
    assert ids(rows.last.locator(bold.or_(page.locator("i")))) == "c d"
    assert rows.last.locator(bold.first).click().verified


def test_a_checkbox_that_holds_a_hidden_one_is_one_checkbox(page):
    page.set_content("""<div role=checkbox aria-checked=false aria-label=Agree onclick="this.ariaChecked = true">
        <label><input type=checkbox hidden>Agree</label></div>""")
    assert page.get_by_role("checkbox").count() == 1
    assert page.get_by_role("checkbox", name="Agree").check().verified
