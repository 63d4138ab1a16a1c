"""Sentences that tell the student what has happened, each in a tone."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from looplab.i18n import N_, _, ngettext
from looplab.views.markup import join, prose, tag
from looplab.workspace.carrying import Restored
from looplab.workspace.laying import Laid

Notice = tuple[str, str]
"""A tone and a sentence."""

_RELOAD = N_("In any notebook that is open, choose File → Reload Notebook from Disk.")


def notice_html(notice: Notice, *more: Markup) -> Markup:
    return tag("div", f"news {notice[0]}", prose(notice[1]), " ", *more)


def notices_html(notices: Iterable[Notice]) -> Markup:
    return join(map(notice_html, notices))


def notices_text(notices: Iterable[Notice]) -> str:
    return "\n".join(sentence for _tone, sentence in notices)


def laid_notices(laid: Laid, may_be_open: bool = True) -> Iterator[Notice]:
    """Nothing for a new workspace, or for one that was up to date."""
    lists = [
        ("good", _("Added: {files}."), [] if laid.is_first else laid.added),
        ("good", _("Updated, with your answers and your own cells kept: {files}."), laid.updated),
        (
            "wait",
            _("You had edited a cell that the course changed too. Both are in: {files}."),
            laid.clashed,
        ),
        ("wait", _("Replaced, with your version in the backup: {files}."), laid.replaced),
        ("bad", _("Unreadable, and so left as they were: {files}."), laid.unreadable),
    ]
    for tone, wording, names in lists:
        if names:
            yield tone, wording.format(files=", ".join(names))
    if laid.backup:
        count = len(laid.updated) + len(laid.replaced)
        wording = ngettext(
            "The earlier file is in `{folder}`.", "The earlier files are in `{folder}`.", count
        )
        where = wording.format(folder=laid.backup)
        yield "calm", f"{where} {_(_RELOAD)}" if may_be_open else where


def restored_notices(restored: Restored, may_be_open: bool = True) -> Iterator[Notice]:
    if not restored.files:
        yield "good", _("All the work in that zip is here already.")
        return
    yield "good", _("Restored: {files}.").format(files=", ".join(restored.files))
    if restored.backup:
        wording = _("The work that was here under those names is in `{folder}`.")
        yield "wait", wording.format(folder=restored.backup)
    yield from laid_notices(restored.laid, may_be_open=False)
    if may_be_open:
        yield "calm", _(_RELOAD)
