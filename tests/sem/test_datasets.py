import numpy as np
import pytest

from cdviz import DataError, datasets

AT_THE_START = "sex race age education smokeintensity smokeyrs exercise active wt71"


@pytest.mark.parametrize(
    ("load", "treatment", "outcome", "others", "slope"),
    [
        (datasets.auto_mpg, "horsepower", "mpg", "", -0.157845),
        (datasets.auto_mpg, "horsepower", "mpg", "displacement", -0.058275),
        (datasets.auto_mpg, "horsepower", "mpg", "weight", -0.047303),
        (datasets.nhefs, "qsmk", "wt82_71", "", 2.540581),
        (datasets.nhefs, "qsmk", "wt82_71", AT_THE_START, 3.348824),
    ],
)
def test_known_regressions(load, treatment, outcome, others, slope):
    data = load()
    design = data[[treatment, *others.split()]].assign(one=1)
    fitted = np.linalg.lstsq(design, data[outcome], rcond=None)[0]
    assert fitted[0] == pytest.approx(slope, abs=1e-6)


def test_the_conditions_partition_the_sachs_rows():
    blocks = [datasets.sachs(name) for name in datasets.SACHS_CONDITIONS]
    assert np.array_equal(np.vstack(blocks), np.log(datasets.sachs(log=False)))


def test_an_unknown_condition_is_refused():
    with pytest.raises(DataError, match=r"no condition 'mek'.*'u0126'"):
        datasets.sachs("mek")
