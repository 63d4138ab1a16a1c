"""A pytest plugin: tests share warm fork servers, since each takes seconds to start.

A module or a test that is about the server itself, or confinement, gets its own by a mark.
"""

import pytest

from loopgrader.content import CONTENT
from loopgrader.grading import grader
from looplab.running import launchers
from looplab.workspace import afresh

_MARK = "own_servers"


class _Servers:
    def __init__(self, temporary):
        self.is_shared = True
        self._private = [str(temporary), str(CONTENT)]  # every test's course lies in the first
        self._warm = {}

    def open(self, edition, limits, cage=None, **options):
        if not (self.is_shared and launchers.CAN_FORK):
            return launchers.open_launcher(edition, limits, cage, **options)
        key = repr((edition, limits, bool(cage), options))
        if key not in self._warm:
            cage = cage and cage._replace(private=self._private)
            self._warm[key] = launchers.open_launcher(edition, limits, cage, **options)
            self._warm[key].close = lambda: None
        return self._warm[key]

    def close(self):
        for launcher in self._warm.values():
            type(launcher).close(launcher)


@pytest.fixture(scope="session", autouse=True)
def _servers(tmp_path_factory):
    servers = _Servers(tmp_path_factory.getbasetemp())
    with pytest.MonkeyPatch.context() as patch:
        for module in (grader, afresh):
            patch.setattr(module, "open_launcher", servers.open)
        yield servers
    servers.close()


def _shared_or_not(request, _servers):
    before, _servers.is_shared = _servers.is_shared, not request.node.get_closest_marker(_MARK)
    yield
    _servers.is_shared = before


_for_a_module = pytest.fixture(_shared_or_not, scope="module", autouse=True, name="_for_a_module")
_for_a_test = pytest.fixture(_shared_or_not, autouse=True, name="_for_a_test")
