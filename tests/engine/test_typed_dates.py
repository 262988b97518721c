"""A date that is typed into a cell or a split rule."""

import numpy as np
import pytest

from engine.data.edits import with_cells
from engine.data.splits import rows_meeting
from engine.data.table import Column, Table
from engine.finding import Refusal

TABLE = Table((Column("day", "date", np.array([0.0, 365.0, 400.5])),))


@pytest.mark.parametrize(
    ("text", "days"), [("1971", 365), ("1971-02", 396), ("1971-02-05 12:00", 400.5)]
)
def test_a_date_means_the_same_in_a_cell_and_in_a_rule(text, days):
    edited = with_cells(TABLE, 0, {"day": text})
    assert edited.column("day").values[0] == days
    assert rows_meeting(edited, f"day=={text}")[0]


@pytest.mark.parametrize("text", ["20241231", "45322", "NaT", "31/12/2024"])
def test_what_is_not_written_like_a_date_is_refused(text):
    with pytest.raises(Refusal, match="2024-12-31"):
        with_cells(TABLE, 0, {"day": text})
    with pytest.raises(Refusal, match="2024-12-31"):
        rows_meeting(TABLE, f"day<{text}")
