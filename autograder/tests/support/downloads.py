"""Sample downloads, laid out as the learning platforms lay them out."""

import io
import json
import zipfile

from typer.testing import CliRunner

from loopgrader.cli import app

FIRST = "01_one_tool.ipynb"


def zipped(files, when=(2026, 12, 14, 9, 0, 0)):
    """A name may be a `ZipInfo`, to set more than the date."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, when)
            archive.writestr(info, data, info.compress_type or zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def saved_zip(path, files, **options):
    path.write_bytes(zipped(files, **options))
    return path


def saved_folder(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def starter(course, file=FIRST):
    return (course.release("unit1") / file).read_bytes()


def attempt(course, mark, file=FIRST):
    """The starter with `mark` typed into every answer cell."""
    notebook = json.loads(starter(course, file))
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = [f"answer = {mark!r}"]
    return json.dumps(notebook).encode()


def moodle(number, rest, name="Sample One"):
    return f"{name}_{number}_assignsubmission_file/{rest}"


def snapshot(folder):
    """Everything in a folder, down to when each file was written."""
    return {
        path.relative_to(folder).as_posix(): path.is_dir()
        or (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.suffix != ".lock"
    }


def loopgrader(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def worksheet(path, *rows, group=False):
    """Moodle's. Each row: the number, the name, the address, and then a time and a status."""
    lines = [
        "Identifier,Full name,Email address,Last modified (submission),Status,Grade,"
        f"Maximum grade,Last modified (grade){',Group' * group}"
    ]
    for number, name, email, *rest in rows:
        time, status = [*rest, *["-", "Submitted for grading"][len(rest) :]][:2]
        team = f",{rest[2]}" if group else ""
        lines.append(f'Participant {number},"{name}",{email},"{time}",{status},,100.00,-{team}')
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
