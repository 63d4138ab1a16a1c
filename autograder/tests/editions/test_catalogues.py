import ast
import re
import tomllib

import pytest
from babel.messages import Catalog

from loopgrader.building.catalogue import english_texts, untranslated
from loopgrader.building.literals import rewrite_python
from loopgrader.building.translation import catalogue_file, read_catalogue, rewrite
from loopgrader.content import CONTENT


@pytest.fixture(scope="module")
def templates():
    return english_texts("es")


def test_every_english_text_has_a_current_translation(templates):
    missing = {
        domain: untranslated(template, read_catalogue("es", domain))
        for domain, template in templates.items()
    }
    assert {domain: texts for domain, texts in missing.items() if texts} == {}, "make catalogue"


def test_no_wording_of_the_kit_escapes_the_catalogue(templates):
    """On Python 3.11, Babel does not see a call inside an f-string."""
    marked = {
        node.args[0].value
        for file in CONTENT.parent.glob("autograder/loop*/**/*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("_", "N_", "ngettext")
        and isinstance(node.args[0], ast.Constant)
    }
    assert "Your environment is ready." in marked
    assert {text for text in marked if text not in templates["looplab"]} == set()


def test_no_translation_outlives_its_english(templates):
    files = catalogue_file("es", "any").parent.glob("*.po")
    assert {path.stem for path in files} == set(templates)
    for domain, template in templates.items():
        assert len(read_catalogue("es", domain)) == len(template), domain


def test_translations_keep_placeholders_and_links(templates):
    def fixed_parts(text):
        text = re.sub(r"```.*?```|`[^`]*`|'[^'{}]*'(?=[\])])", "", text, flags=re.S)
        return sorted(re.findall(r"\$?\{[^{}\s]+\}|%\(\w+\)\w|\$[a-z]\w+|\]\([^)]+\)", text))

    changed = [
        (domain, message.string)
        for domain in templates
        for message in read_catalogue("es", domain)
        if message.id
        and not message.pluralizable
        and fixed_parts(message.id) != fixed_parts(message.string)
    ]
    assert changed == []


def test_a_changed_english_text_counts_as_untranslated():
    catalogue, template = Catalog(locale="es"), Catalog()
    catalogue.add("The tool returned nothing.", "La tool no devolvió nada.")
    template.add("The tool returned nothing at all.")
    assert untranslated(template, catalogue) == ["The tool returned nothing at all."]
    catalogue.update(template)
    assert untranslated(template, catalogue) == ["The tool returned nothing at all."]


def shout(text, required=True):
    return (
        re.sub(r"\{[^}]*\}|\w", lambda m: m[0] if m[0][1:] else m[0].upper(), text)
        if required
        else text
    )


def test_only_the_words_of_code_are_translated():
    source = '''# a comment
def f(städte):  # noqa: ANN
    """Say "hi" to all."""
    return {"role": "user", "é": "Spain", "text": f"in {städte['a']!r:>5} now", "x": (
        "two parts "
        "joined"
    )}
'''
    assert (
        rewrite_python(source, shout)
        == '''# A COMMENT
def f(städte):  # noqa: ANN
    """SAY "HI" TO ALL."""
    return {"role": "user", "é": "SPAIN", "text": f"IN {städte['a']!r:>5} NOW", "x": (
        "TWO PARTS JOINED"
    )}
'''
    )


@pytest.mark.parametrize("text", ['ends in "quotes"', 'a \\ and """ too', "two\nlines"])
@pytest.mark.parametrize("source", ['"some words"', '"""some words"""'])
def test_a_translation_stays_text(source, text):
    assert ast.literal_eval(rewrite_python(source, lambda *_: text)) == text


def test_code_in_markdown_is_not_copied_into_the_catalogue():
    text = "one\n\n```python\nx = 1  # two\n\ny = 2\n```\n\n```sh\nmake lab\n```\nthree"
    expected = "ONE\n\n```python\nx = 1  # TWO\n\ny = 2\n```\n\n```sh\nmake lab\n```\nTHREE"
    assert rewrite(text, ".md", shout) == expected


def test_a_quiz_keeps_its_code():
    quiz = "ask = 'what now?'  # a note\ncode = '''\nprint(\"some words\")\n'''\n"
    expected = {"ask": "WHAT NOW?", "code": 'print("SOME WORDS")\n'}
    assert tomllib.loads(rewrite(quiz, ".toml", shout)) == expected


def test_no_figure_can_break_across_lines(templates):
    texts = (str(entry.string) for domain in templates for entry in read_catalogue("es", domain))
    assert [text for text in texts if re.search(r"\d \d{3}\b", text)] == []
