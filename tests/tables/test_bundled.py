"""The bundled data sets are what their credits say, and show what their lines promise."""

import numpy as np
import pytest
from statsmodels import datasets

from regression_geometry.lessons.tables import TableError, bundled_tables, load_bundled, select


def columns(slug, *names):
    return [column.values for column in select(load_bundled(slug), names).columns]


@pytest.mark.parametrize("entry", bundled_tables(), ids=lambda entry: entry.slug)
def test_every_entry_opens_on_two_numeric_columns_with_nothing_assumed(entry):
    table = load_bundled(entry.slug)
    selection = select(table, [entry.x, entry.y])
    assert [column.kind for column in selection.columns] == ["numeric", "numeric"]
    assert table.notes == selection.notes == ()
    assert entry.shows and entry.credit and entry.licence


@pytest.mark.parametrize("slug", ["longley", "stack-loss", "engel", "nile"])
def test_values_are_those_of_statsmodels(slug):
    source = getattr(datasets, slug.replace("-", "")).load_pandas().data.to_numpy()
    ours = np.column_stack([column.values for column in load_bundled(slug).columns])
    np.testing.assert_allclose(ours, source, rtol=1e-14)


@pytest.mark.parametrize("pair", "1234")
def test_anscombes_published_line(pair):
    x, y = columns("anscombe", f"x{pair}", f"y{pair}")
    assert len(x) == 11
    assert np.polyfit(x, y, 1) == pytest.approx([0.5, 3], abs=0.003)


def test_penguin_bills_reverse_within_species():
    length, depth, species = columns("penguins", "bill_length_mm", "bill_depth_mm", "species")
    assert len(length) == 342
    assert np.polyfit(length, depth, 1)[0] < 0
    assert all(np.polyfit(length[species == s], depth[species == s], 1)[0] > 0 for s in range(3))
    assert load_bundled("penguins").column("sex").categories == ("female", "male")


def test_only_the_catalogue_can_be_loaded():
    with pytest.raises(TableError, match="There are penguins"):
        load_bundled("../data/penguins")
