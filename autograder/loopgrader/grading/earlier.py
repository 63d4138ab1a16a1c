"""Grade a student's earlier attempts too. Which one counts is decided when scores are read."""

import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from loopgrader.grading.grader import Graded, Grader
from loopgrader.submissions.record import Earlier, NotebookRecord
from loopgrader.submissions.versions import Version, Versions
from loopgrader.submissions.work import Found, find_work
from looplab.disk import digest_of

_File = tuple[str, str]
"""An exercise, and the digest of a notebook with the files that it uses."""


class EarlierRun:
    """Each different notebook runs once, and none whose results are known."""

    def __init__(self, grader: Grader, latest: Mapping[str, Found]) -> None:
        self._grader = grader
        self._latest = {(name, found.digest) for name, found in latest.items()}
        self._known: dict[_File, NotebookRecord] = {}
        self._runs: dict[_File, tuple[Found, Future[Graded]]] = {}
        self._files: list[tuple[Version, list[_File]]] = []

    @property
    def futures(self) -> list[Future[Graded]]:
        return [future for _found, future in self._runs.values()]

    def begin(
        self, versions: Versions, zone: tzinfo | None, known: Iterable[NotebookRecord]
    ) -> None:
        self._known = {(n.exercise, n.file_digest): n for n in known if n.file_digest}
        for version in versions.earlier(zone):
            with tempfile.TemporaryDirectory() as scratch:
                folder = versions.laid_out(version, Path(scratch))
                work = find_work(folder, self._grader.exercises, self._grader.recogniser)
            files = {(name, found.digest): found for name, found in work.found.items()}
            for file in files.keys() - self._latest - self._known.keys() - self._runs.keys():
                self._runs[file] = files[file], self._grader.submit(file[0], files[file])
            self._files.append((version, list(files)))

    def end(self, latest: Mapping[str, NotebookRecord]) -> tuple[Earlier, ...]:
        records = self._known | {file: latest[file[0]] for file in self._latest}
        for file, (found, future) in self._runs.items():
            records[file] = with_essays(future.result().record, found)
        return tuple(
            Earlier(
                version.key,
                version.handed_in,
                {file[0]: replace(records[file], unconfirmed={}) for file in files},
            )
            for version, files in self._files
        )


def with_essays(record: NotebookRecord, found: Found | None) -> NotebookRecord:
    cells = found.notebook.cells if found and found.notebook else ()
    essays = {
        cell.grade_id: digest_of([cell.source.encode(errors="replace")])
        for cell in cells
        if cell.marks.get("grade") and cell.marks.get("solution")
    }
    return replace(record, essays=essays)
