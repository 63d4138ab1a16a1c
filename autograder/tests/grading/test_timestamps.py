"""`timestamp.txt` as people and platforms write it."""

from datetime import datetime

import pytest

from loopgrader.submissions.timestamps import submitted_at


def read(folder, text):
    (folder / "timestamp.txt").write_text(text, encoding="utf-8")
    return submitted_at(folder)


@pytest.mark.parametrize(
    "text",
    [
        "2030-03-02 13:00:00.000000 UTC",
        "\ufeff2030-03-02T13:00:00Z\r\n",
        "2030-03-02 13:00",
        "2030-03-02 14:00:00 +0100",
        "2030-03-02 14:00:00 UTC+1",
        "2030-03-02 14:00:00 Europe/Madrid",
        "2030-03-02 15:00:00 CEST",
        "2030-03-02 1:00 PM",
        "Sat Mar  2 13:00:00 UTC 2030",
        "2 March 2030, 13:00",
    ],
)
def test_a_clear_time_is_read_in_any_spelling(tmp_path, text):
    assert read(tmp_path, text) == datetime(2030, 3, 2, 13)


@pytest.mark.parametrize(
    "text",
    [
        "02/03/2030 13:00",
        "March 2",
        "13:00",
        "2030-03-02 13:00 XYZ",
        "2030-03-02 13:00 A/B",
        "soon",
    ],
)
def test_an_unclear_time_is_never_guessed(tmp_path, text):
    with pytest.raises(ValueError):
        read(tmp_path, text)
