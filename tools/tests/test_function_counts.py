from tools import function_counts
from tools.function_counts import Change, Profile
from tools.tests.support import ToolTest
from tools.verdict import ROOT

DUMP = """summary: 100
ob=/lib/libc.so.6
fn=0x0000000000167740
0 22
fn=0x0000000000168140
0 11
ob=/bin/serrate_count
fn=serrate::detail::map(char const*)
12 7
cob=/lib/libc.so.6
cfn=0x0000000000167740
calls=1 0
* 22
+3 10
fn=serrate::detail::map(char const*)'2
-1 50
totals: 100
"""


class Reading(ToolTest):
    def test_a_function_s_count_leaves_out_its_calls(self):
        self.assertEqual(function_counts.read_callgrind(DUMP), {"unnamed code in libc.so.6": 33, "map": 67})

    def test_short_names(self):
        for symbol, name in (
            ("void serrate::detail::(anonymous namespace)::copy<long, 16l>(Runs const&)", "copy<long, 16l>"),
            (
                "sort<int>(Exec)::{lambda(long)#1}::operator()(long) const [clone .isra.0]",
                "sort<int>::{lambda#1}::operator()",
            ),
            ("Mask::operator|(Mask) const", "Mask::operator|"),
            ("(below main)", "(below main)"),
            (
                "_ZZN7serrate6detail14for_each_chunkILi16EZNS0_12_GLOBAL__N_19sort_withIiEEvNS0_4ExecEEUllE0_E4_FUNES4_l",
                "a lambda of for_each_chunk, sort_with",
            ),
        ):
            self.assertEqual(function_counts.short_name(symbol), name)

    def test_the_stored_sample_opens_whole(self):
        file = ROOT / "regression/release/samples/function-counts-1.json"
        run = "N_AVX2::Runner<N_AVX2::Unary_floor, float, float>::run<0ul>"
        stored = function_counts.read(file, {"floor/float/1e5": 63442})
        self.assertEqual(stored, {"floor/float/1e5": Profile(63442, {run: 62511}, 188)})


class Comparing(ToolTest):
    def test_a_function_that_was_too_light_to_store_grew_by_at_least_the_difference(self):
        before = Profile(1000, {"kernel": 985, "check": 6, "plan": 9}).heaviest()
        after = Profile(1100, {"kernel": 985, "check": 106, "plan": 9})
        self.assertEqual(function_counts.changes(before, after), [Change("check", None, 106, 97)])

    def test_work_that_moved_shows_on_both_sides(self):
        before, after = Profile(1000, {"inner": 900, "outer": 100}), Profile(1100, {"outer": 1050, "new": 50})
        self.assertEqual(
            function_counts.changes(before, after),
            [Change("outer", 100, 1050, 950), Change("new", 0, 50, 50), Change("inner", 900, 0, -900)],
        )
