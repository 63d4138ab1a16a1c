import IPython.display
import pytest

from looplab.views import present


@pytest.fixture
def outputs(monkeypatch):
    """The bundles that views display, as in a live notebook."""

    class Shell:
        kernel = object()

    shown = []
    for variable in ("LOOPLAB_STATIC", "LOOPLAB_GRADING", "NBGRADER_EXECUTION"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(present, "ipython_shell", Shell)
    monkeypatch.setattr(IPython.display, "display", lambda bundle, raw: shown.append(bundle))
    return shown


@pytest.fixture
def controls(outputs):
    """Finds the widgets of one class in the latest live view."""
    import ipywidgets

    def within(widget):
        yield widget
        for child in getattr(widget, "children", ()):
            yield from within(child)

    def find(kind):
        model_id = outputs[-2][present.WIDGET_MIME]["model_id"]
        root = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
        return [widget for widget in within(root) if type(widget).__name__ == kind]

    return find
