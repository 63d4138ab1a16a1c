"""`loopgrader site`: put the course, Python and JupyterLite together in one folder."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from loopgrader.building.handout import write_handout
from loopgrader.building.release import ReleaseOutcome
from loopgrader.coursedir import Course
from loopgrader.website.lite import build_lite, configure
from loopgrader.website.runtime import LEFT_OUT, compressed, pack, runtime_folder
from loopgrader.website.tools import require_tools
from looplab.disk import digest_of, write_whole
from looplab.errors import UserError
from looplab.workspace.folder import ORIGINALS

_OWN = "looplab"
"""The folder of all that is not JupyterLite's. By it, a site is known as one of ours."""
_KEPT = ("CNAME",)


def write_site(
    course: Course, out: Path, assignments: list[str]
) -> tuple[ReleaseOutcome, list[str]]:
    """With the libraries that were left out. An earlier site stays until this one is whole."""
    require_tools()
    _refuse_other_files(out)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        outcome = write_handout(course, scratch / "handout.zip", assignments)
        with zipfile.ZipFile(scratch / "handout.zip") as archive:
            handout = {name: archive.read(name) for name in sorted(archive.namelist())}
        originals = {
            name.removeprefix(f"{ORIGINALS}/"): data
            for name, data in handout.items()
            if name.startswith(f"{ORIGINALS}/")
        }
        kit = {n: d for n, d in handout.items() if n.startswith("kit/") and ORIGINALS not in n}
        runtime = runtime_folder(course.edition, kit)
        site = build_lite(scratch, originals)
        packed = pack(originals)
        release = digest_of([packed])[:16]
        # Each has its digest in its name, so that no browser mixes two releases from its cache.
        python, files = f"{_OWN}/{runtime.name}", f"{_OWN}/course-{release}.bin"
        shutil.copytree(runtime, site / python)
        write_whole(site / files, compressed(packed))
        configure(site, course.edition, python, {"release": release, "course": files})
        shutil.copy(scratch / "handout.zip", site)
        (site / ".nojekyll").touch()
        _move_in(site, out)
    return outcome, (runtime / LEFT_OUT).read_text(encoding="utf-8").split()


def _refuse_other_files(out: Path) -> None:
    is_a_site = (out / _OWN).is_dir() and (out / "jupyter-lite.json").is_file()
    others = [path.name for path in out.glob("[!.]*") if path.name not in _KEPT]
    if others and not is_a_site:
        raise UserError(
            f"{out} holds other files, such as {min(others)}, which would be published with the "
            "site. Name a new or empty folder."
        )


def _move_in(site: Path, out: Path) -> None:
    """What else is there, such as `.git`, stays."""
    out.mkdir(parents=True, exist_ok=True)
    for path in site.iterdir():
        if (out / path.name).is_dir():
            shutil.rmtree(out / path.name)
        shutil.move(path, out / path.name)
