"""The same three suites, in pytest."""

import json
from pathlib import Path

import pytest

DATA = json.loads((Path(__file__).parent / "data.json").read_text())


@pytest.fixture
def member(tiller):
    tiller.act({"type": "http_request", "url": "/api/login", "body": DATA["user"]})
    return tiller


def test_login(tiller):
    tiller.do("Go to /login")
    tiller.find("the Email field").send_keys(DATA["user"]["email"])
    tiller.find("the Password field").send_keys(DATA["user"]["password"])
    tiller.do('Click the "Log in" button')
    tiller.check('the page shows "Welcome, ann@example.com"')


def test_card_form(member):
    member.do('Go to /. Click "Add to basket" in the card containing "Teapot". Go to /checkout. Click "Add a card"')
    member.do('Fill "Name on card" with "Ann". Fill "Card number" with "4111111111111111". Select June from Month')
    assert member.get('the value of "Card number"') == "4111111111111111"
    assert "is paid: $24.00" in member.find('the "Pay" button').click()


def test_cards_api(member):
    member.act(
        {"type": "http_request", "url": "/api/cards", "body": DATA["card"]},
        {"type": "expect", "status": 201, "field": "last4", "hasValue": "1111"},
    )
