"""Choosing the lessons' model on the start page, since JupyterLab hides `.env`."""

from pathlib import Path
from typing import Any

from looplab.errors import UserError
from looplab.i18n import _
from looplab.views.markup import view
from looplab.views.notices import Notice, notices_html
from looplab.workspace.model_choice import save_choice, saved_choice, try_connection

OLLAMA = "http://localhost:11434/v1"


def model_panel(root: Path) -> Any:
    import ipywidgets as widgets

    saved, typed_key = saved_choice(root), ""
    look = {"style": {"description_width": "7em"}, "layout": {"width": "min(100%, 34em)"}}
    providers = {
        "offline": _("The offline simulator"),
        "openai": _("OpenAI, where calls cost money"),
        "compatible": _("Another server, such as Ollama"),
    }
    chosen = saved.get("LOOPLAB_PROVIDER", "").lower()
    provider = widgets.Dropdown(
        options=[(label, name) for name, label in providers.items()],
        value=chosen if chosen in providers else "offline",
        description=_("Provider"),
        **look,
    )
    address = widgets.Text(saved.get("LOOPLAB_BASE_URL", OLLAMA), description=_("Address"), **look)
    model = widgets.Text(saved.get("LOOPLAB_MODEL", ""), description=_("Model"), **look)
    model.placeholder = _("Empty for the one that each cell names")
    key = widgets.Password(description=_("API key"), continuous_update=False, **look)
    save = widgets.Button(description=_("Save and test"), button_style="primary")
    outcome = widgets.HTML()

    def say(*notices: Notice) -> None:
        outcome.value = view("start", notices_html(notices))

    def forget_key() -> None:
        nonlocal typed_key
        typed_key, key.placeholder = "", _("Empty to keep the saved one, if there is one")

    def take_key(change: Any) -> None:
        """JupyterLab can save a widget's value in the notebook, so the key never rests in one."""
        nonlocal typed_key
        if change["new"]:
            typed_key, key.value = change["new"].strip(), ""
            key.placeholder = _("Received, and not saved yet")

    def show_fields(change: Any = None) -> None:
        forget_key()
        address.layout.display = None if provider.value == "compatible" else "none"
        for field in (model, key):
            field.layout.display = "none" if provider.value == "offline" else None

    def save_and_test(button: Any) -> None:
        say(("calm", _("Testing…")))
        try:
            save_choice(root, provider.value, address.value.strip(), model.value.strip(), typed_key)
        except OSError as error:
            message = _("{file} could not be written: {reason}")
            say(("bad", "✗ " + message.format(file=".env", reason=error.strerror)))
            return
        forget_key()
        try:
            result = ("good", f"✓ {try_connection()}")
        except UserError as error:
            result = ("bad", f"✗ {error}")
        say(result, ("calm", _("Saved in `.env`. Run a lesson from its first cell to use it.")))

    show_fields()
    provider.observe(show_fields, "value")
    key.observe(take_key, "value")
    save.on_click(save_and_test)
    form = widgets.VBox([provider, address, model, key, widgets.HBox([save]), outcome])
    return widgets.Accordion([form], titles=[_("Choose the model")])
