"""Changes to the course's folders, prepared on the side and made all together or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


class Changes:
    def __init__(self, scratch: Path, last: str = "") -> None:
        """In each folder the file named `last` is moved last, so that it can vouch for the rest."""
        self._scratch, self._last = scratch, last
        self._staged: dict[Path, Path] = {}
        self._deleted: list[Path] = []
        self._backups = 0

    def folder(self, target: Path) -> Path:
        """Where to write the files that are to appear in `target`."""
        if target not in self._staged:
            self._staged[target] = self._scratch / f"folder-{len(self._staged)}"
            self._staged[target].mkdir()
        return self._staged[target]

    def write(self, target: Path, data: bytes) -> None:
        """Nothing is staged for a file that holds this already."""
        if not target.is_file() or target.read_bytes() != data:
            (self.folder(target.parent) / target.name).write_bytes(data)

    def delete(self, target: Path) -> None:
        self._deleted.append(target)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Make the changes, and take them back if that or the `with` block fails."""
        with ExitStack() as undo:
            for target in self._deleted:
                self._back_up(target, undo)
                target.unlink()
            for target, staged in self._staged.items():
                if target.exists():
                    for file in sorted(staged.iterdir(), key=lambda file: file.name == self._last):
                        self._back_up(target / file.name, undo)
                        shutil.move(file, target / file.name)
                else:
                    for parent in reversed([p for p in target.parents if not p.exists()]):
                        parent.mkdir()
                        undo.callback(parent.rmdir)
                    undo.callback(shutil.rmtree, target, ignore_errors=True)
                    shutil.move(staged, target)
            yield
            undo.pop_all()

    def _back_up(self, target: Path, undo: ExitStack) -> None:
        if target.exists():
            self._backups += 1
            copy = self._scratch / f"backup-{self._backups}"
            shutil.copy2(target, copy)
            undo.callback(shutil.move, copy, target)
        else:
            undo.callback(target.unlink, missing_ok=True)


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """Make it on the course's own disk, so that moving out of it is a rename."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir()
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)
