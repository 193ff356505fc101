"""Fifty tests of the demo shop. run.py runs them on both packages, with conftest.py as the only difference."""

import re

import pytest
from conftest import expect

PRODUCTS = [("Green tea latte", "5.50"), ("Black tea", "3.50"), ("Espresso", "2.75"), ("Teapot", "24.00")] * 3
TEN = pytest.mark.parametrize(("name", "price"), PRODUCTS[:10])


def add(page, name):
    page.locator(".card", has_text=name).get_by_role("button", name="Add to basket").click()
    expect(page.get_by_role("status")).to_have_text(f"Added {name}")


def log_in(page, password):
    page.goto("/login")
    page.get_by_label("Email").fill("ann@example.com")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


@TEN
def test_searching(page, name, price):
    page.goto("/")
    page.get_by_placeholder("Search").fill(name)
    page.get_by_placeholder("Search").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"1 results for {name}")
    expect(page.locator(".card p")).to_have_text([f"${price}"])


@TEN
def test_adding_and_removing(page, name, price):
    page.goto("/")
    add(page, name)
    page.get_by_role("link", name="Basket").click()
    expect(page.locator("#total")).to_have_text(f"Total: ${price}")
    page.get_by_role("row").filter(has_text=name).get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Your basket is empty")).to_be_visible()


@TEN
def test_a_wrong_password(page, name, price):
    with page.expect_response("**/api/login") as answer:
        log_in(page, f"wrong-{price}")
    assert answer.value.status == 401
    expect(page.get_by_role("alert")).to_have_text("Wrong email or password")


@TEN
def test_a_mocked_price(page, name, price):
    page.route("**/api/products*", lambda route: route.fulfill(json={"products": [{"name": name, "price": 9}]}))
    page.goto("/")
    expect(page.locator(".card")).to_have_count(1)
    expect(page.locator(".card")).to_contain_text("$9.00")


@TEN
def test_paying(page, name, price):
    log_in(page, "tea-time-42")
    expect(page.get_by_text("Welcome, ann@example.com")).to_be_visible()
    add(page, name)
    page.goto("/checkout")
    page.get_by_role("button", name="Add a card").click()
    page.get_by_label("Name on card").fill("Ann Lee")
    page.get_by_label("Card number").fill("4242 4242 4242 4242")
    page.get_by_label("Month").select_option("June")
    page.get_by_role("button", name="Pay").click()
    expect(page.get_by_role("main")).to_contain_text(re.compile(rf"Order \d+ is paid: \${price}"))
