import unittest

from tools.mutants import ROOT, Mutant, all_mutants, planted


class Mutants(unittest.TestCase):
    def test_a_fault_goes_behind_its_switch(self):
        mutant = Mutant(7, "a.cpp", "kind", "f([[x[i] => x[0]]]);")
        self.assertEqual(planted("f(\n  x[i]);", [mutant]), "f(\n  (serrate_mutant == 7 ? (x[0]) : (x[i])));")

    def test_an_edit_must_have_one_place(self):
        with self.assertRaisesRegex(ValueError, "has 2 places"):
            planted("f(x); f(x);", [Mutant(1, "a.cpp", "kind", "f([[x => y]])")])

    def test_every_listed_mutant_still_fits_the_sources(self):
        for name, is_race in {(mutant.file, mutant.is_race) for mutant in all_mutants()}:
            with self.subTest(name):
                mutants = [mutant for mutant in all_mutants() if (mutant.file, mutant.is_race) == (name, is_race)]
                source = planted((ROOT / "optimized/src" / name).read_text(), mutants)
                self.assertEqual(source.count("serrate_mutant =="), len(mutants))
