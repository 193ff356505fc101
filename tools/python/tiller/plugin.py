"""The `tiller` fixture. Each test that uses it gets a fresh browser context, and is recorded in tiller's history."""

import os
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from . import passwords
from .browser import Browser
from .connection import Connection
from .failures import Comparison, describe
from .spare import SpareDriver


@dataclass
class Outcome:
    connection: Connection
    spare: SpareDriver
    browser: Browser | None
    status: str = "passed"
    seconds: float = 0


OUTCOME = pytest.StashKey[Outcome]()
BASE_URL = pytest.StashKey[str]()
COMPARISONS = pytest.StashKey[list[Comparison]]()


SETTINGS = {
    "base-url": "what an address such as /login is relative to",
    "serve": "a shell command that starts the application",
    "capabilities": "JSON, such as a locale or a timezoneId, or a .json file",
    "traces": "on, off or on-failure",
    "video": "on, off or on-failure",
}
SWITCHES = {"update-baselines": "replace the baselines that differ", "headed": "show the browser's window"}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tiller")
    for name, summary in SETTINGS.items():
        group.addoption(f"--tiller-{name}", help=summary)
    for name, summary in SWITCHES.items():
        group.addoption(f"--tiller-{name}", help=summary, action="store_true")


def flags_of(config: pytest.Config) -> list[str]:
    given = {name: config.getoption(f"--tiller-{name}") for name in SETTINGS | SWITCHES}
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items() if value]


def record(item: pytest.Item, outcome: Outcome, error: str = "") -> str:
    """Gives the path of a failure's evidence."""
    file, _, name = item.nodeid.partition("::")
    indices = getattr(getattr(item, "callspec", None), "indices", {})
    return outcome.connection.call(
        "record_test",
        file=file,
        name=name,
        status=outcome.status,
        ms=round(1000 * outcome.seconds),
        error=error,
        number="-".join(map(str, indices.values())),
        passwords=passwords.typed() if indices or error else [],
        last=item is item.session.items[-1],
        run=os.environ.get("TILLER_RUN"),  # Set when run_tests started this process.
        driver_id=outcome.browser.driver_id if outcome.browser and not outcome.browser.has_quit else None,
    )


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """Under pytest-xdist, the application is started once for all workers."""
    config = node.config
    is_wanted = config.getoption("--tiller-serve") or "TILLER_SERVE" in os.environ
    if BASE_URL not in config.stash and (is_wanted or (config.rootpath / "tiller.properties").exists()):
        connection = Connection(flags=flags_of(config))
        config.add_cleanup(connection.close)
        config.stash[BASE_URL] = connection.call("serve_application")
    node.workerinput["tiller_base_url"] = config.stash.get(BASE_URL, "")


@pytest.fixture(scope="session")
def tiller_connection(request: pytest.FixtureRequest) -> Iterator[Connection]:
    connection = Connection(flags=flags_of(request.config))
    # Closed after pytest has reported the last test's teardown, which may itself fail.
    request.config.add_cleanup(connection.close)
    request.config.add_cleanup(lambda: finish_run(connection, request.session))
    yield connection


def finish_run(connection: Connection, session: pytest.Session) -> None:
    connection.call("record_test", interrupted=session.exitstatus == pytest.ExitCode.INTERRUPTED)


@pytest.fixture(scope="session")
def tiller_base_url(request: pytest.FixtureRequest, tiller_connection: Connection) -> str:
    """Starts the application, if the `serve` setting names one. Empty when there is no base URL."""
    running_at = getattr(request.config, "workerinput", {}).get("tiller_base_url")
    return tiller_connection.call("serve_application", running_at=running_at or None)


@pytest.fixture(scope="session")
def _tiller_spare(tiller_connection: Connection) -> SpareDriver:
    return SpareDriver(tiller_connection)


@pytest.fixture
def tiller_capabilities() -> dict[str, object]:
    """Override this to pass capabilities, such as {"baseUrl": "localhost:3000"}."""
    return {}


@pytest.fixture
def tiller(
    request: pytest.FixtureRequest,
    tiller_connection: Connection,
    tiller_base_url: str,
    tiller_capabilities: dict[str, object],
    _tiller_spare: SpareDriver,
) -> Browser:
    capabilities = {"baseUrl": tiller_base_url or None} | tiller_capabilities
    browser = Browser(tiller_connection, _tiller_spare.take(capabilities), **capabilities)
    request.node.stash[OUTCOME] = Outcome(tiller_connection, _tiller_spare, browser)
    if request.node is not request.session.items[-1]:
        _tiller_spare.start(capabilities)
    return browser


@pytest.hookimpl(wrapper=True)
def pytest_assertrepr_compare(
    config: pytest.Config, op: str, left: object, right: object
) -> Generator[None, list[list[str]], list[list[str]]]:
    explanations = yield
    comparisons = config.stash.setdefault(COMPARISONS, [])
    comparisons.extend(Comparison(lines[0], left, op, right) for lines in explanations if lines)
    return explanations


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    comparisons, item.config.stash[COMPARISONS] = item.config.stash.get(COMPARISONS, []), []
    outcome = item.stash.get(OUTCOME, None)
    if outcome is None:
        return report
    outcome.seconds += report.duration
    # The first failure is recorded at once, while the page still shows it.
    if outcome.status == "passed" and not report.passed:
        outcome.status = "skipped" if report.skipped else "failed" if report.when == "call" else "error"
        # The browser may be what failed.
        outcome.spare.take(None)
        error = describe(call.excinfo, comparisons) if call.excinfo else report.longreprtext
        path = record(item, outcome, f"in {report.when}: {error}")
        if Path(path).is_file():
            report.sections.append(("tiller's evidence", f"{path}\n{Path(path).with_suffix('.jpg')}"))
    if "TILLER_RUN" in os.environ:
        # run_tests then passes over its JUnit entry, whose name and error are not masked.
        report.user_properties.append(("recorded_by_tiller", True))
    if report.when == "teardown" and outcome.status == "passed":
        record(item, outcome)
    if report.when == "teardown" and outcome.browser and not outcome.browser.has_quit:
        outcome.browser._begin_closing()
        outcome.connection.call("end_test", driver_id=outcome.browser.driver_id)
        outcome.browser.quit(save_cache=outcome.status == "passed")
    return report
