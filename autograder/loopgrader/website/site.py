"""`loopgrader site`: put the course, Python and JupyterLite together in one folder."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from loopgrader.building.handout import write_handout
from loopgrader.building.release import ReleaseOutcome
from loopgrader.content import files_under
from loopgrader.coursedir import Course
from loopgrader.website.lite import build_lite, configure, largest_script
from loopgrader.website.runtime import LEFT_OUT, SCRIPTS, compressed, pack, runtime_folder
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
        python = _add_python(site, runtime)
        packed, lab = pack(originals), largest_script(site)
        for_the_page = {
            "release": digest_of([packed]),
            "course": _add(site, "course", packed),
            "lab": _add(site, "lab", lab.read_bytes()),
        }
        configure(site, course.edition, python, for_the_page)
        shutil.copy(scratch / "handout.zip", site)
        (site / ".nojekyll").touch()
        _move_in(site, out)
    return outcome, (runtime / LEFT_OUT).read_text(encoding="utf-8").split()


def _add_python(site: Path, runtime: Path) -> str:
    """Two builds of the memory differ, and no browser may mix their parts from its cache."""
    files = {path.name: path.read_bytes() for path in files_under(runtime) + files_under(SCRIPTS)}
    folder = f"{_OWN}/{digest_of(files.values())[:16]}"
    for name, data in files.items():
        write_whole(site / folder / name, data)
    return folder


def _add(site: Path, stem: str, data: bytes) -> str:
    name = f"{_OWN}/{stem}-{digest_of([data])[:16]}.bin"
    write_whole(site / name, compressed(data))
    return name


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
