from bench.peers import results
from tools import figures
from tools.tests.support import ToolTest

CONTEXT = dict.fromkeys(figures.SAME_IN_ONE_RUN, "the same")


def form(peer, seconds, overhead=0):
    return {"peer": peer, "status": "timed", "seconds": seconds, "overhead_seconds": overhead}


def row_of(*forms, **fields):
    return {"name": "jagged_sort/1d", "threads": 2, "serrate": [1, 1, 1], "forms": forms} | fields


def survey_of(*rows):
    timed = [{"name": name, "seconds": {"serrate": loop / ratio, "loop": loop}} for name, loop, ratio in rows]
    return {"workloads": timed}


class Quoting(ToolTest):
    def test_the_fastest_library_is_quoted_even_if_it_wins(self):
        row = row_of(form(results.HAND_LOOP, [0.1] * 3), form("Polars", [3, 3, 3]), form("VQSort", [0.25] * 3))
        self.assertEqual(figures.over_library(row), f"0.25{results.TIMES} VQSort")
        self.assertEqual(figures.over_loop(row), f"0.10{results.TIMES}")

    def test_a_ratio_that_would_mislead_is_refused_by_its_row(self):
        for row, words in (
            (row_of(form("NumPy", [1, 2, 3])), "no steady time"),
            (row_of(form("NumPy", [2, 2, 2]), disturbed=True), "no steady time"),
            (row_of(form("NumPy", [2, 2, 2], overhead=1)), "Python's call of NumPy"),
            (row_of(form(results.HAND_LOOP, [2, 2, 2])), "install the peers"),
        ):
            with self.assertRaisesRegex(results.ResultsError, f"jagged_sort/1d on 2 thread.*{words}"):
                figures.over_library(row)

    def test_the_survey_counts_only_timed_shapes_and_sets_math_and_half_apart(self):
        survey = survey_of(
            ("sin/1/right/float/l2", 1e-3, 64),
            ("add/1/right/half/l2", 1e-3, 16),
            ("cast/1/right/float/to_half/l2", 1e-3, 16),
            ("add/1/right/float/l2", 1e-6, 1000),
            ("logsumexp/1/right/float/l3", 1e-3, 16),
            ("sum/1/right/float/l3", 1e-3, 1),
            ("sum/1/right/float/l3", 1e-3, 0.5),
        )
        words = " ".join(figures.survey_in_words(figures.Run({}, {1: survey})).split())
        self.assertRegex(words, r"Of 7 random .* 6 take long .* has 7\.1 times .* and 16\.0 as the median")
        self.assertRegex(words, r"the 3 without .* mean is 2\.0 and the median 1\.0.* 33% are below .* takes 2\.0")

    def test_a_survey_from_another_machine_or_a_busy_one_is_refused(self):
        peers = {"format": results.FORMAT, "version": results.VERSION, "context": CONTEXT}
        peers |= dict.fromkeys(("options", "rounds", "peers", "left_out", "workloads"))
        results.save(peers, self.folder / "peers.json")
        results.save({"context": CONTEXT | {"threads": 1}, "workloads": []}, self.folder / "survey-1.json")
        for path, disturbed, words in (("AVX2", False, "it differs in path"), ("the same", True, "1 disturbed")):
            survey = {"context": CONTEXT | {"threads": 2, "path": path}, "workloads": [{"disturbed": disturbed}]}
            results.save(survey, self.folder / "survey-2.json")
            with self.assertRaisesRegex(results.ResultsError, rf"survey-2\.json .*{words}"):
                figures.load(self.folder)
