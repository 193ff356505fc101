"""The demo shop: static pages and a small JSON API, on loopback.

Usage: server.py [PORT]. It prints its address, and serves until it is stopped. Without a port it takes a free one.
"""

import json
import re
import secrets
import sys
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

Json = dict[str, Any]

HERE = Path(__file__).parent
PAGES = ("/", "/login", "/basket", "/checkout")
FILES = {"/shop.js": "text/javascript", "/shop.css": "text/css"}
ACCOUNT = {"email": "ann@example.com", "password": "tea-time-42"}
PRODUCTS: list[Json] = [
    {"id": 1, "name": "Green tea", "price": 4.0},
    {"id": 2, "name": "Green tea latte", "price": 5.5},
    {"id": 3, "name": "Black tea", "price": 3.5},
    {"id": 4, "name": "Espresso", "price": 2.75},
    {"id": 5, "name": "Teapot", "price": 24.0},
]


@dataclass
class Visitor:
    email: str | None = None
    basket: dict[int, int] = field(default_factory=dict)
    cards: list[Json] = field(default_factory=list)

    def basket_lines(self) -> Json:
        lines = [
            {**product, "quantity": self.basket[product["id"]]} for product in PRODUCTS if product["id"] in self.basket
        ]
        return {"items": lines, "total": sum(line["price"] * line["quantity"] for line in lines)}


def add_card(visitor: Visitor, card: Json) -> tuple[int, Json]:
    number = str(card.get("number", "")).replace(" ", "")
    if not re.fullmatch(r"\d{16}", number):
        return 422, {"error": "A card number has 16 digits"}
    visitor.cards.append({"id": len(visitor.cards) + 1, "name": card.get("name"), "last4": number[-4:]})
    return 201, visitor.cards[-1]


def answer_member(visitor: Visitor, route: str, body: Json) -> tuple[int, Json]:
    if route == "GET /api/cards":
        return 200, {"cards": visitor.cards}
    if route == "POST /api/cards":
        return add_card(visitor, body)
    if route == "POST /api/orders" and visitor.basket and visitor.cards:
        total = visitor.basket_lines()["total"]
        visitor.basket.clear()
        return 201, {"number": "00417", "total": total}
    return (
        (409, {"error": "An order needs a basket and a card"})
        if route == "POST /api/orders"
        else (404, {"error": "No such route"})
    )


def answer(visitor: Visitor, route: str, query: str, body: Json) -> tuple[int, Json]:
    if route == "GET /api/products":
        return 200, {"products": [product for product in PRODUCTS if query.lower() in product["name"].lower()]}
    if route == "POST /api/login":
        if body != ACCOUNT:
            return 401, {"error": "Wrong email or password"}
        visitor.email = body["email"]
    if route in ("POST /api/login", "GET /api/me"):
        return 200, {"email": visitor.email}
    if route == "POST /api/basket":
        visitor.basket[body["id"]] = visitor.basket.get(body["id"], 0) + 1
    if route == "DELETE /api/basket":
        visitor.basket.pop(body["id"], None)
    if route.endswith(" /api/basket"):
        return 200, visitor.basket_lines()
    return answer_member(visitor, route, body) if visitor.email else (401, {"error": "Log in first"})


VISITORS: dict[str, Visitor] = {}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self) -> None:
        url = urlsplit(self.path)
        cookie = SimpleCookie(self.headers.get("cookie", "")).get("visitor")
        key = cookie.value if cookie and cookie.value in VISITORS else secrets.token_hex(8)
        visitor = VISITORS.setdefault(key, Visitor())
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        if url.path.startswith("/api/"):
            query = parse_qs(url.query).get("q", [""])[0]
            status, reply = answer(visitor, f"{self.command} {url.path}", query, json.loads(sent or "{}"))
            kind, content = "application/json", json.dumps(reply).encode()
        elif url.path in FILES:
            status, kind, content = 200, FILES[url.path], (HERE / url.path[1:]).read_bytes()
        else:
            status, kind, content = 200 if url.path in PAGES else 404, "text/html", (HERE / "index.html").read_bytes()
        self.send_response(status)
        self.send_header("content-type", f"{kind}; charset=utf-8")
        self.send_header("content-length", str(len(content)))
        self.send_header("set-cookie", f"visitor={key}; Path=/; HttpOnly")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = serve

    def log_message(self, *_: Any) -> None:
        pass


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 0), Handler)
    print(f"The demo shop is at http://localhost:{server.server_port}", flush=True)
    server.serve_forever()
