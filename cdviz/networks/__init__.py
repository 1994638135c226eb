"""Published Bayesian networks, arrows only. CREDITS.md in this folder gives their sources."""

from functools import cache
from importlib.resources import files

from cdviz.errors import CdvizError
from cdviz.graphs.graph import DAG

__all__ = ["NAMES", "describe", "load", "names"]

_ABOUT = {
    "cancer": "smoking, pollution and lung cancer (Korb and Nicholson 2010)",
    "earthquake": "a burglar alarm that earthquakes also set off (Korb and Nicholson 2010)",
    "survey": "how people choose their transport (Scutari and Denis 2014)",
    "asia": "diagnosis at a chest clinic (Lauritzen and Spiegelhalter 1988)",
    "sachs": "protein signalling in human T cells (Sachs et al. 2005)",
    "child": "congenital heart disease in newborns (Spiegelhalter and Cowell 1992)",
    "insurance": "car insurance risk (Binder et al. 1997)",
    "water": "waste water treatment (Jensen et al. 1989)",
    "mildew": "treating mildew in winter wheat (Jensen and Jensen 1996)",
    "alarm": "monitoring a patient in intensive care (Beinlich et al. 1989)",
    "barley": "growing malting barley without pesticides (Kristensen and Rasmussen 2002)",
    "hailfinder": "forecasting severe weather in Colorado (Abramson et al. 1996)",
    "hepar2": "diagnosis of liver disorders (Oniśko 2003)",
    "win95pts": "troubleshooting a printer (Microsoft Research)",
    "pathfinder": "diagnosis of lymph node disease (Heckerman, Horvitz and Nathwani 1992)",
    "andes": "a tutor's model of a physics student (Conati et al. 1997)",
    "diabetes": "adjusting insulin doses (Andreassen et al. 1991)",
    "pigs": "a pedigree of breeding pigs (C. S. Jensen)",
    "link": "genetic linkage in a large pedigree (Jensen and Kong 1999)",
    "munin": "diagnosis from electromyography (Andreassen et al. 1989)",
}
NAMES = tuple(_ABOUT)


def names() -> tuple[str, ...]:
    """The names that `load` accepts, smallest network first.

    >>> names()[:5]
    ('cancer', 'earthquake', 'survey', 'asia', 'sachs')
    """
    return NAMES


def load(name: str) -> DAG:
    """A network from the bnlearn repository (Scutari 2010), read from a file inside the package.

    >>> sachs = load("sachs")
    >>> len(sachs.nodes), len(sachs.edges)
    (11, 17)
    """
    return _read(_known(name))


def describe(name: str) -> str:
    """What a network is about, and who built it.

    >>> describe("sachs")
    'protein signalling in human T cells (Sachs et al. 2005)'
    """
    return _ABOUT[_known(name)]


def _known(name: str) -> str:
    key = str(name).strip().lower()
    if key not in _ABOUT:
        raise CdvizError(f"There is no network called {name!r}. Choose from {', '.join(NAMES)}.")
    return key


@cache
def _read(name: str) -> DAG:
    text = files(__name__).joinpath(f"arcs/{name}.txt").read_text(encoding="utf-8")
    parents = dict(line.split(":") for line in text.splitlines())
    return DAG([(u, v) for v, tails in parents.items() for u in tails.split()], nodes=parents)
