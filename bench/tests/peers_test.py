"""Plants faults in a peer's output, and disturbs its rounds. It needs NumPy, and none of the other peers."""

import json
import unittest
from pathlib import Path

import numpy as np

from bench.peers import table
from bench.peers.case import Case
from bench.peers.compare import compare
from bench.peers.numpy_peer import NumPy
from bench.peers.race import race, race_until_steady

LENGTHS = np.array([1, 0, 20_000, 3])
OFFSETS = np.cumsum([0, *LENGTHS])
LIST_OF_ROW = np.repeat(np.arange(4), LENGTHS)


def per_list(function, *arrays):
    return [function(*rows) for rows in zip(*(np.split(array, OFFSETS[1:-1]) for array in arrays), strict=True)]


def sums(x):
    return np.stack(per_list(lambda rows: rows.sum(axis=0), x))


def softmax(x):
    return np.exp(x) / sums(np.exp(x))[LIST_OF_ROW]


def cases():
    """Ops on lists of very different sizes: the inputs, and the op in their precision."""
    random = np.random.default_rng(1)
    x, y = random.uniform(-1, 1, (2, OFFSETS[-1], 2))
    uneven = x * np.array([1e9, 1, 1, 1e-3])[LIST_OF_ROW, None]
    matrices = random.uniform(-1, 1, (4, 2, 2))
    rows = np.arange(len(x))[::-1]
    return {
        "sum": ([np.stack([x[:, 0] * 1e9, x[:, 1]])], lambda x: x.sum(axis=1)),
        "mean": ([np.stack([x[:, 0] * 1e9, x[:, 1]])], lambda x: x.mean(axis=1)),
        "jagged_sum": ([uneven], sums),
        "jagged_mean": ([uneven], lambda x: sums(x) / np.maximum(LENGTHS, 1)[:, None]),
        "jagged_cumsum": ([uneven], lambda x: np.concatenate(per_list(lambda r: r.cumsum(axis=0), x))),
        "jagged_softmax": ([x], softmax),
        "jagged_log_softmax": ([x], lambda x: np.log(softmax(x))),
        "jagged_softmax_backward": ([softmax(x), y], lambda s, g: s * (g - sums(s * g)[LIST_OF_ROW])),
        "jagged_pool": ([uneven, y[:, 0]], lambda x, w: sums(x * w[:, None])),
        "embedding_bag": ([uneven[rows], rows], lambda table, i: sums(table[i])),
        "jagged_dot": ([uneven, matrices[:, 0]], lambda x, v: (x * v[LIST_OF_ROW]).sum(axis=1)),
        "jagged_dense_bmm": ([uneven, matrices], lambda x, m: np.einsum("ik,ikm->im", x, m[LIST_OF_ROW])),
        "jagged_jagged_bmm": ([uneven, y], lambda a, b: np.stack(per_list(lambda a, b: a.T @ b, a, b))),
    }


def as_type(dtype, arrays):
    return [array.astype(dtype) if array.dtype.kind == "f" else array for array in arrays]


class Comparing(unittest.TestCase):
    def outputs(self):
        """Serrate's case, computed in double, and an honest peer's output, computed in float."""
        for op, (inputs, function) in cases().items():
            inputs = as_type(np.float32, inputs)
            ours = function(*as_type(np.float64, inputs)).astype(np.float32)
            unused = {"in_place": False, "scalar": 0, "ulp": 0, "variant": False, "length": 0, "initial": None}
            case = Case(op, "float", inputs, [OFFSETS], ours, ours, axis=1, **unused)
            yield case, function(*inputs).astype(np.float32)

    def test_another_precision_is_accepted(self):
        for case, theirs in self.outputs():
            verdict = compare(case, "NumPy", theirs)
            self.assertTrue(verdict.accepted, (case.op, verdict))

    def test_a_wrong_long_list_is_not_hidden_by_another_list_s_large_result(self):
        for case, theirs in self.outputs():
            long_list = {2: 1, len(LENGTHS): 2, OFFSETS[-1]: slice(OFFSETS[2], OFFSETS[3])}[len(theirs)]
            for factor in (0, 1.01, np.nan):
                planted = theirs.copy()
                planted[long_list] *= factor
                self.assertFalse(compare(case, "NumPy", planted).accepted, (case.op, factor))


class BusyServer:
    """Its first `busy` rounds are disturbed."""

    def __init__(self, busy, rivals=()):
        self.busy, self.rivals, self.context = busy, rivals, {"threads": 1}

    def prepare(self, name):
        return {"bytes": 8, "op": name.partition("/")[0], "rivals": self.rivals}

    def sample(self, who):
        self.busy -= 1
        return (134120.7, True) if self.busy >= 0 else ({"loop": 3.0, "libmvec": 0.5}.get(who, 1.0), False)


class Choosing(unittest.TestCase):
    def test_no_peer_is_asked_to_run_a_user_s_own_code(self):
        row = race(BusyServer(0), "force_sum/even", [NumPy()], 1)
        self.assertEqual((row["serrate"], row["forms"]), ([1.0], []))

    def test_the_hand_loop_and_libmvec_are_peers(self):
        row = race(BusyServer(0, ["loop", "libmvec"]), "sin/float/1e5", [], 2)
        self.assertRegex(table.progress_line(row), r"3\.00.+loop +0\.50. +libmvec$")
        self.assertIn("The lowest is 0.50", table.headline([row]))


class Disturbing(unittest.TestCase):
    def test_a_disturbed_round_is_taken_again(self):
        self.assertEqual(race(BusyServer(2), "ceil/float/1e5", [], 2)["serrate"], [1.0, 1.0])

    def test_an_unsteady_row_is_taken_again_after_the_others(self):
        server, taken = BusyServer(5), []

        def race_one(name):
            taken.append(name)
            return race(server, name, [], 1)

        rows = race_until_steady(["first", "second"], race_one)
        self.assertEqual(taken, ["first", "second", "first"])
        self.assertEqual([(row["name"], row["serrate"]) for row in rows], [("first", [1.0]), ("second", [1.0])])

    def test_a_row_that_stays_disturbed_has_no_figures(self):
        results = json.loads((Path(__file__).parents[2] / "regression/release/samples/peers-1.json").read_text())
        results["workloads"].append(row := race(BusyServer(100), "ceil/float/1e5", [], 2))
        self.assertIn("disturbed", table.progress_line(row))
        self.assertIn("busy\n\n- ceil/float/1e5 on 1 thread", table.markdown(results))
        self.assertNotIn("| ceil", table.markdown(results))
