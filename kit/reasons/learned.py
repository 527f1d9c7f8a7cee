"""A linear classifier of clauses, fitted to the labelled phrases in data/phrases.

Its weights are kept as plain arrays in the user's cache folder, so only the first use needs scikit-learn.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from kit import resources
from kit.domain.reason import EVERYTHING, OTHER
from kit.reasons.trade_words import trade_words
from kit.text.periods import PERIOD

NOTHING, PLANTED = "none", "planted"  # labels: a remark that gives no reason, and words meant for a machine
PAPERWORK = "paperwork"  # the label of a paper that data/requirements.json does not list
PHRASES = resources.DATA / "phrases"
INDEPENDENT_BATCHES = "voices-*.txt"  # a glob of the batches whose writer had not seen the reader

_STANDING = "standing"  # the label of words that say only whether a thing is in order
_HEADING = re.compile(r"\[(\w+)( fine)?\]")
_WORD = re.compile(r"[^\W_]+|[@$%]")
_NUMBER = re.compile(r"\d[\d,.]{4,}")
_PIECES = (2, 3, 4)  # letters
_NEW_FEATURE_SQUARED = 30  # a feature that no phrase has weighs about as much as a rare one
_SHARPNESS = 5  # turns the margins into shares that are about as large as the chance of being right

Features = Callable[[str], set[str]]


class Example(NamedTuple):
    text: str
    label: str  # a class or part in data/requirements.json, "compliance", "other", or one of those above
    is_fine: bool = False


class Guess(NamedTuple):
    shares: dict[str, float]  # of the likeliest labels, in falling order
    fine: float  # above zero if it says that the thing is in order
    is_familiar: bool = True  # most of its words occur in the phrases

    @property
    def share(self) -> float:
        return self.shares[self.label]

    @property
    def label(self) -> str:
        return next(iter(self.shares))


class Weights(NamedTuple):
    features: NDArray[np.str_]
    rarity: NDArray[np.float32]  # of each feature
    labels: NDArray[np.str_]
    slopes: NDArray[np.float32]  # a row for each feature; a column for each label, and a last for "fine"
    intercepts: NDArray[np.float32]


class Classifier:
    def __init__(self, weights: Weights, features: Features | None = None) -> None:
        self._features = features or _features
        self._weights, self._labels = weights, weights.labels.tolist()
        self._rows = {feature: row for row, feature in enumerate(weights.features.tolist())}
        self.guess = lru_cache(maxsize=1 << 12)(self._guess)

    def _guess(self, clause: str) -> Guess:
        rows, values = _vector(features := self._features(clause), self._rows, self._weights.rarity)
        margins = values @ self._weights.slopes[rows] + self._weights.intercepts
        shares = np.exp(_SHARPNESS * margins[:-1])
        shares /= shares.sum()
        likeliest = np.argsort(-shares)[:5].tolist()
        words = [one in self._rows for one in features if one.startswith("<") and one.endswith(">")]
        is_familiar = 2 * sum(words) > len(words)
        return Guess(
            {self._labels[at]: float(shares[at]) for at in likeliest}, float(margins[-1]), is_familiar
        )


@cache
def classifier() -> Classifier:
    """The shipped phrases' classifier. Nothing of a user's is in it."""
    batches = sorted(PHRASES.glob("*.txt"))
    return Classifier(cached_weights("reasons", batches, lambda: fit([*examples_in(batches)])))


def cached_weights(name: str, sources: Sequence[Path], fitting: Callable[[], Weights]) -> Weights:
    """The weights from the cache folder. They are fitted again when one of their `sources` changes."""
    sources = (*sources, resources.DATA / "requirements.json", Path(__file__))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    path = user_cache_path("hold-reason", appauthor=False) / f"{name}-{digest}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as arrays:
        return Weights(**arrays)
    weights = fitting()
    with suppress(OSError):  # with nowhere to keep them, each run fits its own
        _save(weights, path)
    return weights


def examples_in(batches: Iterable[Path]) -> Iterator[Example]:
    """Each line has the label of the heading above it, such as "[auto]" or "[auto fine]"."""
    for batch in batches:
        label, is_fine = NOTHING, False
        for line in batch.read_text(encoding="utf-8").splitlines():
            if heading := _HEADING.fullmatch(line):
                label, is_fine = heading[1], bool(heading[2])
            elif line and not line.startswith("#"):
                yield Example(line, label, is_fine)


def fit(phrases: Sequence[Example], features_of: Features | None = None) -> Weights:
    """`features_of` is for a list of something other than reasons."""
    from scipy.sparse import csr_matrix
    from sklearn.svm import LinearSVC

    examples = [*phrases, *(() if features_of else _listed_words())]
    found = [(features_of or _features)(one.text) for one in examples]
    counts = Counter(feature for features in found for feature in features)
    rows = {feature: row for row, feature in enumerate(sorted(counts))}
    rarity = (1 + np.log(len(examples) / np.array([counts[feature] for feature in rows]))).astype(np.float32)
    columns, values = zip(*(_vector(features, rows, rarity) for features in found), strict=True)
    starts = np.cumsum([0, *map(len, values)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(columns), starts))

    model = partial(LinearSVC, tol=0.01, random_state=0)
    labels = {at: one.label for at, one in enumerate(examples) if one.label != _STANDING}
    # Fully balanced, rare requirements would attract every strange clause. Unbalanced, "other" would.
    balance = {label: 8 / count**0.5 for label, count in Counter(labels.values()).items()}
    topic = model(class_weight=balance).fit(matrix[[*labels]], [*labels.values()])
    are_fine = {
        at: one.is_fine for at, one in enumerate(phrases) if one.label not in (NOTHING, PLANTED, OTHER)
    }
    fine = model(class_weight="balanced").fit(matrix[[*are_fine]], [*are_fine.values()])
    slopes = np.vstack([topic.coef_, fine.coef_]).T.astype(np.float32, order="C")
    intercepts = np.append(topic.intercept_, fine.intercept_).astype(np.float32)
    return Weights(np.array([*rows]), rarity, topic.classes_, slopes, intercepts)


def _listed_words() -> Iterator[Example]:
    """The rules' own names are examples too."""
    words = trade_words()[0]
    for key, of_class in words.classes.items():
        for label, names in {key: of_class.names, **of_class.parts}.items():
            yield from (Example(name, label) for name in names)
    yield from (Example(name, EVERYTHING) for name in words.memo["everything"])
    yield from (Example(name, OTHER) for name in words.memo["other"])


def _features(clause: str) -> set[str]:
    """Its words, their pieces, and each pair of neighbours. All dates are alike, as are all amounts."""
    words = _WORD.findall(_NUMBER.sub("0", PERIOD.sub("@", re.sub("['’]", "", clause))).lower())
    return set(map("+".join, pairwise(["", *words, ""]))).union(*map(_pieces, words))


@lru_cache(maxsize=1 << 14)
def _pieces(word: str) -> set[str]:
    edged = f"<{word}>"
    return {edged, *(edged[at : at + size] for size in _PIECES for at in range(len(edged) - size + 1))}


def _vector(
    features: set[str], rows: dict[str, int], rarity: NDArray[np.float32]
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Features that were never seen count towards its length, so strange words make a guess less sure."""
    known = np.array(sorted(rows[feature] for feature in features if feature in rows), np.int32)
    values = rarity[known]
    return known, values / np.sqrt(values @ values + (len(features) - len(known)) * _NEW_FEATURE_SQUARED + 1)


def _save(weights: Weights, path: Path) -> None:
    """Whole or not at all, since another run may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        np.savez(draft := Path(folder) / path.name, **weights._asdict())
        draft.replace(path)
