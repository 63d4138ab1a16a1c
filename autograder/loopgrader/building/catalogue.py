"""Keep the catalogues in step with the English texts. `make catalogue` runs this module."""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from loopgrader.building.edition import course_layout
from loopgrader.building.translation import catalogue_file, domain_of, read_catalogue, rewrite
from loopgrader.content import CONTENT, files_under
from loopgrader.coursedir import Course
from looplab.i18n import EDITIONS

KIT_DOMAIN = "looplab"


def english_texts(edition: str) -> dict[str, Catalog]:
    """By domain, every text that this edition has to translate."""
    templates: dict[str, Catalog] = defaultdict(Catalog)
    for source in [
        *course_layout(Course(CONTENT, edition)).values(),
        *files_under(CONTENT / "templates"),
    ]:
        domain = domain_of(source)
        note = partial(_note, templates[domain], read_catalogue(edition, domain), source)
        rewrite(source.read_text(encoding="utf-8"), source.suffix, note)
    code = Path(__file__).parents[2]
    methods = [("loop*/**.py", "python"), ("loop*/**.html", "jinja2.ext:babel_extract")]
    for name, _line, text, _comments, _context in extract_from_dir(code, methods):
        templates[KIT_DOMAIN].add(text, locations=[(name, 0)])
    return {domain: template for domain, template in templates.items() if len(template)}


def _note(template: Catalog, known: Catalog, source: Path, text: str, required: bool = True) -> str:
    # No student reads the known answers: they only follow the exercise's data.
    if text and ((required and source.name != "answers.py") or text in known):
        template.add(text, locations=[(source.name, 0)])
    return text


def untranslated(template: Catalog, catalogue: Catalog) -> list[str]:
    def is_done(text: str) -> bool:
        message = catalogue.get(text)
        if message is None or message.fuzzy:
            return False
        return all(message.string or [""]) if message.pluralizable else bool(message.string)

    texts = [message.id if isinstance(message.id, str) else message.id[0] for message in template]
    return [text for text in texts if text and not is_done(text)]


def refresh(edition: str, only: list[str]) -> None:
    """Add new texts, and mark changed ones fuzzy with their old translation beside them."""
    for domain, template in english_texts(edition).items():
        if only and domain not in only:
            continue
        catalogue = read_catalogue(edition, domain)
        catalogue.update(template, update_creation_date=False)
        for message in catalogue:
            # Babel takes "15% of" for a format string; the tests compare placeholders instead.
            message.flags &= {"fuzzy"}
        path = catalogue_file(edition, domain)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(_header(edition, catalogue.plural_forms).encode())
            pofile.write_po(
                file,
                catalogue,
                width=0,
                omit_header=True,
                ignore_obsolete=True,
                include_lineno=False,
            )
        if missing := untranslated(template, catalogue):
            print(f"{path.relative_to(CONTENT.parent)}: {len(missing)} to translate")


def _header(edition: str, plural_forms: str) -> str:
    """Babel's own header has dates, which change the file on every run, and sample names."""
    fields = [
        f"Language: {edition}",
        "Content-Type: text/plain; charset=utf-8",
        f"Plural-Forms: {plural_forms}",
    ]
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields) + "\n"


if __name__ == "__main__":
    for name in EDITIONS[1:]:
        refresh(name, only=sys.argv[1:])
