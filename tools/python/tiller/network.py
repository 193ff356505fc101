"""Requests, responses and routes."""

import json as json_module
import mimetypes
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partialmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import parse_qsl, urlencode, urlsplit

from .connection import TillerError, TillerTimeoutError
from .events import USUAL_TIMEOUT, Listener, call_with
from .link import ClosedError, Json, Link, milliseconds, without_none
from .patterns import UrlPattern, fits_url

if TYPE_CHECKING:
    from .page import Page

__tracebackhide__ = True

PAUSE = 20
Headers = Mapping[str, str | None]
#: They describe the body as it travelled, which is not how it is kept.
ENCODING_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}


def to_bytes(data: object) -> bytes:
    return data if isinstance(data, bytes) else (data if isinstance(data, str) else json_module.dumps(data)).encode()


def encoded(data: object) -> str | None:
    return None if data is None else b64encode(to_bytes(data)).decode()


def as_query(fields: Mapping[str, object]) -> str:
    return urlencode({name: str(each).lower() if isinstance(each, bool) else each for name, each in fields.items()})


def in_lower_case(headers: Headers) -> dict[str, str]:
    return {name.lower(): str(value) for name, value in headers.items() if value is not None}


def joined(lines: list[list[str]]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, value in lines:
        values.setdefault(name.lower(), []).append(value)
    return {name: ("\n" if name == "set-cookie" else ", ").join(each) for name, each in values.items()}


class Message:
    def __init__(self, url: str, headers: list[list[str]]) -> None:
        self.url = url
        self._headers = headers

    @property
    def headers(self) -> dict[str, str]:
        return joined(self._headers)

    def all_headers(self) -> dict[str, str]:
        return joined(self._all_lines())

    def headers_array(self) -> list[dict[str, str]]:
        return [{"name": name, "value": value} for name, value in self._all_lines()]

    def header_value(self, name: str) -> str | None:
        return self.all_headers().get(name.lower())

    def header_values(self, name: str) -> list[str]:
        return [value for own, value in self._all_lines() if own.lower() == name.lower()]

    def _all_lines(self) -> list[list[str]]:
        return self._headers


class Request(Message):
    def __init__(self, page: "Page | None", news: Json) -> None:
        super().__init__(news["url"], news["headers"])
        self.method: str = news["method"]
        self.resource_type: str = news["type"].lower()
        self.failure: str | None = None
        self.redirected_from: Request | None = None
        self.redirected_to: Request | None = None
        self._page = page
        self._news = news
        self._response: Response | None = None
        self._has_ended = False
        self._has_new_body = False
        self._sent_headers: list[list[str]] = []

    def _all_lines(self) -> list[list[str]]:
        """With those that the browser adds, such as cookies, and so it waits for the response."""
        if self._page and "route" not in self._news:
            self.response()
        return self._sent_headers or self._headers

    def __repr__(self) -> str:
        return f"<Request url={self.url!r} method={self.method!r}>"

    @property
    def post_data_buffer(self) -> bytes | None:
        if self._news["body"] is None:
            raise TillerError("limit: the request's body is a file, is too long to keep, or is withheld by Firefox")
        return b64decode(self._news["body"]) or (b"" if self._has_new_body else None)

    @property
    def post_data(self) -> str | None:
        return None if (body := self.post_data_buffer) is None else body.decode()

    @property
    def post_data_json(self) -> Any:
        if not self.post_data:
            return None
        is_form = "x-www-form-urlencoded" in self.headers.get("content-type", "")
        return dict(parse_qsl(self.post_data, keep_blank_values=True)) if is_form else json_module.loads(self.post_data)

    def _change(self, changes: Json) -> None:
        self._news |= changes
        self._has_new_body |= "body" in changes
        self.url, self.method, self._headers = (self._news[key] for key in ("url", "method", "headers"))

    def is_navigation_request(self) -> bool:
        return self.resource_type == "document"

    def response(self) -> "Response | None":
        if self._page is None or "route" in self._news:
            raise TillerError("unsupported: a route's request has no response; use route.fetch() or expect_response()")
        if not self._page._link.wait_until(lambda: self._response or self._has_ended, USUAL_TIMEOUT):
            raise TillerTimeoutError("timeout: the request has had no response")
        return self._response


class Answer(Message):
    def __init__(self, url: str, news: Json) -> None:
        super().__init__(url, news["headers"])
        self.status: int = news["status"]
        self.status_text: str = news["statusText"]
        self.ok = 200 <= self.status < 300
        self._news = news

    def __repr__(self) -> str:
        return f"<{type(self).__name__} url={self.url!r} status={self.status}>"

    def body(self) -> bytes:
        if self._news["body"] is None:
            raise TillerError("stale: the response has been disposed")
        return b64decode(self._news["body"])

    def text(self) -> str:
        return self.body().decode()

    def json(self) -> Any:
        return json_module.loads(self.body())


class APIResponse(Answer):
    def __init__(self, method: str, news: Json) -> None:
        super().__init__(news["url"], news)
        self._method = method

    def dispose(self) -> None:
        self._news["body"] = None


class Response(Answer):
    def __init__(self, link: Link, request: Request, news: Json) -> None:
        super().__init__(request.url, news)
        self.request = request
        self._link = link

    @property
    def from_service_worker(self) -> bool:
        return bool(self._transport()["isFromServiceWorker"])

    def http_version(self) -> str:
        protocol = self._transport()["protocol"]
        return str({"h2": "HTTP/2.0", "h3": "HTTP/3.0"}.get(protocol, protocol.upper()))

    def server_addr(self) -> Json | None:
        return {name: self._transport()[name] for name in ("ipAddress", "port")} if self._transport()["port"] else None

    def security_details(self) -> Json | None:
        certificate: Json | None = self._transport()["certificate"]
        return certificate

    def _transport(self) -> Json:
        if "transport" not in self._news:
            raise TillerError("unsupported: the browser does not tell how this response came")
        return dict(self._news["transport"])

    def finished(self) -> None:
        """A response that the page does not read never ends, though the browser has all of it."""
        page = self.request._page
        for _ in range(USUAL_TIMEOUT // PAUSE):
            if self._link.wait_until(lambda: self.request._has_ended, PAUSE):
                return
            if page and page._has_closed:
                raise TillerError("stale: the page has been closed")
            with suppress(TillerTimeoutError):
                return self._read_body()
        raise TillerTimeoutError("timeout: the response has not ended")

    def body(self) -> bytes:
        self.finished()
        if self.request.redirected_to or self.request.failure:
            raise TillerError("not_found: a response that was redirected or broke off has no body")
        self._read_body()
        return super().body()

    def _read_body(self) -> None:
        if "body" not in self._news:
            self._news["body"] = "" if self.status == 204 else self._link.call("body", id=self._news["id"])["value"]


class APIRequestContext:
    """Requests with the context's cookies."""

    def __init__(
        self,
        link: Link,
        on_dispose: Callable[[], None] = lambda: None,
        patience: Callable[[float | None], int] = lambda timeout: milliseconds(timeout) or USUAL_TIMEOUT,
    ) -> None:
        self._link = link
        self._patience = patience
        self.dispose = on_dispose

    def fetch(
        self,
        url_or_request: str | Request,
        *,
        method: str | None = None,
        params: Mapping[str, object] | None = None,
        headers: Headers | None = None,
        data: object = None,
        form: Mapping[str, object] | None = None,
        fail_on_status_code: bool = False,
        max_redirects: Literal[0] | None = None,
        timeout: float | None = None,
    ) -> APIResponse:
        if max_redirects:
            raise TillerError("unsupported: max_redirects can only be 0")
        model = None if isinstance(url_or_request, str) else url_or_request
        url = model.url if model else self._link.resolve(str(url_or_request))
        if params:
            parts = urlsplit(url)
            url = parts._replace(query="&".join(filter(None, (parts.query, as_query(params))))).geturl()
        sent = in_lower_case(model.headers if model and headers is None else headers or {})
        sent.pop("content-length", None)
        paused = model if model and "route" in model._news else None
        if paused and "cookie" in paused.headers:
            sent.setdefault("cookie", paused.headers["cookie"])
        if form is not None:
            sent.setdefault("content-type", "application/x-www-form-urlencoded")
            data = as_query(form)
        elif data is not None:
            sent.setdefault(
                "content-type", "application/" + ("octet-stream" if isinstance(data, str | bytes) else "json")
            )
        elif model:
            data = model.post_data_buffer
        method = (method or (model.method if model else "GET")).upper()
        reply = self._link.call(
            "fetch",
            url=url,
            method=method,
            headers=sent,
            body=encoded(data),
            follows=max_redirects is None,
            pausedId=paused and paused._news["id"],
            timeout=self._patience(timeout),
        )
        response = APIResponse(method, reply["value"])
        if fail_on_status_code and response.status >= 400:
            raise TillerError(f"mismatch: {url} answered with the status {response.status}")
        return response

    get = partialmethod(fetch, method="GET")
    head = partialmethod(fetch, method="HEAD")
    post = partialmethod(fetch, method="POST")
    put = partialmethod(fetch, method="PUT")
    patch = partialmethod(fetch, method="PATCH")
    delete = partialmethod(fetch, method="DELETE")


@dataclass(eq=False)
class RouteHandler:
    url: UrlPattern
    handler: Listener
    times: int | None


class Route:
    """A request that waits for one answer."""

    def __init__(self, link: Link, request: Request, handlers: list[RouteHandler]) -> None:
        self.request = request
        self._link = link
        self._handlers = handlers
        self._changes: Json = {}
        self._asked = (request._news["id"], request.url)
        self._is_answered = False

    def abort(self) -> None:
        self._answer("abort")

    def continue_(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Headers | None = None,
        post_data: object = None,
    ) -> None:
        self._change(url, method, headers, post_data)
        if self._changes and self.request._page:
            self.request._page.context._note_changes(self._asked, self._changes)
        self._answer("resume", **self._changes)

    def fallback(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Headers | None = None,
        post_data: object = None,
    ) -> None:
        """Leaves it to the route that was added before this one, or else to the network."""
        self._change(url, method, headers, post_data)
        while self._handlers:
            each = self._handlers.pop()
            if each.times == 0 or not fits_url(each.url, self.request.url, self._link.base_url):
                continue
            each.times = each.times and each.times - 1
            try:
                call_with(each.handler, self, self.request)
            except BaseException:
                with suppress(ClosedError):
                    if not self._is_answered:
                        self.abort()
                raise
            return
        self.continue_()

    def fetch(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Headers | None = None,
        post_data: object = None,
        max_redirects: Literal[0] | None = None,
        timeout: float | None = None,
    ) -> APIResponse:
        request = self.request
        url = url or request.url
        if url != self._asked[1]:
            # The cookies that the browser chose are for the request's own address.
            lines = [line for line in request._headers if line[0].lower() != "cookie"]
            request = Request(None, request._news | {"url": url, "headers": lines})
            del request._news["route"]
        return APIRequestContext(self._link).fetch(
            request, method=method, headers=headers, data=post_data, max_redirects=max_redirects, timeout=timeout
        )

    def fulfill(
        self,
        *,
        status: int | None = None,
        headers: Headers | None = None,
        body: str | bytes | None = None,
        json: object = None,
        path: str | Path | None = None,
        content_type: str | None = None,
        response: Answer | None = None,
    ) -> None:
        if sum(each is not None for each in (body, json, path)) > 1:
            raise TillerError("invalid: give only one of body, json and path")
        sent = in_lower_case(response.headers if response and headers is None else headers or {})
        sent = {name: value for name, value in sent.items() if name not in ENCODING_HEADERS}
        if json is not None:
            body, content_type = json_module.dumps(json), content_type or "application/json"
        elif path is not None:
            body, content_type = Path(path).read_bytes(), content_type or mimetypes.guess_type(path)[0]
        elif body is None and response:
            body = response.body()
        sent |= {"content-type": content_type} if content_type else {}
        lines = [[name, line] for name, value in sent.items() for line in value.split("\n")]
        self._answer(
            "fulfill", status=status or (response.status if response else 200), headers=lines, body=encoded(body)
        )

    def _change(self, url: str | None, method: str | None, headers: Headers | None, post_data: object) -> None:
        lines = None if headers is None else [list(each) for each in in_lower_case(headers).items()]
        self._changes |= without_none({"url": url, "method": method, "headers": lines, "body": encoded(post_data)})
        self.request._change(self._changes)

    def _answer(self, how: str, **fields: object) -> None:
        self._link.call("answer", route=self.request._news["route"], how=how, **fields)
        self._is_answered = True
